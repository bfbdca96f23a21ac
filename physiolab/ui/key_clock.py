"""Tells when a key went down, which is earlier than its event arrives if the window was busy."""

import math

from PySide6.QtGui import QKeyEvent

from physiolab.core.clock import real_clock

_COARSEST_STAMP = 0.03
_DRIFT = 2e-4
_LONGEST_WAIT = 30.0


class KeyClock:
    """The desktop stamps keys on a clock of its own. The quickest key so far ties it to ours."""

    def __init__(self) -> None:
        self._least_delay, self._seen_at = math.inf, 0.0

    def waited(self, event: QKeyEvent) -> float:
        """Seconds since the key went down; 0 where its arrival is the better measure."""
        if not event.timestamp():
            return 0.0
        now = real_clock()
        delay = now - event.timestamp() / 1000
        least = min(delay, self._least_delay + _DRIFT * (now - self._seen_at))
        if delay - least > _LONGEST_WAIT:
            # The desktop's clock has wrapped around, or stood still during sleep.
            least = delay
        self._least_delay, self._seen_at = least, now
        return delay - least if delay - least > _COARSEST_STAMP else 0.0
