"""Restamps a live muselsl stream by its count of samples, once it has lost a packet.

At each loss muselsl advances its index by two packets too many. Its stamps are then 94 ms late, and
drift early as it makes up for that. A true gap of three packets has the same stamps, so only the
packets' arrival tells the two apart.
"""

from collections import deque
from dataclasses import replace

import numpy as np

from physiolab.acquisition.device import Packet
from physiolab.signals import Array, Kind
from physiolab.signals.muse import LONGEST_LOSS, PACKET, PACKETS_TOO_MANY, RATE

_OVERSHOOT = PACKETS_TOO_MANY * PACKET
_LISTEN_SECONDS = 0.5
_DELAYS_KEPT = 64
_NEAR_SECONDS = 0.03


class PacketCounter:
    """Any other stream passes through unchanged."""

    def __init__(self) -> None:
        self._delays: deque[float] = deque(maxlen=_DELAYS_KEPT)
        self._held: list[Packet] = []
        self._last = np.nan
        """The stamp, as it was sent, of the last sample that has been passed on."""
        self._counted: float | None = None
        """That sample's stamp by the count, once the stream is known to be muselsl's."""

    def take(self, packet: Packet) -> list[Packet]:
        """The packets that are ready, in order. Those after a gap wait half a second."""
        if packet.stream.kind != Kind.EEG or packet.stream.rate != RATE:
            return [packet]
        if self._counted is not None:
            return [self._restamped(packet)]
        if self._held or (self._delays and _losses(self._steps(packet.stamps)).any()):
            self._held.append(packet)
            return self.settle(packet.arrival)
        return [self._passed(packet)]

    def settle(self, now: float) -> list[Packet]:
        if not self._held or now < self._held[0].arrival + _LISTEN_SECONDS:
            return []
        held, self._held = self._held, []
        losses = np.cumsum(_losses(self._steps(np.concatenate([p.stamps for p in held]))))
        lasts = np.cumsum([len(packet.stamps) for packet in held]) - 1
        delays = np.array([packet.arrival - packet.stamps[-1] for packet in held])
        # The quickest packets take as long as they did before, if their stamps are right.
        as_sent, mended = (
            abs(own.min() - min(self._delays))
            for own in (delays, delays + losses[lasts] * _OVERSHOOT / RATE)
        )
        if mended < _NEAR_SECONDS < as_sent:
            self._counted = self._last
            return [self._restamped(packet) for packet in held]
        self._delays.clear()
        return [self._passed(packet) for packet in held]

    def _steps(self, stamps: Array) -> Array:
        """From each sample's predecessor, in samples."""
        return np.round(np.diff(stamps, prepend=self._last) * RATE)

    def _passed(self, packet: Packet) -> Packet:
        self._last = float(packet.stamps[-1])
        self._delays.append(packet.arrival - self._last)
        return packet

    def _restamped(self, packet: Packet) -> Packet:
        steps = self._steps(packet.stamps)
        # Refitting moves a packet's stamps by a sample or so, and only whole packets get lost.
        steps = 1 + PACKET * np.round((steps - 1) / PACKET) - _OVERSHOOT * _losses(steps)
        stamps = self._counted + np.cumsum(steps) / RATE
        self._last, self._counted = float(packet.stamps[-1]), float(stamps[-1])
        # The headband's true rate is not quite the stated one, so arrivals must place the count.
        return replace(packet, stamps=stamps, offset=None)


def _losses(steps: Array) -> Array:
    return (steps > _OVERSHOOT + PACKET / 2) & (steps < LONGEST_LOSS * RATE)
