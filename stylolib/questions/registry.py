"""Every method and job type. Forms, commands and the reference page all start from these."""

from stylolib.methods.auto import Auto
from stylolib.methods.base import Method
from stylolib.methods.classifiers import Logistic, NaiveBayes, ShrunkenCentroids
from stylolib.methods.delta import CosineDelta, Delta, Neighbours
from stylolib.methods.pca import Pca
from stylolib.methods.svm import Svm
from stylolib.methods.zscore import ZScore
from stylolib.questions.attribute import Attribute
from stylolib.questions.base import Experiment
from stylolib.questions.blockwise.controls import Controls
from stylolib.questions.blockwise.feature_grid import FeatureGrid
from stylolib.questions.blockwise.learning_curve import LearningCurve
from stylolib.questions.blockwise.telling_bigrams import TellingBigrams
from stylolib.questions.cluster import Cluster
from stylolib.questions.contrast import Contrast
from stylolib.questions.describe import Describe
from stylolib.questions.evaluate import Evaluate
from stylolib.questions.replication.bronte import Bronte
from stylolib.questions.replication.savoy import Savoy
from stylolib.questions.rolling import Rolling
from stylolib.questions.sweep import Sweep
from stylolib.questions.verify import Verify
from stylolib.questions.vocabulary import SpecificVocabulary

DEFAULT_METHOD: type[Method] = Auto

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (
        Auto,
        CosineDelta,
        Delta,
        ZScore,
        Pca,
        Svm,
        Neighbours,
        ShrunkenCentroids,
        NaiveBayes,
        Logistic,
    )
}

MAIN_QUESTIONS: tuple[type[Experiment], ...] = (
    Attribute,
    Verify,
    Rolling,
    Cluster,
    Contrast,
    Evaluate,
)

CLOSER_LOOKS: tuple[type[Experiment], ...] = (
    Sweep,
    SpecificVocabulary,
    Describe,
    FeatureGrid,
    TellingBigrams,
    LearningCurve,
    Controls,
)

EXPERIMENTS = {experiment.name: experiment for experiment in MAIN_QUESTIONS + CLOSER_LOOKS}

# These need a paper's own corpora, so only the command line offers them.
REPLICATIONS: dict[str, type[Experiment]] = {paper.name: paper for paper in (Savoy, Bronte)}
