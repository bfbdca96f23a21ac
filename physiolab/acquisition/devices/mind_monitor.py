"""A Muse through the Mind Monitor phone app, which sends OSC over UDP."""

import socket

import numpy as np
from pythonosc.osc_packet import OscPacket, ParseError

from physiolab.acquisition.device import Device, Packet, Surroundings
from physiolab.acquisition.spec import DeviceSpec
from physiolab.errors import DeviceError
from physiolab.signals import Kind, Stream
from physiolab.signals.units import MICROVOLTS

PORT = 5000
_NAME = "Mind Monitor"
_MARKERS = Stream(f"{_NAME} markers", Kind.MARKERS, ("marker",), format="string")
_SILENT_SECONDS = 5.0


class MindMonitor(Device):
    """`mind-monitor:PORT`, with `rate=220` for a 2014 Muse. OSC has no stamps; arrival serves."""

    OPTIONS = ("rate",)

    def __init__(self, spec: DeviceSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        self.title = _NAME
        self._port = spec.with_options(port=spec.address or PORT).number(
            "port", PORT, range(1, 65536)
        )
        rate = float(spec.number("rate", 256, range(100, 1001)))
        # The units and rates of all but EEG are not documented, so none is claimed.
        self._streams = {
            "/muse/eeg": Stream(_NAME, Kind.EEG, ("TP9", "AF7", "AF8", "TP10"), MICROVOLTS, rate),
            "/muse/ppg": Stream(f"{_NAME} PPG", Kind.PPG, ("PPG1", "PPG2", "PPG3"), "raw"),
            "/muse/acc": Stream(f"{_NAME} accelerometer", Kind.MOTION, ("X", "Y", "Z")),
            "/muse/gyro": Stream(f"{_NAME} gyroscope", Kind.MOTION, ("X", "Y", "Z")),
        }
        self._socket: socket.socket | None = None
        self._phone: str | None = None

    def open(self) -> None:
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
        self._socket.settimeout(0.05)
        try:
            self._socket.bind(("" if self.surroundings.lab_network else "127.0.0.1", self._port))
        except OSError as error:
            raise DeviceError(
                f"UDP port {self._port} cannot be used ({error.strerror}). Close the program that "
                "has it, or choose another port here and in Mind Monitor."
            ) from None
        self._heard_at = self.clock()

    def read(self) -> list[Packet]:
        assert self._socket
        try:
            datagram, (sender, _) = self._socket.recvfrom(65536)
            messages = [timed.message for timed in OscPacket(datagram).messages]
        except TimeoutError, ParseError, UnicodeDecodeError:
            messages = []
        now = self.clock()
        packets = [p for m in messages if (p := self._packet(m.address, m.params, now))]
        # A second phone that sends to this port is on somebody else's head.
        if packets and self._phone in (None, sender):
            self._phone, self._heard_at = sender, now
            return packets
        if now - self._heard_at > _SILENT_SECONDS:
            network = "" if self.surroundings.lab_network else "Turn on the lab network. "
            raise DeviceError(
                f"Nothing arrives on UDP port {self._port}. {network}In Mind Monitor, stream OSC "
                "to this computer's address and that port."
            )
        return []

    def close(self) -> None:
        if self._socket:
            self._socket.close()

    def _packet(self, address: str, values: list[object], now: float) -> Packet | None:
        stamps = np.array([now])
        if address.startswith("/Marker/"):
            return Packet(
                _MARKERS, stamps, np.array([[address.removeprefix("/Marker/")]], object), now
            )
        stream = self._streams.get(address)
        numbers = [value for value in values if isinstance(value, int | float)]
        if stream is None or len(numbers) < len(stream.channels):
            return None
        return Packet(stream, stamps, np.array([numbers[: len(stream.channels)]], np.float32), now)
