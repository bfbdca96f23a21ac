"""Naive Bayes with normal, kernel or discretised likelihoods (John and Langley 1995)."""

import math

import numpy as np

from physiolab.core.compiling import compiled, compiled_with_checks, inlined
from physiolab.learning.classifiers.base import (
    Classifier,
    Validator,
    from_logs,
    plain,
    shares,
)
from physiolab.learning.classifiers.splits import bin_numbers, mdl_cuts
from physiolab.signals import Array

DEFAULT_PRECISION = 0.01
_LEAST_LIKELIHOOD = 1e-75


class NaiveBayes(Classifier):
    """Values are rounded to each feature's precision: the mean step between its distinct values."""

    BATCH = 2000

    def __init__(self, kernel: bool = False, discretise: bool = False) -> None:
        self.kernel, self.discretise = kernel, discretise

    @property
    def keeps_rows(self) -> bool:
        return self.kernel

    def check_options(self) -> None:
        super().check_options()
        if self.kernel and self.discretise:
            raise ValueError("kernel and discretise exclude each other. Choose one.")

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        sizes = np.bincount(y)
        self.log_prior_ = np.log(sizes + 1)
        if self.discretise:
            self.cuts_ = mdl_cuts(X, y, classes)
            counts = np.ones((X.shape[1], self.cuts_.shape[1] + 1, classes))
            np.add.at(counts, (np.arange(X.shape[1]), bin_numbers(X, self.cuts_), y[:, None]), 1)
            bins = np.isfinite(self.cuts_).sum(axis=1) + 1
            self.log_shares_ = np.log(counts / (sizes + bins[:, None, None]))
            return
        columns = np.ascontiguousarray(X.T)
        self.precision_, self.centres_, self.widths_, self.bounds_ = _describe(
            columns, np.argsort(columns), y, np.ones(len(y), bool), classes, bool(self.kernel)
        )

    def _cross_support(
        self, X: Array, y: Array, classes: int, folds: Array, subsets: Array
    ) -> Array:
        return self.validator(X, y, classes, folds)(subsets, slice(None))

    def validator(self, X: Array, y: Array, classes: int, folds: Array) -> Validator:
        """Features are independent, so each one's likelihood serves every subset that has it."""
        if self.discretise:
            each = super()._cross_support
            return lambda subsets, some: shares(each(plain(X), y, classes, folds[some], subsets))
        columns = plain(X.T)
        logs = _cross_logs(columns, np.argsort(columns), y, classes, folds, bool(self.kernel))
        return lambda subsets, some: _combine(logs[some], subsets)

    def _support(self, X: Array) -> Array:
        if self.discretise:
            logs = self.log_shares_[np.arange(X.shape[1]), bin_numbers(X, self.cuts_)].sum(axis=1)
        else:
            logs = log_likelihoods(X, self.precision_, self.centres_, self.widths_, self.bounds_)
        return from_logs(logs + self.log_prior_)


@compiled
def _describe(
    columns: Array, order: Array, y: Array, known: Array, classes: int, kernel: bool
) -> tuple[Array, Array, Array, Array]:
    """The precisions, centres, widths and bounds that the `known` rows give.

    A normal likelihood is a single kernel, at the class's mean.
    """
    members, starts = np.empty(len(y), np.uintp), np.zeros(classes + 1, np.int64)
    for label in range(classes):
        starts[label + 1] = starts[label]
        for row in range(len(y)):
            if known[row] and y[row] == label:
                members[starts[label + 1]] = row
                starts[label + 1] += 1
    bounds, features = starts if kernel else np.arange(classes + 1), len(columns)
    precision, widths = np.empty(features), np.zeros((classes, features))
    centres, rounded = np.zeros((bounds[-1], features)), np.empty(len(y))
    for feature in range(features):
        low, high, steps = np.inf, -np.inf, -1
        for place in range(len(y)):
            at = np.uintp(order[feature, place])
            if known[at]:
                steps += columns[feature, at] > high
                high = columns[feature, at]
                low = min(low, high)
        step = precision[feature] = (high - low) / steps if steps else DEFAULT_PRECISION
        for row in range(len(y)):
            rounded[row] = np.rint(columns[feature, row] / step) * step
        for label in range(classes):
            first, last = np.uintp(starts[label]), np.uintp(starts[label + 1])
            if kernel:
                low, high = np.inf, -np.inf
                for i in range(first, last):
                    value = centres[i, feature] = rounded[members[i]]
                    low, high = min(low, value), max(high, value)
                widths[label, feature] = (high - low) / math.sqrt(last - first)
                continue
            total = squares = 0.0
            for i in range(first, last):
                total += rounded[members[i]]
            mean = centres[label, feature] = total / (last - first)
            for i in range(first, last):
                squares += (rounded[members[i]] - mean) ** 2
            widths[label, feature] = math.sqrt(squares / (last - first))
    return precision, centres, widths, bounds


@compiled
def _cross_logs(
    columns: Array, order: Array, y: Array, classes: int, folds: Array, kernel: bool
) -> Array:
    """By partition, feature, row and class. After the features' likelihoods comes the prior."""
    logs = np.zeros((len(folds), len(columns) + 1, len(y), classes))
    for partition in range(len(folds)):
        for fold in range(folds[partition].max() + 1):
            known = folds[partition] != fold
            fitted = _describe(columns, order, y, known, classes, kernel)
            _test(columns, y, known, fitted, logs[partition])
    return logs


@inlined
def _test(columns: Array, y: Array, known: Array, fitted: tuple[Array, ...], logs: Array) -> None:
    precision, centres, widths, bounds = fitted
    for label in range(len(widths)):
        size = 0
        for row in range(len(y)):
            size += known[row] & (y[row] == label)
        prior = math.log(size + 1) if size else -np.inf
        for row in range(len(y)):
            if not known[row]:
                logs[-1, row, label] = prior
                for f in range(len(columns) if size else 0):
                    kernels, width = centres[bounds[label] : bounds[label + 1], f], widths[label, f]
                    logs[f, row, label] = _log_likelihood(
                        columns[f, row], precision[f], kernels, width
                    )


@compiled
def _combine(logs: Array, subsets: Array) -> Array:
    """Probabilities by subset, partition, row and class."""
    partitions, _, rows, classes = logs.shape
    answers = np.empty((len(subsets), partitions, rows, classes))
    for subset in range(len(subsets)):
        for partition in range(partitions):
            out = answers[subset, partition]
            for row in range(rows):
                top, total = -np.inf, 0.0
                for label in range(classes):
                    log = 0.0
                    for i in range(subsets.shape[1]):
                        log += logs[partition, subsets[subset, i], row, label]
                    out[row, label] = log + logs[partition, -1, row, label]
                    top = max(top, out[row, label])
                for label in range(classes):
                    out[row, label] = math.exp(out[row, label] - top)
                    total += out[row, label]
                for label in range(classes):
                    out[row, label] /= total
    return answers


@compiled_with_checks
def log_likelihoods(
    X: Array, precision: Array, centres: Array, widths: Array, bounds: Array
) -> Array:
    """By row and class. A class's kernels are the rows of `centres` between its `bounds`."""
    logs = np.zeros((len(X), len(widths)))
    for row in range(len(X)):
        for f in range(X.shape[1]):
            for label in range(len(widths)):
                kernels = centres[bounds[label] : bounds[label + 1], f]
                logs[row, label] += _log_likelihood(
                    X[row, f], precision[f], kernels, widths[label, f]
                )
    return logs


@inlined
def _log_likelihood(value: float, step: float, kernels: Array, width: float) -> float:
    value, mass = np.rint(value / step) * step, 0.0
    for centre in kernels:
        mass += _mass(abs(value - centre), width, step)
    return math.log(max(mass / len(kernels) / step, _LEAST_LIKELIHOOD))


@inlined
def _mass(distance: float, sd: float, step: float) -> float:
    """Of a normal distribution, within half a step of a point this far from its mean."""
    scale = 1 / (max(sd, step / 6) * math.sqrt(2))
    return (math.erfc((distance - step / 2) * scale) - math.erfc((distance + step / 2) * scale)) / 2
