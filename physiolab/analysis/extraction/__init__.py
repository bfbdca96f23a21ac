"""From signals to the features of windows."""

from physiolab.analysis.extraction.base import Extractor
from physiolab.analysis.extraction.boredom import BoredomExtractor
from physiolab.analysis.extraction.running import RunningExtractor
from physiolab.analysis.extraction.wrist import (
    ExtendedWristExtractor,
    PublishedWristExtractor,
    RelativeWristExtractor,
)
from physiolab.analysis.recipe import Recipe
from physiolab.features.wrist.names import EXTENDED_WORDS
from physiolab.signals import Kind

FEATURE_SETS: dict[str, type[Extractor]] = {
    "boredom": BoredomExtractor,
    "wrist": PublishedWristExtractor,
    "relative": RelativeWristExtractor,
    "relative-extended": ExtendedWristExtractor,
}
_KINDS = {
    name: kind
    for each in FEATURE_SETS.values()
    for kind, names in each.NAMES.items()
    for name in names
}
_BOREDOM_WORDS = {
    **dict.fromkeys(("abp", "de"), "{} power, {}"),
    "nabp": "scaled {} power, {}",
    **dict.fromkeys(("dasm", "rasm"), "{} asymmetry"),
    **dict.fromkeys(("mv", "sr"), "skin resistance"),
    "nmv": "scaled skin resistance",
}


def extractor_for(recipe: Recipe) -> Extractor:
    plain = FEATURE_SETS[recipe.features.set](recipe)
    return RunningExtractor(plain) if recipe.features.normalise == "running" else plain


def feature_kind(name: str) -> Kind | None:
    """The signal that a feature comes from, if it is one of ours."""
    return _KINDS.get(name)


def feature_words(name: str) -> str:
    """What it shows. Several features may show the same."""
    if known := next((words[name] for words in EXTENDED_WORDS.values() if name in words), None):
        return known
    measure, *rest = name.split("_")
    if measure not in _BOREDOM_WORDS or name not in _KINDS:
        return name
    return _BOREDOM_WORDS[measure].format(*rest) + ", swings" * (rest[-1] == "sd")
