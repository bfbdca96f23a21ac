"""The sets of features that a recipe can name, and what is known of a feature from its name."""

from functools import cache

from physiolab.core.registry import Registry
from physiolab.measures.extractor import Extractor
from physiolab.measures.running import RunningExtractor
from physiolab.measures.settings import Measuring
from physiolab.signals import Kind

FEATURE_SETS = Registry[type[Extractor]]("measures")


def extractor_for(recipe: Measuring) -> Extractor:
    plain = FEATURE_SETS[recipe.features.set](recipe)
    return RunningExtractor(plain) if recipe.features.normalise == "running" else plain


def feature_kind(name: str) -> Kind | None:
    """The signal that a feature comes from, if a set has it."""
    return _known()[name][0] if name in _known() else None


def feature_words(name: str) -> str:
    """What it shows. Several features may show the same."""
    return _known()[name][1].words(name) if name in _known() else name


@cache
def _known() -> dict[str, tuple[Kind, type[Extractor]]]:
    return {
        name: (kind, feature_set)
        for feature_set in FEATURE_SETS.parts().values()
        for kind, names in feature_set.NAMES.items()
        for name in names
    }
