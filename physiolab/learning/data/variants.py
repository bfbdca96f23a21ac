"""The tables that a recipe compares: its own, each signal alone, and other lengths of window."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from physiolab.learning.data.dataset import Dataset
from physiolab.learning.recipe import Recipe
from physiolab.measures.feature_sets import feature_kind


@dataclass(frozen=True)
class Variant:
    name: str
    recipe: Recipe
    dataset: Dataset


def variants(
    recipe: Recipe, dataset: Dataset, rebuild: Callable[[Recipe], Dataset] | None
) -> list[Variant]:
    """`rebuild` computes another recipe's features, where there are signals to do it from."""
    kinds = [feature_kind(name) for name in dataset.names]
    present = [kind for kind in dict.fromkeys(kinds) if kind]
    lengths = [s for s in dict.fromkeys(recipe.compare.seconds) if s != recipe.window.seconds]
    title = " + ".join(kind.words for kind in present) if None not in kinds else "All features"
    if rebuild and (lengths or recipe.features.set != "boredom"):
        title = f"{recipe.window.seconds:g} s"
    found, others = [Variant(title, recipe, dataset)], recipe.but(validation={"permutations": 0})
    for seconds in lengths if rebuild else ():
        assert rebuild
        other = others.but(window={"seconds": seconds})
        found.append(Variant(f"{seconds:g} s", other, rebuild(other)))
    for kind in present if recipe.compare.signals and len(present) > 1 else ():
        # The same rows, so that only the signal differs.
        own = [i for i, its in enumerate(kinds) if its == kind]
        found.append(Variant(kind.words, others, replace(dataset.columns(own), seconds=0.0)))
    return found
