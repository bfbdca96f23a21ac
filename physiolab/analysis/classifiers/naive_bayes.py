"""Naive Bayes with normal, kernel or discretised likelihoods (John and Langley 1995)."""

import math
from typing import ClassVar

import numpy as np

from physiolab.analysis.classifiers.base import (
    Classifier,
    compiled,
    compiled_with_checks,
    from_logs,
)
from physiolab.analysis.classifiers.splits import bin_numbers, mdl_cuts
from physiolab.signals import Array

DEFAULT_PRECISION = 0.01
_LEAST_LIKELIHOOD = 1e-75


class NaiveBayes(Classifier):
    """Values are rounded to each feature's precision: the mean step between its distinct values."""

    _parameter_constraints: ClassVar = {"kernel": ["boolean"], "discretise": ["boolean"]}

    def __init__(self, kernel: bool = False, discretise: bool = False) -> None:
        self.kernel, self.discretise = kernel, discretise

    def check_options(self) -> None:
        super().check_options()
        if self.kernel and self.discretise:
            raise ValueError("kernel and discretise exclude each other. Choose one.")

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        sizes = np.bincount(y)
        self.log_prior_ = np.log((sizes + 1) / (len(y) + classes))
        if self.discretise:
            self.cuts_ = mdl_cuts(X, y, classes)
            counts = np.ones((X.shape[1], self.cuts_.shape[1] + 1, classes))
            np.add.at(counts, (np.arange(X.shape[1]), bin_numbers(X, self.cuts_), y[:, None]), 1)
            bins = np.isfinite(self.cuts_).sum(axis=1) + 1
            self.log_shares_ = np.log(counts / (sizes + bins[:, None, None]))
            return
        steps = np.count_nonzero(np.diff(np.sort(X, axis=0), axis=0), axis=0)
        self.precision_ = np.where(
            steps, np.ptp(X, axis=0) / np.maximum(steps, 1), DEFAULT_PRECISION
        )
        members = [
            np.rint(X[y == label] / self.precision_) * self.precision_ for label in range(classes)
        ]
        # A normal likelihood is a single kernel, at the class's mean.
        centres = members if self.kernel else [rows.mean(axis=0, keepdims=True) for rows in members]
        widths = [
            np.ptp(m, axis=0) / np.sqrt(len(m)) if self.kernel else m.std(axis=0) for m in members
        ]
        self.centres_, self.widths_ = np.concatenate(centres), np.array(widths)
        self.bounds_ = np.cumsum([0, *map(len, centres)])

    def _support(self, X: Array) -> Array:
        if self.discretise:
            logs = self.log_shares_[np.arange(X.shape[1]), bin_numbers(X, self.cuts_)].sum(axis=1)
        else:
            logs = log_likelihoods(X, self.precision_, self.centres_, self.widths_, self.bounds_)
        return from_logs(logs + self.log_prior_)


@compiled_with_checks
def log_likelihoods(
    X: Array, precision: Array, centres: Array, widths: Array, bounds: Array
) -> Array:
    """By row and class. A class's kernels are the rows of `centres` between its `bounds`."""
    logs = np.zeros((len(X), len(widths)))
    for row in range(len(X)):
        for feature in range(X.shape[1]):
            step = precision[feature]
            value = np.rint(X[row, feature] / step) * step
            for label in range(len(widths)):
                mass = 0.0
                for kernel in range(bounds[label], bounds[label + 1]):
                    mass += _mass(
                        abs(value - centres[kernel, feature]), widths[label, feature], step
                    )
                density = mass / (bounds[label + 1] - bounds[label]) / step
                logs[row, label] += math.log(max(density, _LEAST_LIKELIHOOD))
    return logs


@compiled
def _mass(distance: float, sd: float, step: float) -> float:
    """Of a normal distribution, within half a step of a point this far from its mean."""
    scale = 1 / (max(sd, step / 6) * math.sqrt(2))
    return (math.erfc((distance - step / 2) * scale) - math.erfc((distance + step / 2) * scale)) / 2
