"""From signals to the features of windows."""

from physiolab.analysis.extraction.base import Extractor
from physiolab.analysis.extraction.boredom import BoredomExtractor
from physiolab.analysis.extraction.running import RunningExtractor
from physiolab.analysis.extraction.wrist import PublishedWristExtractor, RelativeWristExtractor
from physiolab.analysis.recipe import Recipe
from physiolab.features.wrist.names import RELATIVE_WORDS
from physiolab.signals import Kind

FEATURE_SETS: dict[str, type[Extractor]] = {
    "boredom": BoredomExtractor,
    "wrist": PublishedWristExtractor,
    "relative": RelativeWristExtractor,
}
_KINDS = {
    name: kind
    for each in FEATURE_SETS.values()
    for kind, names in each.NAMES.items()
    for name in names
}


def extractor_for(recipe: Recipe) -> Extractor:
    plain = FEATURE_SETS[recipe.features.set](recipe)
    return RunningExtractor(plain) if recipe.features.normalise == "running" else plain


def feature_kind(name: str) -> Kind | None:
    """The signal that a feature comes from, if it is one of ours."""
    return _KINDS.get(name)


def feature_words(name: str) -> str:
    """What it shows. Several features may show the same."""
    return next((words[name] for words in RELATIVE_WORDS.values() if name in words), name)
