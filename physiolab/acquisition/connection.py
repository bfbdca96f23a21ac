"""Keeps one device connected, out of the way of the others."""

import queue
import threading
from dataclasses import dataclass

from physiolab.acquisition.device import Device, Packet
from physiolab.core.explaining import explain

_RETRY_SECONDS = 0.5


@dataclass(frozen=True)
class Opened:
    """What follows may be on a new clock."""


class Connection:
    """A device that blocks gets a thread, so a call that never returns stops nothing else."""

    def __init__(self, device: Device) -> None:
        self.device = device
        self.problem = ""
        """Why the device is not sending, if it has said."""
        self._arrived: queue.SimpleQueue[Packet | Opened] = queue.SimpleQueue()
        self._closing = threading.Event()
        self._open = False
        if device.BLOCKS:
            threading.Thread(target=self._keep_reading, name=device.title, daemon=True).start()

    def take(self) -> list[Packet | Opened]:
        if not self.device.BLOCKS:
            self._read_once()
        return [self._arrived.get() for _ in range(self._arrived.qsize())]

    def close(self) -> None:
        self._closing.set()

    def _keep_reading(self) -> None:
        while not self._closing.is_set():
            if not self._read_once():
                self._closing.wait(_RETRY_SECONDS)
        self.device.close()

    def _read_once(self) -> bool:
        try:
            if not self._open:
                self.device.open()
                self._open = True
                self._arrived.put(Opened())
            for packet in self.device.read():
                self._arrived.put(packet)
                self.problem = ""
        except Exception as error:
            # Whatever a driver raises, the operator is told and the other devices carry on.
            self.problem, self._open = explain(error), False
            self.device.close()
        return self._open
