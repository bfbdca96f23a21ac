"""The fixed lists of classifiers that a search can choose among, and their rough costs."""

from physiolab.learning.classifiers import CLASSIFIERS
from physiolab.learning.recipe import Classifier


def _each(name: str, option: str, *values: object) -> list[Classifier]:
    return [Classifier(name=name, options={option: value}) for value in values]


_VARIED = [
    *_each("ibk", "weighting", "equal", "inverse", "similarity"),
    *_each("mlp", "hidden", "t", "i", "a", "o", "t,a", "t,a,o", "t,i,a,o"),
    *_each("svm", "kernel", "linear", "polynomial", "radial", "sigmoid"),
]
SCREEN = [
    *_VARIED,
    *(
        Classifier(name=n)
        for n in CLASSIFIERS.own
        if n not in ("ibk", "mlp", "svm", "xgboost", "kernel-ridge")
    ),
]
"""Its Table 3."""

FINALISTS = [
    Classifier(name="naive-bayes"),
    Classifier(name="random-forest", options={"trees": 14, "depth": 7}),
    Classifier(
        name="mlp", options={"hidden": "t", "learning_rate": 0.76, "momentum": 0.1, "epochs": 73}
    ),
]
"""As it tuned them for EEG and GSR together. The simplest comes first, and so wins a tie."""

COSTS = {
    "mlp": 3.0,
    "random-forest": 3.0,
    "naive-bayes": 0.3,
    "lmt": 15.0,
    "jrip": 10.0,
    "svm": 6.0,
}
"""Of selecting features, roughly and against the others' 1, for the time left."""
