"""What each column of a feature table holds, as its recipe has computed and scaled it."""

from collections.abc import Sequence

from physiolab.analysis.extraction import feature_kind, feature_words
from physiolab.analysis.recipe import Recipe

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
_RANK = "A rank from 0 to 1 among the person's own past, without a unit."
_SIZE = "The signed root of its distance from the person's own long average."
_NOT_CLINICAL = (
    "Computed from intervals resampled to one a second, so it is not clinical heart rate "
    "variability."
)


def codebook(recipe: Recipe, names: Sequence[str]) -> dict[str, str]:
    return _ABOUT_ROW | {name: _meaning(recipe, name) for name in names}


def _meaning(recipe: Recipe, name: str) -> str:
    kind, words = feature_kind(name), feature_words(name)
    source = f"{recipe.features.set} set, from {kind.words}" if kind else recipe.features.set
    sentences = [
        f"A feature of the {source}." if words == name else f"Shows {words} ({source}).",
        _RANK if "s_in_" in name else "",
        _SIZE if name.endswith("s_size") else "",
        _SCALING[recipe.features.normalise],
        _NOT_CLINICAL if name.startswith("hrv__") else "",
    ]
    return " ".join(filter(None, sentences))
