"""A recording, played as though it were a live device."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from physiolab.acquisition.device import Device, Packet, Surroundings
from physiolab.acquisition.spec import DeviceSpec
from physiolab.errors import DeviceError
from physiolab.signals import Signal
from physiolab.store.session import HEADER, Session
lazy from physiolab.io.readers import read_recording


class Playback:
    """Hands out a recording's samples as its time goes by, gaps included."""

    def __init__(self, signals: Sequence[Signal]) -> None:
        self._signals = [
            replace(s, stream=replace(s.stream, replayed=True)) for s in signals if len(s)
        ]
        if not self._signals:
            raise DeviceError("That recording holds no samples to replay.")
        self.start = min(float(s.times[0]) for s in self._signals)
        self.end = max(float(s.times[-1]) for s in self._signals)
        self.position = self.start - 1e-6

    def advance(self, to: float) -> list[Signal]:
        chunks = [signal.between(self.position, to) for signal in self._signals]
        self.position = max(self.position, to)
        return [chunk for chunk in chunks if len(chunk)]


def read_signals(path: Path) -> list[Signal]:
    """A session's folder, or any file that can be imported."""
    if (path / HEADER).exists():
        return Session(path).signals

    return list(read_recording(path)[1].signals)


class Replay(Device):
    """`replay:PATH`. It starts over at the end, and makes a session a rehearsal."""

    def __init__(self, spec: DeviceSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        self.title = f"Replay of {Path(spec.address).name}"

    def open(self) -> None:
        self._signals = read_signals(Path(self.spec.address))
        self._playback = Playback(self._signals)
        self._offset = self.clock() - self._playback.start

    def read(self) -> list[Packet]:
        time.sleep(0.01)
        now, playback = self.clock(), self._playback
        chunks = playback.advance(now - self._offset)
        packets = [Packet(c.stream, c.times + self._offset, c.values, now) for c in chunks]
        if playback.position >= playback.end:
            period = 1 / (max(signal.stream.rate for signal in self._signals) or 1.0)
            self._offset += playback.end - playback.start + period
            self._playback = Playback(self._signals)
        return packets
