"""Markers from a column or channel that has a value in every sample.

A run of one value is one marker. Short runs are pulses, between which 0 means nothing. Long runs
are states, each of which ends where its run does.
"""

import unicodedata
from collections.abc import Iterable

import numpy as np

from physiolab.io.tables import Table
from physiolab.signals import Array, Kind, Signal, Stream

STATE = ("state",)
"""The channels of a stream whose every marker ends the state before it."""
_SHORTEST_STATE, _FEWEST_STATE_SAMPLES = 1.0, 3
_MOST_TRIGGERS_A_SECOND = 50


def marker_text(value: object) -> str:
    text = str(value).strip().removesuffix(".0")
    return "" if text == "nan" else text


def row_text(cells: Iterable[object]) -> str:
    """The first cell that says something, of a marker with several channels."""
    texts = [text for text in map(marker_text, cells) if text]
    return next((text for text in texts if text != "0"), "0" if texts else "")


def text_markers(name: str, times: Array, texts: Array | list[str]) -> Signal:
    stream = Stream(name, Kind.MARKERS, ("marker",), format="string")
    return Signal(stream, times, np.array(texts, object).reshape(-1, 1))


def column_markers(table: Table, column: str, times: Array) -> Signal:
    cells = table.frame[column]
    values = cells.to_numpy() if cells.dtype.kind in "if" else cells.to_numpy(object, na_value="")
    return sampled_markers(column.title(), times, values[:, None])


def sampled_markers(name: str, times: Array, values: Array) -> Signal:
    if values.dtype.kind == "f":
        differs = (values[1:] != values[:-1]) & ~(np.isnan(values[1:]) & np.isnan(values[:-1]))
    else:
        differs = values[1:] != values[:-1]
    starts = np.flatnonzero(np.append(True, differs.any(axis=1)))
    rows = list(map(tuple, values[starts].tolist()))
    text_of = {row: row_text(row) for row in set(rows)}
    texts = np.array([text_of[row] for row in rows], object)
    folded = np.array([unicodedata.normalize("NFKC", text).casefold() for text in texts], object)
    new = np.append(True, folded[1:] != folded[:-1])
    starts, texts = starts[new], texts[new]
    named = (texts != "") & (texts != "0")
    lasts = np.append(starts[1:], len(times)) - 1
    lasting = times[lasts] - times[starts] >= _SHORTEST_STATE
    lasting &= lasts - starts + 1 >= _FEWEST_STATE_SAMPLES
    if named.any() and lasting[named].mean() >= 0.5:
        stream = Stream(name, Kind.MARKERS, STATE, format="string")
        kept = slice(1 if texts[0] == "" else 0, None)
        return Signal(stream, times[starts[kept]], texts[kept, None])
    return text_markers(name, times[starts[named]], texts[named])


def is_noise(times: Array, codes: Array) -> bool:
    """An input with nothing plugged in changes faster than any experiment."""
    changes = np.count_nonzero(np.diff(codes))
    most = min(len(codes) / 3, _MOST_TRIGGERS_A_SECOND * (times[-1] - times[0]))
    return bool(changes > max(most, 20))


def biosemi_triggers(name: str, times: Array, status: Array) -> Signal:
    """The low 16 bits of a `Status` channel. The others tell the amplifier's own state."""
    codes = status.astype(np.int64) & 0xFFFF
    # Pins with nothing attached stay high: often the whole upper byte, or all but one pin.
    always = int(np.bitwise_and.reduce(codes))
    if always >> 8 == 0xFF:
        codes, always = codes & 0xFF, always & 0xFF
    counts = np.bincount(codes)
    idle = always if always >= 0x80 else 0
    if counts.argmax() >= 0x80 and counts.max() > 0.8 * len(codes) and not counts[0]:
        idle = int(counts.argmax())
    begins = np.append(not idle, codes[1:] != codes[:-1]) & (codes != idle) & (codes != 0)
    return text_markers(name, times[begins], [str(code) for code in codes[begins]])
