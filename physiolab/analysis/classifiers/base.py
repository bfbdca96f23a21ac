"""What the classifiers share: scikit-learn's interface, around a core that checks nothing twice."""

from collections.abc import Callable, Sequence
from numbers import Integral, Real
from typing import Any, ClassVar, Self, TypeVar

import numba
import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils._param_validation import Interval
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from physiolab.signals import Array

F = TypeVar("F", bound=Callable[..., Any])
SEED = [Interval(Integral, 0, 2**32 - 1, closed="both")]
POSITIVE = [Interval(Real, 0, None, closed="neither")]


def whole(least: int, most: int) -> list[Interval]:
    return [Interval(Integral, least, most, closed="both")]


def compiled(function: F) -> F:
    """Cached on disk, and free of the interpreter's lock so that folds can run in threads."""
    return numba.njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})(function)


def compiled_with_checks(function: F) -> F:
    """For code that reads a model's arrays, which may come from anybody's file."""
    return numba.njit(cache=True, nogil=True, error_model="numpy", boundscheck=True)(function)


class Classifier(ClassifierMixin, BaseEstimator):
    """Its fitted state is arrays, in attributes that end in an underscore."""

    BATCH: ClassVar[int] = 1
    """How many fits `fit_many` does best at once."""
    WEAK: ClassVar[bool] = False
    """Whether it is too simple to separate even an easy table of three classes."""
    _parameter_constraints: ClassVar[dict[str, list[Any]]] = {}
    classes_: Array

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.WEAK
        return tags

    def check_options(self) -> None:
        self._validate_params()

    def fit(self, X: Array, y: Array) -> Self:
        self.check_options()
        X, y = validate_data(self, X, y, dtype=float, order="C")
        check_classification_targets(y)
        self.fit_many([self], [X], [y])
        return self

    @classmethod
    def fit_many(
        cls, models: Sequence[Self], tables: Sequence[Array], labels: Sequence[Array]
    ) -> None:
        """Fit models of like options, each to its own finite floats. A fit is a batch of one."""
        targets = []
        for model, table, label in zip(models, tables, labels, strict=True):
            model.classes_, target = np.unique(label, return_inverse=True)
            model.n_features_in_ = table.shape[1]
            targets.append(target)
        cls._learn_many(models, [_plain(table) for table in tables], targets)

    def predict_proba(self, X: Array) -> Array:
        check_is_fitted(self)
        return self.probabilities(validate_data(self, X, dtype=float, reset=False))

    def predict(self, X: Array) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def probabilities(self, table: Array) -> Array:
        """`predict_proba`, for floats that are known to be finite and of the right width."""
        support = self._support(_plain(table))
        return support / support.sum(axis=1, keepdims=True)

    @classmethod
    def _learn_many(
        cls, models: Sequence[Self], tables: Sequence[Array], targets: Sequence[Array]
    ) -> None:
        for model, table, target in zip(models, tables, targets, strict=True):
            model._learn(table, target, len(model.classes_))

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        """`y` holds class numbers from 0, each at least once."""
        raise NotImplementedError

    def _support(self, X: Array) -> Array:
        """For each row and class, a number in proportion to its probability."""
        raise NotImplementedError


def _plain(table: Array) -> Array:
    # Any other layout would make numba compile everything once more.
    return np.require(table, float, ["C", "W"])


def from_logs(logs: Array) -> Array:
    return np.exp(logs - logs.max(axis=1, keepdims=True))


def stratified_folds(y: Array, folds: int, rng: np.random.Generator) -> Array:
    """Each row's fold: rows are shuffled, grouped by class, and dealt out in turn."""
    shuffled = rng.permutation(len(y))
    dealt = np.empty(len(y), int)
    dealt[shuffled[np.argsort(y[shuffled], kind="stable")]] = np.arange(len(y)) % folds
    return dealt
