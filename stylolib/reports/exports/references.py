"""The literature behind job types, methods and options, for a report's methods paragraph."""

from collections.abc import Mapping
from typing import Any

WORKS = {
    "Argamon 2008": "Argamon, S. (2008). Interpreting Burrows's Delta: geometric and probabilistic foundations. "
    "Literary and Linguistic Computing 23(2), 131–147.",
    "Burrows 2002": "Burrows, J. (2002). ‘Delta’: a measure of stylistic difference and a guide to likely "
    "authorship. Literary and Linguistic Computing 17(3), 267–287.",
    "Burrows 2007": "Burrows, J. (2007). All the way through: testing for authorship in different frequency "
    "strata. Literary and Linguistic Computing 22(1), 27–47.",
    "Cawley and Talbot 2010": "Cawley, G. C. and Talbot, N. L. C. (2010). On over-fitting in model selection and "
    "subsequent selection bias in performance evaluation. Journal of Machine Learning Research 11, 2079–2107.",
    "Cortes and Vapnik 1995": "Cortes, C. and Vapnik, V. (1995). Support-vector networks. Machine Learning 20(3), "
    "273–297.",
    "Craig and Kinney 2009": "Craig, H. and Kinney, A. F., eds (2009). Shakespeare, Computers, and the Mystery of "
    "Authorship. Cambridge University Press.",
    "Eder 2016": "Eder, M. (2016). Rolling stylometry. Digital Scholarship in the Humanities 31(3), 457–469.",
    "Eder 2017": "Eder, M. (2017). Visualization in stylometry: cluster analysis using networks. Digital "
    "Scholarship in the Humanities 32(1), 50–64.",
    "Eder et al. 2016": "Eder, M., Rybicki, J. and Kestemont, M. (2016). Stylometry with R: a package for "
    "computational text analysis. The R Journal 8(1), 107–121.",
    "Evert et al. 2017": "Evert, S., Proisl, T., Jannidis, F., Reger, I., Pielström, S., Schöch, C. and Vitt, T. "
    "(2017). Understanding and explaining Delta measures for authorship attribution. Digital Scholarship in the "
    "Humanities 32(suppl. 2), ii4–ii16.",
    "Hirst and Feiguina 2007": "Hirst, G. and Feiguina, O. (2007). Bigrams of syntactic labels for authorship "
    "discrimination of short texts. Literary and Linguistic Computing 22(4), 405–417.",
    "Kestemont et al. 2016": "Kestemont, M., Stover, J., Koppel, M., Karsdorp, F. and Daelemans, W. (2016). "
    "Authenticating the writings of Julius Caesar. Expert Systems with Applications 63, 86–96.",
    "Koppel and Winter 2014": "Koppel, M. and Winter, Y. (2014). Determining if two documents are written by the "
    "same author. Journal of the Association for Information Science and Technology 65(1), 178–187.",
    "Labbé and Labbé 2001": "Labbé, C. and Labbé, D. (2001). Inter-textual distance and authorship attribution: "
    "Corneille and Molière. Journal of Quantitative Linguistics 8(3), 213–231.",
    "Nini et al. 2026": "Nini, A., Halvani, O., Graner, L., Titze, S., Gherardi, V. and Ishihara, S. (2026). "
    "Grammar as a behavioral biometric: using cognitively motivated grammar models for authorship verification. "
    "Humanities and Social Sciences Communications 13(1), 455.",
    "Pedregosa et al. 2011": "Pedregosa, F. et al. (2011). Scikit-learn: machine learning in Python. Journal of "
    "Machine Learning Research 12, 2825–2830.",
    "Rabiner 1989": "Rabiner, L. R. (1989). A tutorial on hidden Markov models and selected applications in "
    "speech recognition. Proceedings of the IEEE 77(2), 257–286.",
    "Savoy 2012": "Savoy, J. (2012). Authorship attribution: a comparative study of three text corpora and three "
    "languages. Journal of Quantitative Linguistics.",
    "Stamatatos 2009": "Stamatatos, E. (2009). A survey of modern authorship attribution methods. Journal of the "
    "American Society for Information Science and Technology 60(3), 538–556.",
    "Tibshirani et al. 2002": "Tibshirani, R., Hastie, T., Narasimhan, B. and Chu, G. (2002). Diagnosis of "
    "multiple cancer types by shrunken centroids of gene expression. PNAS 99(10), 6567–6572.",
    "van der Maaten and Hinton 2008": "van der Maaten, L. and Hinton, G. (2008). Visualizing data using t-SNE. "
    "Journal of Machine Learning Research 9, 2579–2605.",
    "Vergeer et al. 2016": "Vergeer, P., van Es, A., de Jongh, A., Alberink, I. and Stoel, R. (2016). Numerical "
    "likelihood ratios outputted by LR systems are often based on extrapolation: when to stop extrapolating? "
    "Science & Justice 56, 482–491.",
    "Wilson 1927": "Wilson, E. B. (1927). Probable inference, the law of succession, and statistical inference. "
    "Journal of the American Statistical Association 22(158), 209–212.",
}

# By the name of a job type, method, verifier, distance or picture.
SOURCES = {
    "cluster": ["Eder et al. 2016"],
    "contrast": ["Burrows 2007", "Craig and Kinney 2009"],
    "rolling": ["Eder 2016", "Rabiner 1989"],
    "sweep": ["Cawley and Talbot 2010"],
    "verify": ["Vergeer et al. 2016"],
    "lambdag": ["Nini et al. 2026"],
    "imposters": ["Koppel and Winter 2014"],
    "both": ["Nini et al. 2026", "Koppel and Winter 2014"],
    "vocabulary": ["Savoy 2012"],
    "describe": ["Savoy 2012"],
    "savoy": ["Savoy 2012"],
    "bronte": ["Hirst and Feiguina 2007"],
    "auto": ["Stamatatos 2009"],
    "zscore": ["Savoy 2012"],
    "pca": ["Savoy 2012"],
    "svm": ["Cortes and Vapnik 1995", "Hirst and Feiguina 2007"],
    "nsc": ["Tibshirani et al. 2002"],
    "naive-bayes": ["Stamatatos 2009"],
    "logistic": ["Pedregosa et al. 2011"],
    "burrows": ["Burrows 2002"],
    "cosine-delta": ["Burrows 2002", "Evert et al. 2017"],
    "argamon": ["Argamon 2008"],
    "minmax": ["Kestemont et al. 2016"],
    "labbe": ["Labbé and Labbé 2001"],
    "consensus": ["Eder 2017"],
    "network": ["Eder 2017"],
    "tsne": ["van der Maaten and Hinton 2008"],
} | {
    name: ["Eder et al. 2016"]
    for name in ("eder", "simple", "manhattan", "euclidean", "canberra", "cosine", "entropy")
}


def cited(kind: str, spec: Mapping[str, Any]) -> list[str]:
    """The short names of the works that this run rests on."""
    names = [kind, spec.get("method"), spec.get("verifier"), spec.get("distance")]
    names += [name for key in ("methods", "distances", "pictures") for name in spec.get(key, [])]
    return list(dict.fromkeys(work for name in names for work in SOURCES.get(str(name), [])))
