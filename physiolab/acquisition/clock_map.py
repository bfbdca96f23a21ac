"""Maps a device's own clock to ours, from when its packets arrive."""

from collections import deque
from dataclasses import replace

import numpy as np

from physiolab.acquisition.device import Packet
from physiolab.signals import Array

_STEP = 0.1
"""A packet that is this much earlier or later than expected suggests that its clock jumped."""
_SETTLE = 0.5
_SECONDS_FITTED = 30
_SECONDS_BEFORE_DRIFT = 8


class ClockMap:
    """Each second's quickest packet bounds the offset; a robust line through them follows drift.

    The transport's least delay cannot be seen from here, and stays in the result.
    """

    def __init__(self) -> None:
        self._quickest: deque[tuple[float, float]] = deque(maxlen=_SECONDS_FITTED)
        self._line: tuple[float, float, float] | None = None
        self._late: list[Packet] = []
        self._least_delay = self._improved_at = 0.0

    def place(self, packet: Packet) -> list[Packet]:
        """The packets whose offset is now known, in order. Late ones wait a moment."""
        if packet.offset is not None:
            return [*self.settle(np.inf), *_shifted(packet, packet.offset)]
        parts = _cut(packet, _is_jump(np.diff(mended(packet.stamps))))
        return [placed for part in parts for placed in self._place(part)]

    def settle(self, now: float) -> list[Packet]:
        """A backlog catches up. Packets that stay late mean that the clock stopped or fell back."""
        if not self._late or now - self._improved_at < _SETTLE:
            return []
        self._restart(self._improved_at, self._least_delay)
        return self._release()

    def _place(self, packet: Packet) -> list[Packet]:
        now, delay = packet.arrival, packet.arrival - float(packet.stamps[-1])
        surprise = delay - self._offset(now) if self._line else -np.inf
        placed = []
        if self._late and packet.stamps[0] - self._late[-1].stamps[-1] < -_STEP:
            # What was waiting is a backlog from before the clock fell back.
            placed = self._release()
        if surprise > _STEP:
            if not self._late or delay < self._least_delay - _STEP / 2:
                self._improved_at, self._least_delay = now, delay
            self._least_delay = min(self._least_delay, delay)
            self._late.append(packet)
            return placed + self.settle(now)
        placed += self._release()
        if surprise < -_STEP:
            self._restart(now, delay)
        else:
            self._observe(now, delay)
        return placed + _shifted(packet, self._offset(now))

    def _release(self) -> list[Packet]:
        late, self._late = self._late, []
        return [part for packet in late for part in _shifted(packet, self._offset(packet.arrival))]

    def _offset(self, now: float) -> float:
        assert self._line
        time, offset, drift = self._line
        return offset + drift * (now - time)

    def _restart(self, now: float, delay: float) -> None:
        self._quickest.clear()
        self._observe(now, delay)

    def _observe(self, now: float, delay: float) -> None:
        quickest = self._quickest
        if quickest and int(quickest[-1][0]) == int(now):
            quickest[-1] = min(quickest[-1], (now, delay), key=lambda point: point[1])
        else:
            if len(quickest) >= _SECONDS_BEFORE_DRIFT:
                self._fit(now)
            quickest.append((now, delay))
        if len(quickest) <= _SECONDS_BEFORE_DRIFT:
            self._line = (now, min(point[1] for point in quickest), 0.0)

    def _fit(self, now: float) -> None:
        """Theil–Sen: the median of the slopes between all pairs of points."""
        times, delays = np.array(self._quickest).T
        first, second = np.triu_indices(len(times), 2)
        drift = float(np.median((delays[second] - delays[first]) / (times[second] - times[first])))
        self._line = (now, float(np.median(delays + drift * (now - times))), drift)


def mended(stamps: Array) -> Array:
    """The stamps, with each lone wild one put between its neighbours."""
    jumps = _is_jump(np.diff(stamps))
    if not jumps.any():
        return stamps
    before, after, result = stamps[:-2], stamps[2:], stamps.copy()
    wild = jumps[:-1] & jumps[1:] & ~_is_jump(after - before)
    result[1:-1][wild] = (before + after)[wild] / 2
    return result


def _is_jump(steps: Array) -> Array:
    return (steps < -_STEP) | (steps > 1.0)


def _cut(packet: Packet, between: Array) -> list[Packet]:
    cuts = [0, *(np.flatnonzero(between) + 1), len(packet.stamps)]
    return [
        replace(packet, stamps=packet.stamps[part], values=packet.values[part])
        for part in map(slice, cuts, cuts[1:], strict=False)
    ]


def _shifted(packet: Packet, offset: float) -> list[Packet]:
    """Stamps are stored as they were sent, so a wild one gets an offset of its own."""
    errors = packet.stamps - mended(packet.stamps)
    if not errors.any():
        return [replace(packet, offset=offset)]
    changes = errors[1:] != errors[:-1]
    return [
        replace(part, offset=offset - float(error))
        for part, error in zip(_cut(packet, changes), errors[np.r_[True, changes]], strict=True)
    ]
