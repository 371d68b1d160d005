"""Every method and job type. Forms, commands and the reference page all start from these."""

from analysis.experiments.attribute import Attribute
from analysis.experiments.base import Experiment
from analysis.experiments.describe import Describe
from analysis.experiments.evaluate import Evaluate
from analysis.experiments.vocabulary import SpecificVocabulary
from analysis.methods.base import Method
from analysis.methods.delta import CosineDelta, Delta
from analysis.methods.pca import Pca
from analysis.methods.zscore import ZScore
from analysis.replication.savoy import Savoy

DEFAULT_METHOD: type[Method] = CosineDelta

METHODS: dict[str, type[Method]] = {
    method.name: method
    for method in (
        CosineDelta,
        Delta,
        ZScore,
        Pca,
    )
}

EXPERIMENTS: dict[str, type[Experiment]] = {
    experiment.name: experiment
    for experiment in (
        Attribute,
        Evaluate,
        SpecificVocabulary,
        Describe,
    )
}

# These need a paper's own corpora, so only the command line offers them.
REPLICATIONS: dict[str, type[Experiment]] = {paper.name: paper for paper in (Savoy,)}
