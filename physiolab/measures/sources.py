"""The five series of a wrist study, and which stream each is taken from."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.units import microsiemens
lazy from physiolab.measures.per_second import per_second

_INTERVALS = re.compile(r"\b(rr|ibi|bi|intervals?|m?s|(milli)?seconds?)\b")
_NOT_ACCELERATION = re.compile(r"gyro|mag|dps")


@dataclass(frozen=True)
class Source:
    kind: Kind
    words: str
    hold: float
    """How long a value stands, in a stream that states no rate."""
    fits: Callable[[Stream], bool]
    values: Callable[[Signal], Array]
    """One row for each axis."""


def _described(stream: Stream) -> str:
    return " ".join((stream.name, stream.channels[0], stream.unit)).casefold().replace("_", " ")


def _holds_intervals(stream: Stream) -> bool:
    return stream.unit.casefold() != "bpm" and bool(_INTERVALS.search(_described(stream)))


def _positive(signal: Signal) -> Array:
    """Devices send 0 for no reading."""
    values = signal.values[:, :1].T.astype(float)
    return np.where(values > 0, values, np.nan)


def _milliseconds(signal: Signal) -> Array:
    # No heart beats every 10 ms or every 10 s, so the size tells the unit.
    values = _positive(signal)
    return np.where(values < 10, values * 1000, values)


SOURCES = {
    "hr": Source(Kind.HEART, "heart rate", 10.0, lambda s: not _holds_intervals(s), _positive),
    "rr": Source(Kind.HEART, "beat intervals", 2.5, _holds_intervals, _milliseconds),
    "gsr": Source(Kind.GSR, "GSR", 2.0, lambda _: True, lambda s: microsiemens(s)[None]),
    "temp": Source(Kind.TEMPERATURE, "temperature", 65.0, lambda _: True, _positive),
    "motion": Source(
        Kind.MOTION,
        "motion",
        2.0,
        lambda s: not _NOT_ACCELERATION.search(_described(s)),
        lambda s: s.values[:, :3].T.astype(float, order="C"),
    ),
}


def assign(streams: Iterable[Stream]) -> dict[str, Stream]:
    """The first stream that can serve for each series."""
    found: dict[str, Stream] = {}
    for stream in streams:
        for name, source in SOURCES.items():
            if stream.kind == source.kind and source.fits(stream):
                found.setdefault(name, stream)
    return found


def hold_of(name: str, stream: Stream) -> float:
    return 1.25 / stream.rate if stream.rate else SOURCES[name].hold


def series_of(signals: dict[str, Signal], phase: float, first: int, count: int) -> dict[str, Array]:
    """Every series, for the seconds that end at `phase + first` and on. NaN for no value."""

    series = {name: np.full(count, np.nan) for name in SOURCES}
    for name, signal in signals.items():
        hold = hold_of(name, signal.stream)
        # One second more, for the change into the first.
        part = signal.between(phase + first - 3 - hold, phase + (first + count - 1))
        times = np.array(part.times, float)
        axes = np.array(
            [
                per_second(times, axis, phase, first - 1, count + 1, hold)
                for axis in SOURCES[name].values(part)
            ]
        )
        series[name] = np.linalg.norm(np.diff(axes), axis=0) if name == "motion" else axes[0, 1:]
    if "hr" not in signals:
        series["hr"] = 60_000 / series["rr"]
    return series
