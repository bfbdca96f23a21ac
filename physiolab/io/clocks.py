"""Brings the streams of an XDF file onto one clock, or refuses where that would be a guess."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.io.lost_packets import without_overshoot
from physiolab.io.markers import sampled_markers
from physiolab.io.stamps import Step, is_unix, mend
from physiolab.signals import Array, Kind, Signal
from physiolab.signals.gaps import measured_rate

_NEAR = 60.0
_STRAY = 3600.0
# LabRecorder writes each stream's samples every half second.
_WIDEST_BRACKET = 0.7


def _nothing() -> Array:
    return np.empty(0, int)


@dataclass(frozen=True)
class Clocked:
    """A stream, and what the recorder noted of its clock."""

    signal: Signal
    """With the clock offsets applied. Its times may still step back."""
    stamps: Array
    """As the source gave them."""
    offset_times: Array = field(default_factory=_nothing)
    """When each offset was measured, on the LSL clock of the source's computer."""
    offsets: Array = field(default_factory=_nothing)
    chunk_ends: Array = field(default_factory=_nothing)
    """How many samples lie in the first 0, 1, 2... chunks."""
    chunks_before: Array = field(default_factory=_nothing)
    """How many chunks were written before each offset."""

    @property
    def on_lsl_clock(self) -> bool:
        """Whether its stamps are known to be on the clock that the offsets are for."""
        if not len(self.offset_times):
            return False
        first, last = self.offset_times.min() - _NEAR, self.offset_times.max() + _NEAR
        return bool(((first <= self.stamps) & (self.stamps <= last)).any())


def on_one_clock(
    path: Path, streams: Sequence[Clocked], apart: float = _NEAR
) -> tuple[list[Signal], list[str]]:
    """The signals, and notes. Those more than `apart` seconds apart are on different clocks."""
    notes: list[str] = []
    steps: list[Step] = []
    signals = [_in_seconds(path, stream, notes) for stream in streams]
    signals = [_mended(path, s, notes, steps) if _keeps_coming(s) else s for s in signals]
    signals = [s if _keeps_coming(s) else _sorted(path, s, notes, steps) for s in signals]
    if not signals:
        return [], []
    main = max(range(len(signals)), key=lambda number: len(signals[number]))
    if any(_distance(signal, signals[main]) > apart for signal in signals):
        for number, stream in enumerate(streams):
            if stream.on_lsl_clock:
                continue
            if (shift := _shift_by_order(stream, signals[number].times)) is not None:
                signals[number] = replace(signals[number], times=signals[number].times + shift)
                notes.append(
                    f"{stream.signal.stream.name} is not stamped on the recorder's clock. It is "
                    "aligned by when the recorder wrote its samples, to about half a second."
                )
    for stream, signal in zip(streams, signals, strict=True):
        vouched = stream.on_lsl_clock and streams[main].on_lsl_clock
        if _distance(signal, signals[main]) > (max(apart, 86_400) if vouched else apart):
            raise different_clocks(path, signals[main], signal)
    if apart == _NEAR:
        _refuse_stray_markers(path, streams, signals)
    markers = [_as_markers(s) if s.stream.kind == Kind.MARKERS else s for s in signals]
    return [signal for signal in markers if len(signal)], notes


def different_clocks(path: Path, one: Signal, other: Signal) -> PhysiolabError:
    return PhysiolabError(
        f"{path.name}: {_clock_of(one)}, but {_clock_of(other)}. The file does not say how the "
        "two clocks relate. Record both on one clock (muselsl has --lsltime), or leave one out, "
        f'as in --column "{other.stream.name}=none", and name the conditions with --segments.'
    )


def _clock_of(signal: Signal) -> str:
    first, last = signal.times[0], signal.times[-1]
    if is_unix(first):
        when = datetime.fromtimestamp(first, UTC)
        return f"{signal.stream.name} is on Unix time (from {when:%Y-%m-%d %H:%M:%S} UTC)"
    return f"{signal.stream.name} is on an LSL or device clock ({first:.0f} to {last:.0f} s)"


def _distance(one: Signal, other: Signal) -> float:
    return float(max(one.times[0] - other.times[-1], other.times[0] - one.times[-1]))


def _keeps_coming(signal: Signal) -> bool:
    if signal.stream.kind != Kind.MARKERS:
        return signal.stream.continuous
    return _is_sampled(signal)


def _is_sampled(markers: Signal) -> bool:
    """Whether it repeats its value in every sample. Some state a rate that they do not keep."""
    steps, rate = np.diff(markers.times), markers.stream.rate
    if len(steps) < 2:
        return False
    if rate >= 10:
        # Fast streams are stamped in bunches, so only their mean pace tells.
        running = steps[np.abs(steps) < 0.5]
        return len(running) > 0.9 * len(steps) and bool(abs(running.mean() * rate - 1) < 0.1)
    if rate:
        return bool(np.quantile(np.abs(steps * rate - 1), 0.8) < 0.05)
    # Nobody presses a button twenty times a second.
    return len(steps) > 100 and float(np.quantile(steps, 0.9)) < 0.05


def _in_seconds(path: Path, stream: Clocked, notes: list[str]) -> Signal:
    signal, stamps, name = stream.signal, stream.stamps, stream.signal.stream.name
    finite = stamps[np.isfinite(stamps)]
    if not len(finite):
        raise PhysiolabError(f'{path.name}: {name} has no stamps. Use --column "{name}=none".')
    if is_unix(float(np.median(finite)) / 1000):
        notes.append(f"{name} is stamped in Unix milliseconds, and is read so.")
        stamps = stamps / 1000
    elif _is_in_milliseconds(signal, finite):
        raise PhysiolabError(
            f"{path.name}: {name} states {signal.stream.rate:g} samples a second, but its stamps "
            "are a thousand times as far apart, so they look like milliseconds. Have its program "
            f'stamp in seconds, or leave it out with --column "{name}=none".'
        )
    elif stream.on_lsl_clock or not len(stream.offsets):
        return signal
    # The drift that pyxdf fits to the offsets must not be carried on to stamps years away.
    offset = np.median(stream.offsets) if len(stream.offsets) else 0.0
    return replace(signal, times=stamps + offset)


def _is_in_milliseconds(signal: Signal, stamps: Array) -> bool:
    if not signal.stream.rate or signal.stream.kind == Kind.MARKERS or len(stamps) < 20:
        return False
    rate = measured_rate(np.sort(stamps[:10_000]) / 1000)
    return 0.8 < rate / signal.stream.rate < 1.25


def _mended(path: Path, signal: Signal, notes: list[str], steps: list[Step]) -> Signal:
    stream, mended = signal.stream, mend(signal.times)
    if mended.backwards_from:
        raise PhysiolabError(
            f"{path.name}: the stamps of {stream.name} run backwards at sample "
            f'{mended.backwards_from + 1}. Leave it out with --column "{stream.name}=none".'
        )
    notes += mended.notes(stream.name, "sample", range(1, len(signal) + 1))
    steps += mended.steps
    times = mended.times
    # The name that muselsl gives its stream.
    if (stream.name, stream.kind, stream.rate) == ("Muse", Kind.EEG, 256):
        times, corrections = without_overshoot(times)
        notes += corrections
    return replace(signal, times=times)


def _sorted(path: Path, signal: Signal, notes: list[str], steps: list[Step]) -> Signal:
    """Markers may be stamped with an earlier moment, or share the step of another stream."""
    name, times = signal.stream.name, signal.times.copy()
    back = np.flatnonzero(np.diff(times) < -1.0) + 1
    if len(back) and len(back) == len({round(step.seconds) for step in steps}):
        for row, step in zip(back, steps, strict=False):
            times[row:] += step.shift
        notes.append(f"The clock of {name} steps back too, and its later part is moved alike.")
    elif len(back):
        notes.append(
            f"{name}: the stamps step back at sample {back[0] + 1}. Each marker keeps its own "
            "time, which changes their order. Check the segments."
        )
    order = np.argsort(times, kind="stable")
    return Signal(signal.stream, times[order], signal.values[order])


def _shift_by_order(stream: Clocked, times: Array) -> float | None:
    """What turns `times` into the recorder's, going by where the clock offsets lie in the file.

    A recorder writes an offset when it measures it: after the samples that had come by then, and
    before the next chunk's last one.
    """
    before, ends = stream.chunks_before[: len(stream.offsets)], stream.chunk_ends
    inside = (before > 0) & (before < len(ends) - 1)
    if inside.sum() < 3:
        return None
    measured = (stream.offset_times + stream.offsets)[: len(before)][inside]
    written, coming = (np.clip(ends[before[inside] + n], 1, len(times)) - 1 for n in (0, 1))
    most, least = measured - times[written], measured - times[coming]
    # The quartiles pass over a dropout, and over a recorder that was held up.
    low, high = np.quantile(least, 0.75), np.quantile(most, 0.25)
    scatter = np.quantile(most, 0.75) - high
    return float(low + high) / 2 if max(abs(high - low), scatter) <= _WIDEST_BRACKET else None


def _refuse_stray_markers(path: Path, streams: Sequence[Clocked], signals: list[Signal]) -> None:
    """A marker's wild stamp cannot be mended: nothing says when it happened."""
    spans = [s.times[[0, -1]] for s in signals if _keeps_coming(s)]
    if not spans:
        return
    spans += [s.offset_times + s.offsets for s in streams if s.on_lsl_clock]
    first, last = min(span.min() for span in spans), max(span.max() for span in spans)
    for signal in signals:
        inside = (first - _STRAY <= signal.times) & (signal.times <= last + _STRAY)
        if not inside.all():
            name, row = signal.stream.name, int(np.argmin(inside))
            raise PhysiolabError(
                f"{path.name}: '{signal.values[row, 0]}' in {name} is stamped "
                f"{signal.times[row]:.0f} s, but the recording runs from {first:.0f} to "
                f'{last:.0f} s. Leave that stream out with --column "{name}=none", and name the '
                "conditions with --segments."
            )


def _as_markers(signal: Signal) -> Signal:
    if not _is_sampled(signal):
        return replace(signal, stream=replace(signal.stream, rate=0.0))
    if (signal.values[1:] == signal.values[:-1]).all(axis=1).any():
        return sampled_markers(signal.stream.name, signal.times, signal.values)
    return signal
