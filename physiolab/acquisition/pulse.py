"""Turns a live PPG stream into a stream of beat intervals."""

from dataclasses import replace
from typing import Self

import numpy as np

from physiolab.acquisition.device import Packet
from physiolab.signals import Kind, Signal, Stream
from physiolab.signals.beats import find_beats
from physiolab.signals.buffer import SignalBuffer
from physiolab.signals.gaps import gap_starts, rate_of

_LOOK_BACK = 10.0
_EVERY = 0.5
# Beats this near the window's end are still shaped by the filter's edge.
_SETTLED = 0.7
_INFRARED = ("PPG2", "infrared", "PPG_IR", "IR")


class PulseFollower:
    def __init__(self, ppg: Stream) -> None:
        self.stream = replace(
            ppg,
            name=f"{ppg.name} beats",
            kind=Kind.HEART,
            channels=("interval",),
            unit="seconds",
            rate=0.0,
            format="double64",
        )
        self._column = ppg.find_channel(_INFRARED) or 0
        self._buffer: SignalBuffer | None = None
        self._looked_at = self._last_beat = -np.inf

    @classmethod
    def of(cls, stream: Stream) -> Self | None:
        """An EmotiBit sends three colours of one pulse; infrared alone is followed."""
        spare = stream.name.upper().endswith(("_RED", "_GRN"))
        return cls(stream) if stream.kind == Kind.PPG and not spare else None

    def beats(self, chunk: Signal) -> list[Packet]:
        """Each interval is stamped with the beat that closes it."""
        if self._buffer is None:
            self._buffer = SignalBuffer(chunk, _LOOK_BACK)
        else:
            self._buffer.extend(chunk)
        now = float(chunk.times[-1])
        if now - self._looked_at < _EVERY:
            return []
        self._looked_at = now
        window = self._buffer.signal.between(now - _LOOK_BACK, now)
        # An interval across a gap would be too short by what was lost.
        whole = window.values[max(gap_starts(window), default=-1) + 1 :, self._column]
        if not (rate := rate_of(window)):
            return []
        seconds, intervals = find_beats(whole.astype(float), rate)
        times = now - (len(whole) - 1) / rate + seconds
        new = (times > self._last_beat + 0.25) & (times < now - _SETTLED)
        if not new.any():
            return []
        self._last_beat = times[new][-1]
        return [Packet(self.stream, times[new], intervals[new, None], now)]
