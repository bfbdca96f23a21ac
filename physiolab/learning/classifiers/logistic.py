"""Ridge logistic regression on standardised features (le Cessie and van Houwelingen 1992)."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from physiolab.learning.classifiers.base import (
    Classifier,
    Positive,
    from_logs,
)
from physiolab.signals import Array


class Logistic(Classifier):
    """Minimises the negative log-likelihood plus `ridge` times the sum of squared weights."""

    def __init__(self, ridge: Positive = 1e-8) -> None:
        self.ridge = ridge

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        self.mean_, self.scale_ = standard_scale(X)
        self.weights_ = np.zeros((classes, X.shape[1] + 1))
        if classes == 1:
            return
        fitted = LogisticRegression(alpha=2 * self.ridge, tol=1e-6, max_iter=2000)
        with warnings.catch_warnings():
            # Separable classes have no finite optimum; the boundary has long since settled.
            warnings.simplefilter("ignore", ConvergenceWarning)
            fitted.fit((X - self.mean_) / self.scale_, y)
        # With two classes the first one's weights stay at zero.
        self.weights_[-len(fitted.coef_) :] = np.column_stack([fitted.coef_, fitted.intercept_])

    def _support(self, X: Array) -> Array:
        return from_logs(linear_scores((X - self.mean_) / self.scale_, self.weights_))


def standard_scale(X: Array) -> tuple[Array, Array]:
    """Each column's mean and sample SD, with 1 for a constant one."""
    spread = X.std(axis=0, ddof=min(1, len(X) - 1))
    return X.mean(axis=0), np.where(np.ptp(X, axis=0) > 0, spread, 1.0)


def linear_scores(X: Array, weights: Array) -> Array:
    """`weights` has a row for each class, ending in its intercept."""
    return X @ weights[:, :-1].T + weights[:, -1]
