"""A session's signals, prepared so that any stretch of them is quick to draw."""

from dataclasses import dataclass, replace

import numpy as np

from physiolab.measures.quality import contact
from physiolab.signals import Array, Kind, Signal
from physiolab.signals.gaps import Gap, rate_of
from physiolab.signals.units import microsiemens, microvolts_per_unit
from physiolab.store.session import Session
from physiolab.store.summary import session_gaps

_BLOCK, _MOST_SAMPLES = 32, 40_000
_REACH_MICROVOLTS = 150.0
_JUDGED_SECONDS = 4.0
_MOST_LANES = 12


@dataclass(frozen=True)
class ChannelRow:
    """One stream, with a strip for each channel."""

    source: Signal
    unit: str
    levels: list[Signal]
    """The signal, and then ever fewer points that still hold each block's extremes."""
    gaps: list[Gap]
    reach: float | None
    """A fixed scale, or None for one that fits what is shown."""

    def between(self, start: float, end: float) -> Signal:
        for level in self.levels:
            first, last = np.searchsorted(level.times, (start, end))
            if last - first <= _MOST_SAMPLES:
                break
        rows = slice(max(0, first - 1), last + 1)
        return Signal(level.stream, level.times[rows], level.values[rows])


def channel_rows(session: Session) -> list[ChannelRow]:
    order, rows = list(Kind), list[ChannelRow]()
    numeric = (s for s in session.signals if s.stream.format != "string" and len(s) > 1)
    for signal in sorted(numeric, key=lambda s: order.index(s.stream.kind))[:_MOST_LANES]:
        stream, shown, unit, reach = signal.stream, signal, signal.stream.unit, None
        if stream.kind == Kind.OTHER and len(stream.channels) > 4 and rows:
            continue
        if stream.kind == Kind.GSR:
            shown, unit = replace(signal, values=microsiemens(signal)[:, None]), "µS"
        elif stream.kind == Kind.EEG:
            reach, unit = (
                _REACH_MICROVOLTS / microvolts_per_unit(stream),
                f"±{_REACH_MICROVOLTS:.0f} µV",
            )
        levels = [shown]
        while len(levels[-1]) > _MOST_SAMPLES:
            levels.append(_coarser(levels[-1]))
        rows.append(ChannelRow(signal, unit, levels, session_gaps(session, signal), reach))
    return rows


def _coarser(signal: Signal) -> Signal:
    count = len(signal) // _BLOCK
    blocks = signal.values[: count * _BLOCK].reshape(count, _BLOCK, -1)
    extremes = np.repeat(blocks[:, :1], 2, axis=1).astype(np.float32)
    for step in range(1, _BLOCK):
        np.fmin(extremes[:, 0], blocks[:, step], out=extremes[:, 0])
        np.fmax(extremes[:, 1], blocks[:, step], out=extremes[:, 1])
    stream = replace(signal.stream, rate=rate_of(signal) * 2 / _BLOCK)
    return Signal(
        stream, signal.times[: count * _BLOCK : _BLOCK // 2], extremes.reshape(2 * count, -1)
    )


def poor_stretches(signal: Signal) -> list[tuple[int, float, float, str]]:
    """Channel, start, end and verdict, wherever the contact is not usable."""
    found: list[tuple[int, float, float, str]] = []
    if signal.stream.kind not in (Kind.EEG, Kind.GSR):
        return found
    latest: dict[int, int] = {}
    starts: Array = np.arange(signal.times[0], signal.times[-1], _JUDGED_SECONDS)
    for start in starts.tolist():
        end = start + _JUDGED_SECONDS
        for channel, verdict in enumerate(contact(signal.between(start, end)).values()):
            if verdict.usable:
                continue
            before = found[latest[channel]] if channel in latest else None
            if before and before[3] == verdict and start - before[2] < 1e-6:
                found[latest[channel]] = (channel, before[1], end, verdict)
            else:
                latest[channel] = len(found)
                found.append((channel, start, end, verdict))
    return found
