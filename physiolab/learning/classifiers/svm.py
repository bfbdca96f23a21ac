"""scikit-learn's support vector machine, with LibSVM's defaults and a state of plain arrays."""

import warnings
from itertools import combinations
from typing import Literal

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.svm import SVC

from physiolab.errors import PhysiolabError
from physiolab.learning.classifiers.base import Classifier, Positive
from physiolab.signals import Array

_KERNELS = {"linear": "linear", "polynomial": "poly", "radial": "rbf", "sigmoid": "sigmoid"}
# Unscaled features may never converge. The second is LibSVM's own limit.
_ITERATIONS_A_PAIR, _MOST_ITERATIONS = 20, 10_000_000


class Svm(Classifier):
    """Features are not scaled, and the probabilities are 0 and 1."""

    KEEPS_ROWS = True

    def __init__(
        self,
        kernel: Literal["linear", "polynomial", "radial", "sigmoid"] = "radial",
        cost: Positive = 1.0,
    ) -> None:
        self.kernel, self.cost = kernel, cost

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        pairs = list(combinations(range(classes), 2))
        self.vectors_, self.weights_, self.offsets_ = X[:1].copy(), np.zeros((1, 0)), np.zeros(0)
        if not pairs:
            return
        most = min(_ITERATIONS_A_PAIR * max(len(y), 50) ** 2, _MOST_ITERATIONS)
        fitted = SVC(C=self.cost, kernel=_KERNELS[self.kernel], gamma="auto", max_iter=most)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            try:
                fitted.fit(X, y)
            except ValueError:
                raise PhysiolabError(
                    f"The SVM's {self.kernel} kernel overflows on such large features."
                ) from None
        # For two classes scikit-learn turns LibSVM's sign round.
        sign, owner = -1 if classes == 2 else 1, y[fitted.support_]
        dual = sign * fitted.dual_coef_
        self.vectors_, self.offsets_ = fitted.support_vectors_, sign * fitted.intercept_
        self.weights_ = np.column_stack(
            [(owner == a) * dual[b - 1] + (owner == b) * dual[a] for a, b in pairs]
        )

    def _support(self, X: Array) -> Array:
        shape = {"gamma": 1 / X.shape[1], "coef0": 0, "degree": 3}
        similarity = pairwise_kernels(
            X, self.vectors_, _KERNELS[self.kernel], filter_params=True, **shape
        )
        first_wins = similarity @ self.weights_ + self.offsets_ > 0
        votes = np.zeros((len(X), len(self.classes_)))
        for wins, (a, b) in zip(
            first_wins.T, combinations(range(len(self.classes_)), 2), strict=True
        ):
            votes[:, a] += wins
            votes[:, b] += ~wins
        return np.eye(len(self.classes_))[votes.argmax(axis=1)]
