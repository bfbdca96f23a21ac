"""Reads every device, puts its samples on our clock, and appends them to the session."""

import contextlib
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from physiolab.acquisition.clock_map import ClockMap
from physiolab.acquisition.connection import Connection, Opened
from physiolab.acquisition.device import Device, Packet
from physiolab.acquisition.outlets import MarkerOutlet, StateOutlet
from physiolab.acquisition.packet_counter import PacketCounter
from physiolab.acquisition.pulse import PulseFollower
from physiolab.acquisition.signal_file import SignalFile
from physiolab.acquisition.spec import DeviceSpec
from physiolab.acquisition.status import DeviceStatus, StreamStatus
from physiolab.core.clock import Clock, speed_of
from physiolab.core.explaining import explain
from physiolab.signals import Signal, Stream

TAIL_SECONDS = 0.4
"""Recorded after the session's end."""
_PATIENCE = 3.0
"""How long a slow disk may take to begin a session, and a sensor to deliver its last samples."""


@dataclass(frozen=True)
class Saved:
    """A signal file has been closed. With a `fault`, before its time."""

    fault: str = ""


@dataclass
class _Feed:
    stream: Stream
    """As stored: renamed, if another device has a stream just like it."""
    last_arrival: float
    foreign_clock: bool
    pulse: PulseFollower | None
    counter: PacketCounter = field(default_factory=PacketCounter)
    clock_map: ClockMap = field(default_factory=ClockMap)
    lag: float = 0.0
    newest: float = -np.inf

    def place(self, packet: Packet) -> list[Packet]:
        """The packets whose time on our clock is now known."""
        return self._on_map(self.counter.take(packet))

    def settle(self, now: float) -> list[Packet]:
        """Those that have waited long enough."""
        return self._on_map(self.counter.settle(now)) + self.clock_map.settle(now)

    def _on_map(self, packets: list[Packet]) -> list[Packet]:
        return [placed for packet in packets for placed in self.clock_map.place(packet)]


class Recorder:
    def __init__(self, clock: Clock) -> None:
        self._clock, self._patience = clock, _PATIENCE * speed_of(clock)
        self._connections: dict[DeviceSpec, Connection] = {}
        self._feeds: dict[DeviceSpec, dict[Stream, _Feed]] = {}
        self._file: SignalFile | None = None
        self._unsaved: deque[Packet] = deque()
        self._ended = np.inf
        self.state_outlet: StateOutlet | None = None
        self.outlet: MarkerOutlet | None = None
        self.saved: list[Saved] = []
        """For the owner to take."""

    def connect(self, device: Device) -> None:
        if device.spec not in self._connections:
            self._connections[device.spec] = Connection(device)
            self._feeds[device.spec] = {}

    def disconnect(self, spec: DeviceSpec) -> None:
        if connection := self._connections.pop(spec, None):
            connection.close()
            del self._feeds[spec]

    def begin(self, path: Path, origin: float, time: float) -> None:
        """Save from `time` on. `origin` is what our clock read at session time 0."""
        self._finish()
        with self._guarding_disk():
            self._file, self._ended = SignalFile(path, origin, time), np.inf
            for status in self.statuses():
                for item in status.streams:
                    self._file.declare(item.stream)
            while self._unsaved:
                self._file.add(self._unsaved.popleft())

    def end(self, time: float) -> None:
        self._ended = min(self._ended, time)

    def mark(self, time: float, text: str) -> None:
        if self.outlet:
            self.outlet.publish(time, text)

    def cue(self, condition: str | None) -> None:
        for connection in self._connections.values():
            connection.device.cue(condition)

    def step(self) -> list[Signal]:
        """Take what has arrived and save it. Returns it on our clock, for display."""
        now = self._clock()
        last = self._file is not None and self._has_all(now)
        deadline = np.inf if last else now
        packets = [p for spec in self._connections for p in self._take(spec, now, deadline)]
        if file := self._file:
            with self._guarding_disk():
                for packet in packets:
                    file.add(packet)
                file.step(now)
            if last:
                self._finish()
        else:
            self._unsaved += packets
            while self._unsaved and self._unsaved[0].arrival < now - self._patience:
                self._unsaved.popleft()
        parts: dict[Stream, list[Signal]] = {}
        for packet in packets:
            parts.setdefault(packet.stream, []).append(_on_our_clock(packet))
        return [Signal.join(signals) for signals in parts.values()]

    def statuses(self) -> list[DeviceStatus]:
        now, statuses = self._clock(), []
        for spec, connection in self._connections.items():
            streams = []
            for feed in self._feeds[spec].values():
                # Simulated samples are computed here: they can be late, but never fail to come.
                silent_for = 0.0 if spec.driver == "simulated" else now - feed.last_arrival
                streams.append(StreamStatus(feed.stream, silent_for, feed.foreign_clock, feed.lag))
                if feed.pulse:
                    streams.append(StreamStatus(feed.pulse.stream, 0.0, False, derived=True))
            title = connection.device.title
            statuses.append(DeviceStatus(spec, title, tuple(streams), connection.problem))
        return statuses

    def close(self) -> None:
        self._ended = -np.inf
        self.step()
        for spec in list(self._connections):
            self.disconnect(spec)

    def _has_all(self, now: float) -> bool:
        """Whether the session has ended, and no sensor still owes samples of it."""
        feeds = (feed for feeds in self._feeds.values() for feed in feeds.values())
        owed = any(feed.stream.continuous and feed.newest < self._ended for feed in feeds)
        return now >= self._ended + (self._patience if owed else TAIL_SECONDS)

    def _take(self, spec: DeviceSpec, now: float, deadline: float) -> list[Packet]:
        feeds = self._feeds[spec]
        placed: list[tuple[_Feed, list[Packet]]] = []
        for item in self._connections[spec].take():
            if isinstance(item, Opened):
                for feed in feeds.values():
                    placed.append((feed, feed.settle(np.inf)))
                    feed.counter, feed.clock_map = PacketCounter(), ClockMap()
                continue
            if item.stream not in feeds:
                stream = self._unique(item.stream)
                feeds[item.stream] = _Feed(stream, now, False, PulseFollower.of(stream))
            feed = feeds[item.stream]
            if len(item.stamps):
                feed.last_arrival, feed.foreign_clock = item.arrival, item.offset is None
                placed.append((feed, feed.place(replace(item, stream=feed.stream))))
        placed += [(feed, feed.settle(deadline)) for feed in feeds.values()]
        packets = []
        for feed, ready in placed:
            for packet in ready:
                feed.newest = float(packet.stamps[-1] + packet.offset)
                feed.lag = packet.arrival - feed.newest
                packets += [
                    packet,
                    *(feed.pulse.beats(_on_our_clock(packet)) if feed.pulse else ()),
                ]
        return packets

    def _unique(self, stream: Stream) -> Stream:
        taken = {feed.stream for feeds in self._feeds.values() for feed in feeds.values()}
        names = (stream.name, *(f"{stream.name} {n + 2}" for n in range(len(taken))))
        return next(s for name in names if (s := replace(stream, name=name)) not in taken)

    def _finish(self) -> None:
        if file := self._file:
            with self._guarding_disk():
                file.close()
                self._file = None
                self.saved.append(Saved())

    @contextlib.contextmanager
    def _guarding_disk(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            file, self._file = self._file, None
            self.saved.append(Saved(f"Signals cannot be saved: {explain(error)}"))
            if file:
                # The first fault is the one to report.
                with contextlib.suppress(OSError, ValueError):
                    file.close()


def _on_our_clock(packet: Packet) -> Signal:
    return Signal(
        packet.stream, np.maximum.accumulate(packet.stamps + packet.offset), packet.values
    )
