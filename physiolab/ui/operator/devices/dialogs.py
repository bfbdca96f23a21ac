"""Dialogs for devices that a search cannot set up by itself."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit, QSpinBox, QWidget

from physiolab.acquisition.devices.mind_monitor import PORT
from physiolab.acquisition.spec import DeviceSpec
from physiolab.ui.operator.dialogs import Dialog
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.widgets import combo, form, say
from physiolab.ui.text import label

_STEADY_SECONDS, _STEADY_COUNTS = 2.0, 4


def add_grove(parent: QWidget, lab: Lab) -> Dialog:
    port = QLineEdit(placeholderText="COM3 or /dev/ttyACM0")

    def connect() -> None:
        lab.change_devices(add=[DeviceSpec("grove", port.text().strip())])

    advice = label(
        "A board on USB shows up under Search. Use this for any other port.", "muted", True
    )
    return Dialog(parent, "Grove GSR", "Connect", connect, advice, form(("&Port", port)))


def add_mind_monitor(parent: QWidget, lab: Lab) -> Dialog:
    port = QSpinBox(minimum=1, maximum=65535, value=PORT)
    model = combo([("Muse 2016, 2 or S (256 Hz)", 256), ("Muse 2014 (220 Hz)", 220)])

    def connect() -> None:
        spec = DeviceSpec("mind-monitor", str(port.value()))
        lab.change_devices(add=[spec.with_options(rate=model.currentData())])

    advice = (
        "In Mind Monitor's settings, enter this computer's address as the OSC target and start "
        "streaming. A phone can reach this computer only while “Use the lab network” is on."
    )
    fields = form(("UDP &port", port), ("&Headband", model))
    return Dialog(parent, "Mind Monitor", "Connect", connect, label(advice, "muted", True), fields)


class Calibration(Dialog):
    """Takes a Grove board's reading with nobody attached, which is what its formula needs."""

    def __init__(self, parent: QWidget, lab: Lab, spec: DeviceSpec) -> None:
        self._lab, self._spec, self._value = lab, spec, 0
        self.bits = combo([("10 bits (Arduino Uno)", 10), ("12 bits", 12)])
        self.bits.setCurrentIndex(max(0, self.bits.findData(int(spec.option("bits") or 10))))
        self.reading, self.advice = label("–", "figure"), label(wrap=True)
        self.reading.setAlignment(Qt.AlignmentFlag.AlignCenter)
        steps = (
            "1. Take the finger bands off, and keep them apart.\n"
            "2. Turn the board's small screw until the reading is 512. If it will not go that low, "
            "turn it to its lowest reading.\n"
            "3. Let go, wait until the reading is steady, and save it."
        )
        parts = (
            label(steps, wrap=True),
            form(("&Resolution", self.bits)),
            self.reading,
            self.advice,
        )
        super().__init__(parent, "Calibrate Grove GSR", "Save calibration", self._save, *parts)
        self.bits.currentIndexChanged.connect(self._change_bits)
        lab.ticked.connect(self._tick)
        self._tick()

    def _tick(self) -> None:
        device = self._lab.sensors.devices.get(self._spec)
        stream = device.streams[0].stream if device and device.streams else None
        signal = self._lab.sensors.recent(stream, _STEADY_SECONDS + 0.5) if stream else None
        steady = False
        if not signal:
            say(self.advice, (device and device.trouble) or "Waiting for readings…", "muted")
        else:
            counts, scale = signal.values[:, 0], 2**signal.stream.bits / 1024
            self._value = round(float(np.median(counts)))
            self.reading.setText(f"{counts[-1]:.0f}")
            spread = np.subtract(*np.percentile(counts, (98, 2)))
            if not 100 * scale < self._value < 1020 * scale:
                say(self.advice, "That cannot be an open circuit. Check the wiring.", "bad")
            elif spread > _STEADY_COUNTS * scale or np.ptp(signal.times) < _STEADY_SECONDS:
                say(self.advice, "Waiting for the reading to settle…", "muted")
            else:
                steady = True
                low = self._value < 480 * scale
                doubt = " That is low: are the bands really off?" if low else ""
                say(self.advice, f"Steady at {self._value}.{doubt}", "warning" if low else "good")
        self.confirm.setEnabled(steady)

    def _change_bits(self) -> None:
        bits = self.bits.currentData()
        self._replace(self._spec.with_options(bits=bits, calibration=2 ** (bits - 1)))

    def _save(self) -> None:
        self._replace(self._spec.with_options(calibration=self._value))

    def _replace(self, spec: DeviceSpec) -> None:
        old, self._spec = self._spec, spec
        if spec != old:
            self._lab.change_devices(add=[spec], remove=[old])
