"""An Empatica E4 export: a folder or ZIP of tables, each headed by its start time and rate."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from physiolab.errors import PhysiolabError
from physiolab.io.recording import Recording
from physiolab.io.tables import MAX_BYTES, SEPARATORS, decimal_mark
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.units import MICROSIEMENS

_STREAMS = {
    "eda": Stream("EDA", Kind.GSR, ("conductance",), MICROSIEMENS),
    "hr": Stream("Heart rate", Kind.HEART, ("rate",), "bpm"),
    "ibi": Stream("Beat intervals", Kind.HEART, ("interval",), "seconds"),
    "temp": Stream("Skin", Kind.TEMPERATURE, ("temperature",), "celsius"),
    "bvp": Stream("BVP", Kind.PPG, ("pulse",)),
    "acc": Stream("Wrist", Kind.MOTION, ("x", "y", "z"), "g"),
    "tags": Stream("Button", Kind.MARKERS, ("marker",), format="string"),
}
_NAME = re.compile(rf"({'|'.join(_STREAMS)})(?:[ _-].*)?\.csv", re.IGNORECASE)
_COUNTS_A_G = 64
_STRAY_SECONDS = 3600
_NUMBER_LINE = re.compile(r'^[ \t,;|"]*[-+.]?(?:(\d[.,]?\d{9})|\d)', re.MULTILINE)


class _BadLineError(ValueError):
    def __init__(self, number: int) -> None:
        self.number = number


def _part(name: str) -> str | None:
    match = _NAME.fullmatch(name.rpartition("/")[2])
    return match[1].lower() if match else None


def is_empatica(path: Path) -> bool:
    if path.is_dir():
        names = [child.name for child in path.iterdir()]
    elif zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            names = archive.namelist()
    else:
        return False
    parts = {_part(name) for name in names}
    return "eda" in parts and len(parts - {None}) > 1


def read_empatica(path: Path) -> Recording:
    signals: dict[str, Signal] = {}
    for name, content in _contents(path):
        part = _part(name) or ""
        if part in signals:
            raise PhysiolabError(
                f"{path.name} holds two {part.upper()} files. Import each recording by itself."
            )
        try:
            signals[part] = _signal(part, _numbers(content, one_column=part not in ("acc", "ibi")))
        except (ValueError, IndexError) as error:
            line = f", line {error.number}," if isinstance(error, _BadLineError) else ""
            raise PhysiolabError(
                f"{name} in {path.name}{line} is not as the E4 writes it: a line with the start "
                "in Unix seconds, one with the rate, and then plain numbers. Import the original "
                "export."
            ) from None
    notes = []
    measured = [s.times for part, s in signals.items() if part != "tags" and len(s)]
    if (tags := signals.get("tags")) and measured:
        first, last = min(times[0] for times in measured), max(times[-1] for times in measured)
        signals["tags"] = tags.between(first - _STRAY_SECONDS, last + _STRAY_SECONDS)
        if strays := len(tags) - len(signals["tags"]):
            notes.append(f"{strays} of the tags lie hours outside the recording, and are left out.")
    found = [signals[part] for part in _STREAMS if part in signals]
    return Recording(list(filter(len, found)), recipe="cognitive-load", notes=notes)


def _contents(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.is_file():
        with zipfile.ZipFile(path) as archive:
            members = [member for member in archive.infolist() if _part(member.filename)]
            _limit(path, sum(member.file_size for member in members))
            yield from ((member.filename, archive.read(member)) for member in members)
    else:
        files = [file for file in sorted(path.iterdir()) if _part(file.name)]
        _limit(path, sum(file.stat().st_size for file in files))
        yield from ((file.name, file.read_bytes()) for file in files)


def _limit(path: Path, size: int) -> None:
    if size > MAX_BYTES:
        raise PhysiolabError(f"{path.name} holds more than 2 GB, far more than an E4 can record.")


def _numbers(content: bytes, one_column: bool) -> Array:
    """From the first line that begins with a number, which must be an unrounded Unix time."""
    text = io.TextIOWrapper(io.BytesIO(content), "utf-8-sig").read()
    if not (first := _NUMBER_LINE.search(text)):
        if re.search(r"\d", text):
            raise ValueError
        return np.empty((0, 1))
    if not first[1]:
        raise ValueError
    rows = re.sub(r"(?i) *ibi *", "", text[first.start() :], count=1)
    # In a single column, a comma between digits separates nothing.
    usual = ";" if one_column and "," in rows and re.search(r"(?m)^ *-?\d+,\d", rows) else ","
    separator = next((mark for mark in SEPARATORS if mark != "," and mark in rows), usual)
    _check_lines(rows, separator, text.count("\n", 0, first.start()) + 1)
    table = pd.read_csv(
        io.StringIO(rows),
        header=None,
        sep=separator,
        decimal=decimal_mark(rows, separator),
        skipinitialspace=True,
        # A row that says NaN must not pass for an empty one, or all later samples would move.
        keep_default_na=False,
        na_values=[""],
        dtype=float,
    )
    return table.dropna(how="all").dropna(how="all", axis=1).to_numpy()


def _check_lines(rows: str, separator: str, first: int) -> None:
    """None may leave a quote open, or have more cells than the first."""
    if '"' not in rows and separator not in rows:
        return
    lines = re.sub(r'"[^"\n]*"', "0", rows).split("\n")
    most = lines[0].count(separator)
    for number, line in enumerate(lines, first):
        if '"' in line or line.count(separator) > most:
            raise _BadLineError(number)


def _signal(part: str, rows: Array) -> Signal:
    stream = _STREAMS[part]
    if part == "tags":
        return Signal(
            stream,
            np.sort(rows[:, 0]),
            np.array([[f"tag {n + 1}"] for n in range(len(rows))], object),
        )
    stream = replace(stream, format="double64")
    if len(rows) < 2:
        return Signal(stream, np.empty(0), np.empty((0, len(stream.channels))))
    width = 2 if part == "ibi" else len(stream.channels)
    if rows.shape[1] != width or not 1e9 < rows[0, 0] < 1e10 or not rows[1, 0] > 0:
        raise ValueError
    if part == "ibi":
        if not (np.diff(rows[1:, 0]) >= 0).all():
            raise ValueError
        return Signal(stream, rows[0, 0] + rows[1:, 0], rows[1:, 1:])
    rate, values = float(rows[1, 0]), rows[2:] / (_COUNTS_A_G if part == "acc" else 1)
    return Signal(replace(stream, rate=rate), rows[0, 0] + np.arange(len(values)) / rate, values)
