"""The streams of an XDF file that LabRecorder or another program wrote, through pyxdf."""

import contextlib
import io
import logging
import struct
from collections import Counter, defaultdict
from collections.abc import Buffer
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
lazy import pyxdf

from physiolab.errors import PhysiolabError
from physiolab.io.clocks import Clocked
from physiolab.signals import Array, Kind, Signal
from physiolab.signals.electrodes import on_scalp
from physiolab.signals.naming import kind_named, lsl_stream
from physiolab.signals.units import microvolts_per_unit, unit_named

_SAMPLES, _CLOCK_OFFSET = 3, 4


@dataclass
class _Gathered:
    """Kept apart from pyxdf, which holds samples twice and gives no stamps as they were."""

    numbers: bytearray = field(default_factory=bytearray)
    stamps: bytearray = field(default_factory=bytearray)
    chunk_ends: list[int] = field(default_factory=list)
    no_rows: Array | None = None

    def take(self, values: Any, stamps: Array) -> Any:
        self.stamps += stamps.tobytes()
        self.chunk_ends.append(len(self.stamps) // 8)
        if isinstance(values, list):
            return values
        self.numbers += values.tobytes()
        if self.no_rows is None:
            self.no_rows = values[:0].copy()
        return self.no_rows


class _Start(io.RawIOBase):
    """A file that seems to end at `size`."""

    def __init__(self, file: BinaryIO, size: int) -> None:
        self._file, self._size = file, size
        file.seek(0)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._file.seek(offset, whence)

    def readinto(self, buffer: Buffer) -> int:
        room = memoryview(buffer)
        data = self._file.read(max(0, min(len(room), self._size - self._file.tell())))
        room[: len(data)] = data
        return len(data)


def read_foreign(path: Path) -> tuple[list[Clocked], datetime | None]:
    """The streams that have samples, and when the header says that the recording began."""
    gathered: dict[int, _Gathered] = defaultdict(_Gathered)

    def on_chunk(values: Any, stamps: Array, header: Any, number: int) -> tuple[Any, Array, Any]:
        return gathered[number].take(values, stamps), stamps, header

    # It logs each empty stream, and what it cannot read is raised below.
    logging.getLogger("pyxdf").setLevel(logging.CRITICAL)
    with path.open("rb") as file, np.errstate(invalid="ignore"):
        size, chunks_before = _survey(file, path.stat().st_size)
        try:
            # Fitting a line through the stamps would hide short dropouts.
            streams, header = pyxdf.load_xdf(
                io.BufferedReader(_Start(file, size)), on_chunk=on_chunk, dejitter_timestamps=False
            )
            found = [
                _clocked(stream, gathered[number], chunks_before[number])
                for stream in streams
                if len(stream["time_stamps"]) and (number := stream["info"]["stream_id"]) >= 0
            ]
        except Exception as error:
            raise PhysiolabError(f"{path.name} is a damaged XDF file ({error}).") from None
    with contextlib.suppress(ValueError):
        return found, datetime.fromisoformat(_text((header or {}).get("info"), "datetime"))
    return found, None


def _survey(file: BinaryIO, size: int) -> tuple[int, dict[int, list[int]]]:
    """Where the whole chunks end, and how many of a stream's precede each of its clock offsets.

    pyxdf gives a wrong last sample, or nothing, for a file that was cut inside a chunk.
    """
    chunks_before: dict[int, list[int]] = defaultdict(list)
    end = len(b"XDF:")
    counts: Counter[int] = Counter()
    while end < size:
        file.seek(end)
        head = file.read(15).ljust(15, b"\0")
        if (width := head[0]) not in (1, 4, 8):
            break
        following = end + 1 + width + int.from_bytes(head[1 : 1 + width], "little")
        if following > size:
            return end, chunks_before
        tag, number = struct.unpack_from("<HI", head, 1 + width)
        if tag == _SAMPLES:
            counts[number] += 1
        elif tag == _CLOCK_OFFSET:
            chunks_before[number].append(counts[number])
        end = following
    return size, chunks_before


def _inside(element: Any, tag: str) -> list[Any]:
    return (element.get(tag) if isinstance(element, dict) else None) or [None]


def _text(element: Any, tag: str) -> str:
    return (_inside(element, tag)[0] or "").strip()


def _clocked(found: dict[str, Any], gathered: _Gathered, chunks_before: list[int]) -> Clocked:
    info, times = found["info"], found["time_stamps"]
    value_format, count = _text(info, "channel_format"), int(_text(info, "channel_count"))
    listed = _inside(_inside(_inside(info, "desc")[0], "channels")[0], "channel")
    channels = [(_text(c, "label"), _text(c, "unit")) for c in (listed + [None] * count)[:count]]
    kind, rate = kind_named(_text(info, "type"), value_format), float(_text(info, "nominal_srate"))
    if kind == Kind.OTHER and sum(on_scalp(label) for label, _ in channels) > max(1, count / 2):
        kind = Kind.EEG
    stream = lsl_stream(_text(info, "name"), kind, channels, rate, value_format)
    if gathered.no_rows is None:
        values = np.array(found["time_series"], object)
    else:
        values = np.frombuffer(gathered.numbers, gathered.no_rows.dtype)
    signal = Signal(stream, times, values.reshape(-1, count)[: len(times)])
    if kind == Kind.EEG:
        signal = _in_one_unit(signal, [unit for _, unit in channels])
    ends = [0, *gathered.chunk_ends]
    return Clocked(
        signal,
        np.frombuffer(gathered.stamps)[: len(times)],
        np.array(found["clock_times"]),
        np.array(found["clock_values"]),
        np.array(ends),
        np.array(chunks_before, int),
    )


def _in_one_unit(eeg: Signal, units: list[str]) -> Signal:
    """That of the first channel in volts. A counter or an accelerometer is left as it is."""
    known = [unit for unit in units if unit_named(Kind.EEG, unit)]
    if not known:
        return eeg
    stream = replace(eeg.stream, unit=known[0])
    factors = [
        microvolts_per_unit(replace(stream, unit=unit)) / microvolts_per_unit(stream)
        if unit in known
        else 1.0
        for unit in units
    ]
    if set(factors) == {1.0}:
        return replace(eeg, stream=stream)
    if eeg.values.dtype.kind == "f":
        return Signal(stream, eeg.times, eeg.values * np.array(factors, eeg.values.dtype))
    return Signal(replace(stream, format="double64"), eeg.times, eeg.values * factors)
