"""Seeed's Grove GSR sensor on an Arduino, over a serial port."""

import contextlib
import itertools
import sys
from dataclasses import replace

import numpy as np
import serial
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from physiolab.acquisition.device import Device, Found, Packet, Surroundings
from physiolab.acquisition.devices.grove_lines import GroveLines, Reading
from physiolab.acquisition.spec import DeviceSpec
from physiolab.errors import DeviceError
from physiolab.signals import Array, Kind, Stream
from physiolab.signals.units import COUNT

if sys.platform == "win32":
    _UNPLUGGED: tuple[type[Exception], ...] = (OSError,)
else:
    import termios

    _UNPLUGGED = (OSError, termios.error)

RATE = 192.0
"""Of our own sketch. Seeed's has no clock, and its rate is measured."""
_BAUDS = (115200, 9600)
# An Uno restarts when its port is opened, and is silent for up to 2 s.
_SECONDS_A_BAUD = 2.5
_ARDUINO_VENDORS = (0x2341, 0x2A03)


class Grove(Device):
    """`grove:PORT`, with `calibration` (the reading with nobody attached), `bits` and `baud`."""

    OPTIONS = ("calibration", "bits", "baud", "usb")

    def __init__(self, spec: DeviceSpec, surroundings: Surroundings) -> None:
        super().__init__(spec, surroundings)
        if not spec.address:
            raise DeviceError(
                "Name the Grove board's port, as in grove:COM3 or grove:/dev/ttyACM0."
            )
        self.title = "Grove GSR"
        bits = spec.number("bits", 10, range(8, 17))
        calibration = spec.number("calibration", 2 ** (bits - 1), range(1, 2**bits))
        baud = spec.number("baud", 0, range(300, 4_000_001))
        self._bauds = itertools.cycle((baud,) if baud else _BAUDS)
        self._baud = next(self._bauds)
        self._plain = Stream(
            self.title, Kind.GSR, ("count",), COUNT, calibration=calibration, bits=bits
        )
        self._counted = replace(
            self._plain, channels=("count", "counter"), rate=RATE, format="int32"
        )
        self._usb = spec.option("usb")
        self._port: serial.Serial | None = None
        self._period: float | None = None

    @classmethod
    def discover(cls, surroundings: Surroundings) -> list[Found]:
        """Every USB serial port. None is opened, because that restarts whatever is on it."""
        return [
            Found(
                "Grove GSR on an Arduino"
                if port.vid in _ARDUINO_VENDORS
                else "Serial port (Grove GSR?)",
                f"{port.device} · {port.description}",
                (DeviceSpec("grove", port.device).with_options(usb=_identity(port)),),
            )
            for port in list_ports.comports()
            if port.vid is not None
        ]

    def open(self) -> None:
        name = self._find_port()
        try:
            self._port = serial.Serial(name, self._baud, timeout=0.05, exclusive=True)
        except (*_UNPLUGGED, ValueError) as error:
            raise DeviceError(
                f"The Grove board's port {name} cannot be opened ({_cause(error)}). Check the "
                "cable and the port's name, and close any serial monitor."
            ) from None
        self._lines = GroveLines(self._plain.bits)
        self._tuned_at: float | None = self.clock()
        self._last_stamp = self._run_start = -np.inf
        self._run_count = 0

    def read(self) -> list[Packet]:
        assert self._port
        try:
            data = self._port.read(max(1, self._port.in_waiting))
            data += self._port.read(self._port.in_waiting)
            now = self.clock()
            readings = self._lines.feed(data, now)
            self._tune(now, bool(readings))
        except _UNPLUGGED:
            raise DeviceError("Its cable was unplugged. Plug it in again.") from None
        if self._lines.too_high > 10:
            raise DeviceError(
                f"The Grove board sends readings above {2**self._plain.bits - 1}. Set its "
                "resolution (bits=12)."
            )
        runs = itertools.groupby(readings, key=lambda reading: reading.counter is not None)
        return [self._packet(list(run), counted, now) for counted, run in runs]

    def close(self) -> None:
        port, self._port = self._port, None
        if port:
            with contextlib.suppress(*_UNPLUGGED):
                port.close()

    def _tune(self, now: float, understood: bool) -> None:
        """Try each sketch's speed in turn, until one gives readings."""
        assert self._port
        if understood:
            self._tuned_at = None
        elif self._tuned_at is not None and now - self._tuned_at > _SECONDS_A_BAUD:
            self._port.baudrate = self._baud = next(self._bauds)
            self._lines, self._tuned_at = GroveLines(self._plain.bits), now

    def _packet(self, readings: list[Reading], counted: bool, now: float) -> Packet:
        if counted:
            values = np.array([(r.count, r.counter) for r in readings], np.int32)
            return Packet(self._counted, values[:, 1] / RATE, values, now, offset=None)
        counts = np.array([[reading.count] for reading in readings], np.float32)
        return Packet(self._plain, self._stamps(len(readings), now), counts, now)

    def _stamps(self, count: int, now: float) -> Array:
        """Lines that arrive together are counted back from now at the rate seen so far."""
        room = now - self._last_stamp
        self._run_count += count
        if room > 0.5:
            self._run_start, self._run_count = now, 0
        elif now - self._run_start > 0.25:
            self._period = (now - self._run_start) / self._run_count
        self._last_stamp = now
        return now - min(self._period or 1 / RATE, room / count) * np.arange(count)[::-1]

    def _find_port(self) -> str:
        """A replugged board may get another name, so it is known by its USB identity."""
        ports = [port for port in list_ports.comports() if port.vid is not None]
        if self._usb is None:
            self._usb = next((_identity(p) for p in ports if p.device == self.spec.address), None)
            return self.spec.address
        names = [port.device for port in ports if _identity(port) == self._usb]
        if self.spec.address in names:
            return self.spec.address
        if len(names) != 1:
            found = f"{len(names)} boards look like it" if names else "it is not plugged in"
            raise DeviceError(f"The Grove board from {self.spec.address} is missing: {found}.")
        return names[0]


def _identity(port: ListPortInfo) -> str:
    return f"{port.vid:04X}:{port.pid:04X}:{port.serial_number or ''}"


def _cause(error: Exception) -> str:
    causes = {
        2: "there is no such port",
        11: "another program has it open",
        13: "permission denied; on Linux, join the dialout group",
    }
    return causes.get(getattr(error, "errno", 0), str(error))
