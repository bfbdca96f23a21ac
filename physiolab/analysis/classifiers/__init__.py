"""The catalogue of classifiers. Each is a scikit-learn estimator whose fitted state is arrays."""

from collections.abc import Mapping
from typing import Any

from sklearn.base import BaseEstimator

from physiolab.analysis.classifiers.logistic import Logistic
from physiolab.errors import PhysiolabError

CATALOGUE: dict[str, type[BaseEstimator]] = {
    "logistic": Logistic,
}


def make_classifier(name: str, options: Mapping[str, Any]) -> BaseEstimator:
    if name not in CATALOGUE:
        raise PhysiolabError(f"classifier.name is {name!r}. Use one of: {', '.join(CATALOGUE)}.")
    known = CATALOGUE[name]().get_params()
    if unknown := [option for option in options if option not in known]:
        raise PhysiolabError(
            f"classifier.options.{unknown[0]} is no option of {name}. It has: {', '.join(known)}."
        )
    classifier = CATALOGUE[name](**options)
    try:
        classifier._validate_params()
    except ValueError as error:
        raise PhysiolabError(f"classifier.options: {error}") from None
    return classifier
