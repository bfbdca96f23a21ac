"""Making a probability mean what it says, by temperature scaling (Guo et al. 2017)."""

import numpy as np
from scipy.optimize import minimize_scalar

from physiolab.learning.classifiers.base import from_logs, shares
from physiolab.signals import Array

_LEAST = 1e-6
_BLUNTEST, _SHARPEST = 0.01, 10.0


def calibrated(probabilities: Array, sharpness: float) -> Array:
    """The likeliest class stays the likeliest."""
    return shares(from_logs(sharpness * np.log(probabilities + _LEAST)))


def fit_sharpness(held_out: Array, y: Array) -> float:
    """That of the least log loss. As in Platt's method, no label is taken as quite certain."""
    classes = held_out.shape[1]
    goals = (len(y) * np.eye(classes)[y] + 1) / (len(y) + classes)

    def loss(logarithm: float) -> float:
        return -(goals * np.log(calibrated(held_out, np.exp(logarithm)) + 1e-300)).sum()

    bounds = np.log([_BLUNTEST, _SHARPEST])
    return float(np.exp(minimize_scalar(loss, bounds=bounds, options={"xatol": 1e-3}).x))
