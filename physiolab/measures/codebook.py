"""What each column of a feature table holds, as its recipe has computed and scaled it."""

from collections.abc import Sequence

from physiolab.measures.feature_sets import FEATURE_SETS, feature_kind, feature_words
from physiolab.measures.settings import Measuring

_ABOUT_ROW = {
    "participant": "The participant's code",
    "label": "The window's class",
    "provenance": "real, rehearsal or simulated",
    "session": "The session's name",
    "step": "The protocol's step",
    "condition": "The step's condition",
    "task": "Its clip or task",
    "exposure": "1, or more where the step was repeated",
    "start": "The window's start, in seconds since the session's",
    "end": "Its end",
    "into": "Seconds from the segment's start to the window's end",
    "loss": "The share of samples that is missing or flat",
}
_SCALING = {
    "none": "",
    "running": "Less its median over the person's 16 preceding windows.",
    "whole-recording": "Standardised over all of the person's windows: a z-score, without a unit.",
}


def codebook(recipe: Measuring, names: Sequence[str]) -> dict[str, str]:
    return _ABOUT_ROW | {name: _meaning(recipe, name) for name in names}


def _meaning(recipe: Measuring, name: str) -> str:
    kind, words = feature_kind(name), feature_words(name)
    source = f"{recipe.features.set} set, from {kind.words}" if kind else recipe.features.set
    sentences = [
        f"A feature of the {source}." if words == name else f"Shows {words} ({source}).",
        _SCALING[recipe.features.normalise],
        FEATURE_SETS[recipe.features.set].remark(name),
    ]
    return " ".join(filter(None, sentences))
