"""What another program's words for a stream or channel say about it."""

import re
from collections.abc import Sequence

from physiolab.signals.stream import Kind, Stream
from physiolab.signals.units import unit_named

_KINDS = {
    Kind.EEG: "eeg",
    Kind.GSR: r"(eda|gsr)\d?",
    Kind.PPG: "ppg.*|bvp",
    Kind.HEART: "heart(.?rate)?|hr|rr|ibi|bi|inter.?beat.?interval",
    Kind.TEMPERATURE: "temp.*|thermopile|skt",
    Kind.MOTION: "acc.*|gyro.*|mag.*|motion",
    Kind.MARKERS: "markers?|events?|triggers?",
}
_EMOTIBIT_UNITS = {
    "EDA": "microsiemens",
    "TEMP1": "celsius",
    "THERM": "celsius",
    "HR": "bpm",
    "BI": "ms",
}


def kind_named(word: str, value_format: str = "") -> Kind:
    if value_format == "string":
        return Kind.MARKERS
    kinds = (kind for kind, words in _KINDS.items() if re.fullmatch(words, word, re.IGNORECASE))
    return next(kinds, Kind.OTHER)


def lsl_stream(
    name: str, kind: Kind, channels: Sequence[tuple[str, str]], rate: float, value_format: str
) -> Stream:
    """From an LSL header, live or in an XDF file. `channels` are labels with their units."""
    labels = tuple(label or f"Channel {number}" for number, (label, _) in enumerate(channels, 1))
    unit = next((unit for _, unit in channels if unit), "") or _EMOTIBIT_UNITS.get(name, "")
    if kind == Kind.PPG or (kind == Kind.GSR and unit.casefold() == "count"):
        # A Muse's PPG claims mmHg. Counts say nothing of conductance without their calibration.
        kind, unit = Kind.PPG if kind == Kind.PPG else Kind.OTHER, "raw"
    if kind == Kind.HEART:
        unit = unit_named(kind, unit) or unit
    return Stream(name, kind, labels, unit, rate, value_format)
