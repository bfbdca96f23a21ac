"""The 157 features of Tervonen, Pettersson and Mäntyjärvi (2021), for many windows at once."""

import numpy as np

from physiolab.measures.statistics import statistics
from physiolab.replications.tervonen2021.eda import eda_features
from physiolab.replications.tervonen2021.hrv import hrv_features
from physiolab.signals import Array


def published_features(series: str, windows: Array) -> Array:
    """`names.PUBLISHED[series]`, for rows of one value a second. Beat intervals are in ms."""
    windows = np.ascontiguousarray(windows)
    before = [hrv_features(windows)] if series == "rr" else []
    after = [eda_features(windows)] if series == "gsr" else []
    return np.hstack([*before, statistics(windows), *after])
