"""The classes, signals and recipe that a study gets where nobody has chosen any."""

from collections.abc import Mapping, Sequence
from typing import Any

from physiolab.learning.recipe import Recipe, load_recipe, parse_settings
from physiolab.measures.feature_sets import FEATURE_SETS, extractor_for
from physiolab.signals import Kind, Stream
from physiolab.store.segments import LabelRule
from physiolab.store.session import Session

_MOST_CLASSES = 12
"""More conditions than this are the markers of trials, and the lab has to say which it means."""
_PAIRS = ("AF3 AF4", "F7 F8", "F3 F4", "C3 C4", "P3 P4", "O1 O2", "TP9 TP10")


def imports_rule(sessions: Sequence[Session]) -> LabelRule:
    """For sessions that have only conditions: the classes of the study's others, else their own."""
    rules = [session.declared_labels for session in sessions]
    if declared := [name for rule in rules if rule for name in rule.classes]:
        return LabelRule.of_conditions(declared)
    imports = [session for session in sessions if session.header.source]
    rule = LabelRule.of_conditions(name for session in imports for name in session.conditions)
    return rule if len(rule.classes) <= _MOST_CLASSES else LabelRule()


def default_recipe(sessions: Sequence[Session]) -> tuple[str, dict[str, Any]]:
    """A recipe's name, and settings that fit it to the study.

    It is that of the latest session's protocol. A study of imports gets one for its own signals.
    """
    for session in reversed(sessions):
        if (session.declared_labels or not session.header.source) and (recipe := session.recipe):
            return recipe, {}
    if not sessions:
        return "boredom", {}
    settings: dict[str, Any] = {"name": "conditions", "measures": "state"}
    streams = [session.header.streams for session in sessions]
    if not (electrodes := _electrodes(streams)):
        kinds = _kinds(streams, "relative", 1)
        return "cognitive-load", settings | ({"signals": kinds} if kinds else {})
    # A condition lasts through its segment, unlike a rating at its end. A search over that many
    # windows would take hours.
    plain = {"window.placement": "sliding", "selection.method": "none", "search.method": "none"}
    signals = _kinds(streams, "boredom", len(streams) / 2)
    return "boredom", settings | plain | electrodes | {"signals": signals}


def recipe_for(
    sessions: Sequence[Session], name: str | None, settings: Sequence[str] | Mapping[str, Any]
) -> Recipe:
    """The one that is named, or else the study's default; and then the settings."""
    name, fitting = default_recipe(sessions) if name is None else (name, {})
    return load_recipe(name, fitting | parse_settings(settings))


def _kinds(streams: Sequence[Sequence[Stream]], feature_set: str, least: float) -> list[Kind]:
    """Those of the set's usual signals that at least so many sessions have."""
    usual = [kind for kind in FEATURE_SETS[feature_set].NAMES if kind != Kind.MOTION]
    having = {kind: sum(any(s.kind == kind for s in own) for own in streams) for kind in usual}
    return [kind for kind, count in having.items() if count >= least]


def _electrodes(streams: Sequence[Sequence[Stream]]) -> dict[str, Any] | None:
    """The settings for the frontmost pair that half of the sessions have, if there is one."""
    usual = Recipe().features
    pairs = [(usual.left, usual.right), *(([a], [b]) for a, b in map(str.split, _PAIRS))]
    for left, right in pairs:
        settings = {"signals": ["eeg"], "features.left": left, "features.right": right}
        extractor = extractor_for(load_recipe(None, settings))
        if 2 * sum(not extractor.lacking(own) for own in streams) >= len(streams):
            return settings
    return None
