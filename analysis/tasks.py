"""Imported by the workers, so that the actions are registered and their libraries loaded before any job."""

import scipy.cluster.hierarchy
import scipy.optimize

from analysis.archive import importing
from analysis.exports import downloads
from analysis.runs import submitting

__all__ = ["downloads", "importing", "scipy", "submitting"]
