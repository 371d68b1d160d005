"""Every method and job type. Forms, commands and the reference page all start from these."""

from analysis.experiments.attribute import Attribute
from analysis.experiments.base import Experiment
from analysis.experiments.cluster import Cluster
from analysis.experiments.contrast import Contrast
from analysis.experiments.controls import Controls
from analysis.experiments.describe import Describe
from analysis.experiments.evaluate import Evaluate
from analysis.experiments.feature_grid import FeatureGrid
from analysis.experiments.learning_curve import LearningCurve
from analysis.experiments.rolling import Rolling
from analysis.experiments.sweep import Sweep
from analysis.experiments.telling_bigrams import TellingBigrams
from analysis.experiments.verify import Verify
from analysis.experiments.vocabulary import SpecificVocabulary
from analysis.methods.auto import Auto
from analysis.methods.base import Method
from analysis.methods.classifiers import Logistic, NaiveBayes, ShrunkenCentroids
from analysis.methods.delta import CosineDelta, Delta, Neighbours
from analysis.methods.pca import Pca
from analysis.methods.svm import Svm
from analysis.methods.zscore import ZScore
from analysis.replication.bronte import Bronte
from analysis.replication.savoy import Savoy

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
