"""The CogLoad dataset's files: one row a second from a Microsoft Band (Gjoreski et al. 2020)."""

from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

import numpy as np

from physiolab.io.recording import Recording, Stretch
from physiolab.io.stamps import Mended, without_wild
from physiolab.io.tables import Table, read_table
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.units import MICROSIEMENS
from physiolab.store.segments import LabelRule

_NEEDED = {"timestamp", "task"}
_STREAMS = {
    ("hr",): Stream("Heart rate", Kind.HEART, ("rate",), "bpm", 1.0, "double64"),
    ("rr",): Stream("Beat intervals", Kind.HEART, ("interval",), "seconds", 1.0, "double64"),
    ("gsr",): Stream("GSR", Kind.GSR, ("conductance",), MICROSIEMENS, 1.0, "double64"),
    ("temperature",): Stream(
        "Skin", Kind.TEMPERATURE, ("temperature",), "celsius", 1.0, "double64"
    ),
    ("band_ax", "band_ay", "band_az"): Stream(
        "Wrist", Kind.MOTION, ("x", "y", "z"), "g", 1.0, "double64"
    ),
}
_NEITHER = ("quest", "post")
_CLASSES = LabelRule(conditions=("rest", "load"))


def is_cogload(names: list[str]) -> bool:
    return set(names) >= _NEEDED and any(set(columns) <= set(names) for columns in _STREAMS)


def read_cogload(path: Path) -> Recording:
    text = ("user_id", "task", "level")
    table = read_table(path, is_cogload, "CogLoad's columns (timestamp, task, hr, gsr, ...)", text)
    (times, notes), code = _times(table), None
    if "user_id" in table.spelling:
        codes = np.char.lower(table.text("user_id"))
        table.require("user_id", codes == codes[0], "but a file must hold one person. Split it")
        code = table.text("user_id")[0]
    signals = [
        Signal(stream, times, table.matrix(columns))
        for columns, stream in _STREAMS.items()
        if set(columns) <= set(table.spelling)
    ]
    return Recording(
        signals,
        code,
        list(_stretches(table, times)),
        "cognitive-load",
        labels=_CLASSES,
        notes=notes,
    )


def _times(table: Table) -> tuple[Array, list[str]]:
    """Each row sums up one second, and is stamped with whichever sample came last in it."""
    stamps = table.numbers("timestamp") / 1000
    table.require("timestamp", np.isfinite(stamps), "but every row needs a time")
    stamps, wild = without_wild(stamps)
    steps = np.round(np.diff(stamps, prepend=stamps[0] - 1))
    table.require(
        "timestamp",
        steps >= 1,
        "which is not a second after the row above. It should be in Unix milliseconds, in order; "
        "if a spreadsheet rounded it, import the original file",
    )
    times = stamps[0] + (np.cumsum(steps) - 1)
    lines = table.frame.index.to_numpy()
    return times, Mended(times, wild, []).notes(table.spelling["timestamp"], "line", lines)


def _stretches(table: Table, times: Array) -> Iterator[Stretch]:
    """Rests reuse their task's name, so a stretch is a run of rows."""
    levels = table.text("level") if "level" in table.spelling else [""] * len(times)
    rows = zip(table.text("task"), levels, strict=True)
    groups = groupby(rows, lambda row: [cell.casefold() for cell in row])
    first, runs = 0, [(next(run), 1 + len(list(run))) for _, run in groups]
    for number, ((task, level), size) in enumerate(runs):
        span, first = (float(times[first]), float(times[first + size - 1])), first + size
        rest = "rest" in task.casefold()
        # One file's opening questionnaire bears the name of a later task's rest.
        opening = rest and not number and len(runs) > 1 and runs[1][0][0].casefold() == "n2"
        if opening or task.casefold() in _NEITHER:
            yield Stretch("", *span, "questionnaire")
        else:
            yield (
                Stretch("", *span, "rest")
                if rest
                else Stretch("", *span, "load", task, level or None)
            )
