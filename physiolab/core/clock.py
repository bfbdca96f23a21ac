"""The one clock that every process shares."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

Clock = Callable[[], float]

# `monotonic` ticks at 15.6 ms on older Windows Pythons.
real_clock: Clock = time.perf_counter


@dataclass(frozen=True)
class FastClock:
    """Runs `speed` times as fast as the real clock. Copies in other processes agree."""

    speed: float
    anchor: float = field(default_factory=real_clock)

    def __call__(self) -> float:
        return self.anchor + (real_clock() - self.anchor) * self.speed


def speed_of(clock: Clock) -> float:
    """Its seconds in a real one. People and computers do not hurry for a fast rehearsal."""
    return clock.speed if isinstance(clock, FastClock) else 1.0


@dataclass
class ManualClock:
    """Stands still until it is moved, so that a whole session can run without waiting."""

    now: float = 0.0

    def __call__(self) -> float:
        return self.now
