"""A session cut into runs: the stretches in which it was recorded without a break."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from physiolab.signals import Signal
from physiolab.store.events import Start
from physiolab.store.session import Session

_LONGEST_SILENCE = 600.0
"""Where no sensor sends for longer, as when the computer slept, a new run begins too."""
_LEAD = 1.0
"""A resumed run's first samples can be just before its start event. A break is 2 s at least."""


@dataclass(frozen=True)
class Run:
    start: float
    end: float
    """In session time. Together the runs cover all time, so that each event is in one."""
    origin: float
    """When its recording began."""
    signals: list[Signal]

    @property
    def last_sample(self) -> float:
        return max((float(s.times[-1]) for s in self.signals if len(s)), default=self.end)

    def holds(self, time: float) -> bool:
        return self.start < time <= self.end


def find_runs(session: Session, signals: Sequence[Signal]) -> list[Run]:
    resumed = [e.t for e in session.events if isinstance(e, Start) and e.resumed]
    origins = {-math.inf: 0.0} | {time - _LEAD: time for time in resumed}
    for last, first in _silences(signals):
        if not any(last < time <= first + _LEAD for time in resumed):
            origins[(last + first) / 2] = first
    return [
        Run(start, end, origins[start], [signal.between(start, end) for signal in signals])
        for start, end in pairwise([*sorted(origins), math.inf])
    ]


def _silences(signals: Sequence[Signal]) -> list[tuple[float, float]]:
    """The last sample before each long silence of all signals, and the first after it."""
    stretches: list[tuple[float, float]] = []
    for times in (signal.times for signal in signals if len(signal)):
        breaks = np.flatnonzero(np.diff(times) > _LONGEST_SILENCE)
        stretches += zip(times[np.r_[0, breaks + 1]], times[np.r_[breaks, -1]], strict=True)
    silences, heard = [], -math.inf
    for first, last in sorted(stretches):
        if _LONGEST_SILENCE < first - heard < math.inf:
            silences.append((float(heard), float(first)))
        heard = max(heard, last)
    return silences
