"""A strap or band with Bluetooth's standard Heart Rate service."""

import asyncio
import contextlib
import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import bleak

from physiolab.acquisition.device import Device, Found, Packet, Surroundings
from physiolab.acquisition.spec import DeviceSpec
from physiolab.errors import DeviceError
from physiolab.signals import Kind, Stream

SERVICE = "0000180d-0000-1000-8000-00805f9b34fb"
MEASUREMENT = "00002a37-0000-1000-8000-00805f9b34fb"
RATE = Stream("Heart rate", Kind.HEART, ("rate",), "bpm")
BEATS = Stream("Beat intervals", Kind.HEART, ("interval",), "seconds", format="double64")
_WIDE_RATE, _TOUCHING, _SENSES_TOUCH, _HAS_ENERGY, _HAS_INTERVALS = 1, 2, 4, 8, 16


@dataclass(frozen=True)
class Measurement:
    rate: int
    touching: bool
    intervals: tuple[float, ...]
    """In seconds, oldest first."""


def parse_measurement(data: bytes) -> Measurement | None:
    """None for a notification that is cut short."""
    flags = data[0] if data else 0
    rate_end = 3 if flags & _WIDE_RATE else 2
    tail_start = rate_end + (2 if flags & _HAS_ENERGY else 0)
    tail = data[tail_start:] if flags & _HAS_INTERVALS else b""
    if len(data) < tail_start or len(tail) % 2:
        return None
    return Measurement(
        rate=int.from_bytes(data[1:rate_end], "little"),
        touching=bool(flags & _TOUCHING or not flags & _SENSES_TOUCH),
        intervals=tuple(ticks / 1024 for (ticks,) in struct.iter_unpack("<H", tail) if ticks),
    )


class HeartStrap(Device):
    """`strap:ADDRESS`."""

    def __init__(self, spec: DeviceSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        if not spec.address:
            raise DeviceError("Give the strap's Bluetooth address; the Devices tab finds it.")
        self.title = "Heart-rate strap"
        self._loop: asyncio.AbstractEventLoop | None = None
        self._client: Any = None
        self._packets: list[Packet] = []
        self._last_beat = -np.inf

    @classmethod
    def discover(cls, surroundings: Surroundings) -> list[Found]:

        try:
            straps = asyncio.run(bleak.BleakScanner.discover(5.0, service_uuids=[SERVICE]))
        except (bleak.exc.BleakError, OSError) as error:
            raise DeviceError(f"Bluetooth is not available ({error}). Turn it on.") from None
        return [
            Found(
                s.name or "Heart-rate strap",
                f"heart · {s.address}",
                (DeviceSpec("strap", s.address),),
            )
            for s in straps
        ]

    def open(self) -> None:

        async def connect() -> None:
            self._client = bleak.BleakClient(self.spec.address)
            await self._client.connect()
            await self._client.start_notify(MEASUREMENT, self._notified)

        self._loop = asyncio.new_event_loop()
        try:
            self._loop.run_until_complete(connect())
        except (bleak.exc.BleakError, OSError) as error:
            raise DeviceError(
                f"The heart-rate strap does not answer ({error or 'timed out'}). Turn Bluetooth "
                "on, wet the strap, put it on, and disconnect it from any phone."
            ) from None

    def read(self) -> list[Packet]:
        assert self._loop
        self._loop.run_until_complete(asyncio.sleep(0.02))
        packets, self._packets = self._packets, []
        if not packets and not self._client.is_connected:
            raise DeviceError("It has disconnected. Bring it nearer, and check its battery.")
        return packets

    def close(self) -> None:

        loop, self._loop = self._loop, None
        if loop:
            with (
                contextlib.closing(loop),
                contextlib.suppress(bleak.exc.BleakError, OSError, EOFError),
            ):
                if self._client and self._client.is_connected:
                    loop.run_until_complete(self._client.disconnect())

    def _notified(self, _: object, data: bytearray) -> None:
        now, measurement = self.clock(), parse_measurement(bytes(data))
        # Off the skin a strap repeats its last rate or sends 0; silence raises the alarm instead.
        if not measurement or not measurement.touching or not measurement.rate:
            return
        self._packets.append(
            Packet(RATE, np.array([now]), np.array([[measurement.rate]], np.float32), now)
        )
        if measurement.intervals:
            intervals = np.array(measurement.intervals)
            # Beats follow one another; only after a loss are they counted back from the arrival.
            latest = self._last_beat + intervals.sum()
            self._last_beat = latest if now - 1.5 < latest <= now else now
            stamps = self._last_beat - intervals.sum() + np.cumsum(intervals)
            self._packets.append(Packet(BEATS, stamps, intervals[:, None], now))
