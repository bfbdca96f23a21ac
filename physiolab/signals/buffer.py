"""The last few seconds of a live stream."""

import numpy as np

from physiolab.signals.stream import Signal


class SignalBuffer:
    """Keeps at least `seconds` of signal before the newest chunk, in memory that stays flat."""

    def __init__(self, first: Signal, seconds: float) -> None:
        self._stream = first.stream
        self._seconds = seconds
        self._times = np.empty(0)
        self._values = first.values[:0]
        self._count = 0
        self.extend(first)

    @property
    def signal(self) -> Signal:
        return Signal(self._stream, self._times[: self._count], self._values[: self._count])

    def extend(self, chunk: Signal, keep_from: float = np.inf) -> None:
        """Append `chunk`. Samples after `keep_from` are kept however old they are."""
        held = self.signal
        latest = held.times[-1] if len(held) else -np.inf
        if self._count + len(chunk) > len(self._times):
            # Fresh arrays, so that signals handed out earlier stay as they were.
            held = held.between(min(latest - self._seconds, keep_from), np.inf)
            self._count = len(held)
            room = 2 * self._count + len(chunk) + 256
            self._times = np.empty(room)
            self._values = np.empty((room, *held.values.shape[1:]), held.values.dtype)
            self._times[: self._count], self._values[: self._count] = held.times, held.values
        new = slice(self._count, self._count + len(chunk))
        self._times[new] = np.maximum(chunk.times, latest)
        self._values[new] = chunk.values
        self._count += len(chunk)
