"""Where samples are missing, and how fast the rest came."""

from dataclasses import dataclass

import numpy as np

from physiolab.signals.stream import Array, Kind, Signal

_CATCH_UP_SECONDS = 0.5
_SHORTEST_GAP = 0.03
# Without a stated rate, stamps are times of arrival, which a busy computer delays.
_SHORTEST_GAP_BY_ARRIVAL = 0.25
_SLOWEST_HEARTBEAT = 3.0


@dataclass(frozen=True)
class Gap:
    start: float
    end: float

    @property
    def seconds(self) -> float:
        return self.end - self.start


def measured_rate(times: Array) -> float:
    """Samples a second, leaving out pauses. 0 where there are too few samples to tell."""
    steps = np.diff(times)
    if not steps.any():
        return 0.0
    running = steps[steps <= max(0.5, 3 * float(np.median(steps[steps > 0])))]
    return len(running) / float(running.sum())


def rate_of(signal: Signal) -> float:
    return signal.stream.rate or measured_rate(signal.times)


def gap_starts(signal: Signal) -> Array:
    """The index of each sample that is the last before a gap.

    A long step between stamps is not enough: many devices stamp a whole packet at once, or late.
    Samples are lost only if the stamps stay behind the count of samples afterwards.
    """
    times, stream, rate = signal.times, signal.stream, rate_of(signal)
    if not rate or not stream.continuous:
        return np.empty(0, int)
    shortest = max(_SHORTEST_GAP if stream.rate else _SHORTEST_GAP_BY_ARRIVAL, 1.5 / rate)
    if stream.kind == Kind.HEART and not stream.rate:
        return np.flatnonzero(np.diff(times) > _SLOWEST_HEARTBEAT)
    suspects = np.flatnonzero(np.diff(times) > shortest + 1 / rate)
    reach = max(1, round(_CATCH_UP_SECONDS * rate))
    lasting = np.empty(len(suspects))
    # In batches, because bunched stamps make every packet a suspect.
    for first in range(0, len(suspects), 1024):
        at = suspects[first : first + 1024, None]
        after = np.minimum(at + np.arange(1, reach + 1), len(times) - 1)
        lasting[first : first + 1024] = (times[after] - times[at] - (after - at) / rate).min(axis=1)
    # Near the end there is no afterwards, so only a step too long for jitter counts.
    needed = np.where(suspects + reach < len(times), shortest, max(shortest, 0.25))
    return suspects[lasting > needed]


def find_gaps(signal: Signal, span: tuple[float, float] | None = None) -> list[Gap]:
    """The gaps in a signal, and at either end of the `span` that it should have covered."""
    times = signal.times
    gaps = [Gap(float(times[i]), float(times[i + 1])) for i in gap_starts(signal)]
    if span is None or not signal.stream.continuous:
        return gaps
    if not len(times):
        return [Gap(*span)]
    slack = max(1.5, 3 / (rate_of(signal) or 1.0))
    head, tail = Gap(span[0], float(times[0])), Gap(float(times[-1]), span[1])
    if head.seconds > slack:
        gaps.insert(0, head)
    if tail.seconds > slack:
        gaps.append(tail)
    return gaps
