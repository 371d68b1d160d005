"""Imported by the workers, so that the actions are registered and their libraries loaded before any job."""

import scipy.cluster.hierarchy
import scipy.optimize

from analysis.runs import submitting

__all__ = ["scipy", "submitting"]
