"""Ridge logistic regression on standardised features (le Cessie and van Houwelingen 1992)."""

import warnings
from numbers import Real
from typing import ClassVar, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.utils._param_validation import Interval
from sklearn.utils.validation import check_is_fitted, validate_data

from physiolab.signals import Array


class Logistic(ClassifierMixin, BaseEstimator):
    """Minimises the negative log-likelihood plus `ridge` times the sum of squared weights."""

    _parameter_constraints: ClassVar = {"ridge": [Interval(Real, 0, None, closed="neither")]}

    def __init__(self, ridge: float = 1e-8) -> None:
        self.ridge = ridge

    def fit(self, X: Array, y: Array) -> Self:
        X, y = validate_data(self, X, y, dtype=float, ensure_min_samples=2)
        self.mean_ = X.mean(axis=0)
        spread = X.std(axis=0, ddof=1)
        self.scale_ = np.where(spread > 0, spread, 1.0)
        fitted = LogisticRegression(C=1 / (2 * self.ridge), tol=1e-6, max_iter=2000)
        with warnings.catch_warnings():
            # Separable classes have no finite optimum; the boundary has long since settled.
            warnings.simplefilter("ignore", ConvergenceWarning)
            fitted.fit((X - self.mean_) / self.scale_, y)
        self.classes_ = fitted.classes_
        weights = np.column_stack([fitted.coef_, fitted.intercept_])
        self.weights_ = np.vstack([0 * weights, weights]) if len(weights) == 1 else weights
        return self

    def predict_proba(self, X: Array) -> Array:
        check_is_fitted(self)
        scaled = (validate_data(self, X, dtype=float, reset=False) - self.mean_) / self.scale_
        return softmax(scaled @ self.weights_[:, :-1].T + self.weights_[:, -1], axis=1)

    def predict(self, X: Array) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]
