"""Making a probability mean what it says, by temperature scaling (Guo et al. 2017)."""

import numpy as np

from physiolab.analysis.classifiers.base import from_logs, shares
from physiolab.signals import Array

_LEAST = 1e-6
_CHOICES = np.geomspace(0.01, 10, 61)


def calibrated(probabilities: Array, sharpness: float) -> Array:
    """The likeliest class stays the likeliest."""
    return shares(from_logs(sharpness * np.log(probabilities + _LEAST)))


def fit_sharpness(held_out: Array, y: Array) -> float:
    """That of the least log loss. As in Platt's method, no label is taken as quite certain."""
    classes = held_out.shape[1]
    goals = (len(y) * np.eye(classes)[y] + 1) / (len(y) + classes)
    losses = [-(goals * np.log(calibrated(held_out, s) + 1e-300)).sum() for s in _CHOICES]
    return float(_CHOICES[np.argmin(losses)])
