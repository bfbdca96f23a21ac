"""What the classifiers share: scikit-learn's interface, around a core that checks nothing twice."""

import inspect
from collections.abc import Callable
from copy import copy
from functools import cache, reduce
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import ConfigDict, Field, create_model
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from physiolab.core.documents import Section
from physiolab.signals import Array

Validator = Callable[[Array, slice], Array]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Count = Annotated[int, Field(ge=1, le=1_000_000)]
Positive = Annotated[float, Field(gt=0)]
Share = Annotated[float, Field(gt=0, le=1)]


class _Options(Section):
    model_config = ConfigDict(strict=True)


class Classifier(ClassifierMixin, BaseEstimator):
    """Its fitted state is arrays, in attributes that end in an underscore."""

    BATCH: ClassVar[int] = 1
    """How many fits `cross_validate` does best at once."""
    KEEPS_ROWS: ClassVar[bool] = False
    WEAK: ClassVar[bool] = False
    """Whether it is too simple to separate even an easy table of three classes."""
    classes_: Array

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.poor_score = self.WEAK
        return tags

    @property
    def keeps_rows(self) -> bool:
        """Whether some of the training rows can be read off the fitted arrays."""
        return self.KEEPS_ROWS

    @classmethod
    @cache
    def options_model(cls) -> type[Section]:
        """Its options, with the types, limits and defaults that its constructor states."""
        parameters = inspect.signature(cls).parameters.values()
        fields: dict[str, Any] = {p.name: (p.annotation, p.default) for p in parameters}
        return create_model(cls.__name__, __base__=_Options, **fields)

    def check_options(self) -> None:
        """Raises a ValueError."""
        options = self.get_params().items()
        self.options_model()(
            **{k: v.item() if isinstance(v, np.generic) else v for k, v in options}
        )

    def fit(self, X: Array, y: Array) -> Self:
        self.check_options()
        X, y = validate_data(self, X, y, dtype=float, order="C")
        check_classification_targets(y)
        return self.learn(X, y)

    def learn(self, table: Array, labels: Array) -> Self:
        """`fit`, for floats that are known to be finite."""
        self.classes_, targets = np.unique(labels, return_inverse=True)
        self.n_features_in_ = table.shape[1]
        self._learn(plain(table), targets, len(self.classes_))
        return self

    def cross_validate(
        self, X: Array, y: Array, classes: int, folds: Array, subsets: Array | None = None
    ) -> Array:
        """Each row's probabilities from a fit without its fold, by subset, partition, row, class.

        `y` holds class numbers, and each row of `subsets` the columns to use. Each row of `folds`
        is a partition. Rows of fold -1 are only learnt from, and their result means nothing.
        """
        subsets = np.arange(X.shape[1])[None] if subsets is None else subsets
        return shares(self._cross_support(plain(X), y, classes, folds, subsets))

    def validator(self, X: Array, y: Array, classes: int, folds: Array) -> Validator:
        """`cross_validate` of some subsets on some of the partitions, to be called many times."""
        return lambda subsets, some: self.cross_validate(X, y, classes, folds[some], subsets)

    def predict_proba(self, X: Array) -> Array:
        check_is_fitted(self)
        return self.probabilities(validate_data(self, X, dtype=float, reset=False))

    def predict(self, X: Array) -> Array:
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]

    def probabilities(self, table: Array) -> Array:
        """`predict_proba`, for floats that are known to be finite and of the right width."""
        return shares(self._support(plain(table)))

    def _cross_support(
        self, X: Array, y: Array, classes: int, folds: Array, subsets: Array
    ) -> Array:
        support, model = np.ones((len(subsets), *folds.shape, classes)), copy(self)
        for partition, numbers in enumerate(folds):
            for fold in np.unique(numbers[numbers >= 0]):
                test = np.flatnonzero(numbers == fold)
                known, labels, unknown = X[numbers != fold], y[numbers != fold], X[test]
                support[:, partition, test] = 0.0
                for columns, out in zip(subsets, support[:, partition], strict=True):
                    model.learn(known[:, columns], labels)
                    out[test[:, None], model.classes_] = model._support(plain(unknown[:, columns]))
        return support

    def _learn(self, X: Array, y: Array, classes: int) -> None:
        """`y` holds class numbers from 0, each at least once."""
        raise NotImplementedError

    def _support(self, X: Array) -> Array:
        """For each row and class, a number in proportion to its probability."""
        raise NotImplementedError


def plain(table: Array) -> Array:
    # Any other layout would make numba compile everything once more.
    return np.ascontiguousarray(table, float) if table.flags.writeable else table.astype(float, "C")


def shares(support: Array) -> Array:
    """Of each class, along the last axis. No support at all is an even split."""
    # NumPy's own reductions are slow along so short an axis.
    total = reduce(np.add, np.moveaxis(support, -1, 0))[..., None]
    return np.divide(support, total, np.full(support.shape, 1 / support.shape[-1]), where=total > 0)


def from_logs(logs: Array) -> Array:
    return np.exp(logs - reduce(np.maximum, np.moveaxis(logs, -1, 0))[..., None])
