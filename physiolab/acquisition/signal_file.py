"""The file that a recording goes into."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from physiolab.acquisition.device import Packet
from physiolab.signals import Array, Stream
from physiolab.store.xdf import XdfWriter

WRITE_SECONDS = 0.1
SYNC_SECONDS = 0.9
_OFFSET_SECONDS = 5.0
_OFFSET_TOLERANCE = 2e-4


@dataclass
class _Waiting:
    offset: float = np.inf
    offset_time: float = 0.0
    stamps: list[Array] = field(default_factory=list)
    values: list[Array] = field(default_factory=list)


class SignalFile:
    """Keeps the device's own stamps, with the offsets that turn them into session time."""

    def __init__(self, path: Path, origin: float, begins: float) -> None:
        self._origin, self._begins = origin, begins
        self._writer = XdfWriter(path)
        self._waiting: dict[Stream, _Waiting] = {}
        self._written_at = begins
        self._closing = threading.Event()
        self._sync_error: OSError | None = None
        # In a thread, because a slow disk must not hold back the next write.
        self._syncer = threading.Thread(target=self._keep_syncing, name="sync", daemon=True)
        self._syncer.start()

    def declare(self, stream: Stream) -> None:
        self._writer.declare(stream)

    def add(self, packet: Packet) -> None:
        assert packet.offset is not None
        waiting = self._waiting.get(packet.stream)
        first = 0
        if waiting is None:
            # Nothing from before consent is kept.
            consented = packet.stamps + packet.offset >= self._begins
            if not consented.any():
                return
            first, waiting = (
                int(consented.argmax()),
                self._waiting.setdefault(packet.stream, _Waiting()),
            )
        offset = packet.offset - self._origin
        moved = abs(offset - waiting.offset) > _OFFSET_TOLERANCE
        if moved or packet.arrival - waiting.offset_time > _OFFSET_SECONDS:
            self._write(packet.stream, waiting)
            self._writer.write_offset(packet.stream, float(packet.stamps[first]), offset)
            waiting.offset, waiting.offset_time = offset, packet.arrival
        waiting.stamps.append(packet.stamps[first:])
        waiting.values.append(packet.values[first:])

    def step(self, now: float) -> None:
        if self._sync_error:
            raise self._sync_error
        if now - self._written_at >= WRITE_SECONDS:
            self._written_at = now
            self._write_all()

    def close(self) -> None:
        self._closing.set()
        self._syncer.join()
        try:
            self._write_all()
        finally:
            self._writer.close()

    def _write_all(self) -> None:
        for stream, waiting in self._waiting.items():
            self._write(stream, waiting)

    def _write(self, stream: Stream, waiting: _Waiting) -> None:
        if waiting.stamps:
            stamps, values = np.concatenate(waiting.stamps), np.concatenate(waiting.values)
            waiting.stamps, waiting.values = [], []
            self._writer.write_samples(stream, stamps, values)

    def _keep_syncing(self) -> None:
        try:
            while not self._closing.wait(SYNC_SECONDS):
                self._writer.file.sync()
        except OSError as error:
            self._sync_error = error
