"""When a live estimate names a state, and when it says that it can't tell."""

import math
from collections import deque

import numpy as np

from physiolab.signals import Array
lazy from physiolab.learning.calibration import calibrated

CANT_TELL = "can't tell"
# Scored windows lie well inside their segments, so a probability that is calibrated on them
# overstates what it is worth at any moment. Each of these is right about three times in four.
_ENOUGH_ON_WINDOWS, _ENOUGH_ON_MOMENTS = 0.8, 0.695
_LEEWAY = 0.03
"""How far the evidence may then fall before the state is dropped."""
_STEADY_SECONDS, _HOLD_SECONDS = 1.0, 3.0


def evidence_of(probabilities: Array, sharpness: float, prior: Array) -> Array:
    """As if all classes were equally common, since being common is no evidence of a state."""
    weighed = calibrated(probabilities, sharpness) / np.maximum(prior, 1e-9)
    return weighed / weighed.sum(axis=-1, keepdims=True)


class StateRule:
    """Follows one recording's estimates in time. It sees nothing but them."""

    def __init__(self, calibrated_on_moments: bool) -> None:
        self._enough = _ENOUGH_ON_MOMENTS if calibrated_on_moments else _ENOUGH_ON_WINDOWS
        self._recent: deque[tuple[float, Array]] = deque()
        self._state: int | None = None
        self._changed_at = -math.inf

    def interrupt(self, time: float) -> None:
        """There is no estimate at this time."""
        self._recent.clear()
        self._change(None, time)

    def state(self, time: float, probabilities: Array, evidence: Array) -> int | None:
        """The number of the class to show, which is always the likeliest; or None."""
        self._recent.append((time, evidence))
        while self._recent[0][0] <= time - _STEADY_SECONDS:
            self._recent.popleft()
        likeliest, held = int(probabilities.argmax()), time - self._changed_at >= _HOLD_SECONDS
        if self._state is None:
            if held and all(recent[likeliest] >= self._enough for _, recent in self._recent):
                self._change(likeliest, time)
        elif self._state != likeliest or (held and evidence[likeliest] < self._enough - _LEEWAY):
            self._change(None, time)
        return self._state

    def _change(self, state: int | None, time: float) -> None:
        if state != self._state:
            self._state, self._changed_at = state, time
