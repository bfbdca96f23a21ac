"""Finding and connecting sensors."""

import shutil
from pathlib import Path

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QMenu, QWidget

from physiolab.acquisition.device import Found
from physiolab.acquisition.devices import DRIVERS
from physiolab.acquisition.devices.simulated import simulated_specs
from physiolab.acquisition.spec import DeviceSpec
from physiolab.acquisition.status import DeviceStatus
from physiolab.core.explaining import explain
from physiolab.core.resources import shipped
from physiolab.signals import Kind
from physiolab.signals.gaps import measured_rate
from physiolab.store.files import unused_path
from physiolab.ui.operator.devices import dialogs as device_dialogs
from physiolab.ui.operator.dialogs import choose_files, choose_folder, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.network_consent import tie_to_network
from physiolab.ui.operator.signals_view import SignalsView
from physiolab.ui.operator.widgets import (
    SIDE_WIDTH,
    Card,
    Cell,
    Table,
    button,
    column,
    heading,
    holder,
    row,
    say,
)
from physiolab.ui.text import label, set_role

_STATES = {
    "connecting": ("Connecting…", "muted"),
    "failed": ("× Not found", "bad"),
    "silent": ("× No signal", "bad"),
}


class DevicesTab(QWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._sensors = lab, lab.sensors
        self._found: list[Found] = []
        self.found = Table("Device", "Details", selectable=True)
        self.connected = Table("Device", "State", selectable=True)
        self.search_button = button("&Search", self.search)
        self.connect_button = button("&Connect", self._connect)
        self.remove_button = button("Re&move", self._remove)
        self.calibrate_button = button("Ca&librate…", self._calibrate)
        self.search_note, self.device_note = label(role="muted", wrap=True), label(wrap=True)
        self.lab_network = QCheckBox("Use the lab &network")
        self.lab_network.setChecked(lab.settings.lab_network)
        self.lab_network.setToolTip(
            "Find LSL streams and accept Mind Monitor from other computers, and allow publishing"
        )
        self.markers = QCheckBox("&Publish markers over LSL")
        self.markers.setChecked(lab.settings.publish_markers)
        self.markers.setToolTip(
            "For LabRecorder or PsychoPy. Other computers can then connect to this one."
        )
        self.add_button = button("&Add", role="menu")
        self.add_button.setMenu(self._add_menu())
        finding = Card(
            row(heading("Available"), None, self.search_button),
            (self.found, 1),
            self.search_note,
            row(self.add_button, None, self.connect_button),
        )
        using = Card(
            heading("Connected"),
            (self.connected, 1),
            self.device_note,
            row(self.calibrate_button, None, self.remove_button),
        )
        self._side = holder(
            column((finding, 1), (using, 1), Card(self.lab_network, self.markers), spacing=12)
        )
        self._side.setFixedWidth(SIDE_WIDTH)
        self.signals = SignalsView(lab)
        self.setLayout(row(self._side, (self.signals, 1), spacing=12))
        self.lab_network.toggled.connect(lab.use_lab_network)
        self.markers.toggled.connect(lab.publish_markers)
        tie_to_network(self.markers, lab)
        lab.network_changed.connect(self._network_changed)
        self.found.itemActivated.connect(self._connect)
        for signal in (
            lab.ticked,
            self.found.itemSelectionChanged,
            self.connected.itemSelectionChanged,
        ):
            signal.connect(self._refresh)

    def search(self) -> None:
        """Bluetooth takes seconds and may ask for permission, so it is searched only on request."""
        for driver in ("lsl", "grove", *DRIVERS.added):
            self._sensors.search(driver)
        self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        if not self._sensors.searches and not self._lab.running:
            self.search()
        self._refresh()

    def _add_menu(self) -> QMenu:
        lab, menu = self._lab, QMenu(self)
        menu.addAction("Bluetooth heart-rate strap", lambda: self._sensors.search("strap"))
        menu.addAction("Mind Monitor…", lambda: device_dialogs.add_mind_monitor(self, lab))
        menu.addAction("Grove GSR on another port…", lambda: device_dialogs.add_grove(self, lab))
        menu.addSeparator()
        menu.addAction("Replay a recording…", self._replay)
        menu.addAction("Simulated EEG and GSR", lambda: lab.change_devices(add=simulated_specs()))
        wrist = simulated_specs(kinds=(Kind.HEART, Kind.GSR, Kind.TEMPERATURE))
        menu.addAction(
            "Simulated heart, GSR and temperature", lambda: lab.change_devices(add=wrist)
        )
        menu.addSeparator()
        menu.addAction(
            "Save the Arduino sketch…",
            lambda: choose_folder(self, "Save the sketch in", self.save_sketch),
        )
        return menu

    def save_sketch(self, folder: Path) -> None:
        # The Arduino IDE wants a sketch in a folder of its own name.
        target = folder / "grove_gsr"
        target = unused_path(folder, "physiolab") / target.name if target.exists() else target
        try:
            target.mkdir(parents=True)
            shutil.copyfile(
                shipped("firmware") / "grove_gsr/grove_gsr.ino", target / "grove_gsr.ino"
            )
            text = f"Saved in {target}. Open it in the Arduino IDE and upload it to the board."
        except OSError as error:
            text = explain(error)
        message(self, "Arduino sketch", text)

    def _replay(self) -> None:
        def connect(paths: list[Path]) -> None:
            self._lab.change_devices(add=[DeviceSpec("replay", str(paths[0]))])

        choose_files(self, "Replay a recording", connect, kinds="Recordings (*.csv *.xdf)")

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        searches, devices = self._sensors.searches, list(self._sensors.devices.values())
        results = [result for result in searches.values() if result]
        searching = len(results) < len(searches)
        found = [f for result in results for f in result.found]
        taken = {
            (
                device.spec.driver,
                device.spec.address,
                device.spec.option("source"),
                device.spec.option("uid"),
            )
            for device in devices
        }
        self._found = [
            f
            for f in found
            if any(
                (s.driver, s.address, s.option("source"), s.option("uid")) not in taken
                for s in f.specs
            )
        ]
        self.found.show_rows(
            [
                [f.title, ("sends nothing", "bad") if f.sending is False else (f.detail, "muted")]
                for f in self._found
            ]
        )
        if len(self._found) == 1 and self.found.chosen is None:
            self.found.choose(0)
        problems = " ".join(result.problem for result in results if result.problem)
        hint = (
            ""
            if self._found
            else "Nothing new. Start muselsl or BlueMuse, plug in the Arduino, and search again."
        )
        say(
            self.search_note,
            "Searching…" if searching else problems or hint,
            "bad" if problems and not searching else "muted",
        )
        self.connected.show_rows([[device.title, self._state(device)] for device in devices])
        chosen = self._chosen()
        troubled = (
            chosen if chosen and chosen.trouble else next((d for d in devices if d.problem), None)
        )
        say(
            self.device_note,
            troubled.trouble if troubled else "" if devices else "No sensor is connected yet.",
            "bad" if troubled and troubled.problem else "muted",
        )
        idle = not self._lab.running
        self.search_button.setEnabled(not searching)
        self.connect_button.setEnabled(idle and self.found.chosen is not None)
        set_role(self.connect_button if self._found else self.search_button, "main")
        set_role(self.search_button if self._found else self.connect_button, "")
        self.remove_button.setEnabled(idle and chosen is not None)
        self.calibrate_button.setVisible(any(device.spec.driver == "grove" for device in devices))
        for control in (self.calibrate_button, self.add_button, self.lab_network):
            control.setEnabled(idle)

    def _state(self, device: DeviceStatus) -> Cell:
        if device.state in _STATES:
            return _STATES[device.state]
        stream = device.streams[0].stream
        signal = self._sensors.recent(stream, 5.0)
        rate = measured_rate(signal.times) if signal and stream.continuous else 0.0
        return f"✓ {stream.kind.words}" + (f", {rate:.0f} Hz" if rate else ""), "good"

    def _chosen(self) -> DeviceStatus | None:
        devices, index = list(self._sensors.devices.values()), self.connected.chosen
        return devices[index] if index is not None and index < len(devices) else None

    def _connect(self) -> None:
        if (index := self.found.chosen) is not None and not self._lab.running:
            self._lab.change_devices(add=self._found[index].specs)

    def _remove(self) -> None:
        if chosen := self._chosen():
            self._lab.change_devices(remove=[chosen.spec])

    def _calibrate(self) -> None:
        chosen = self._chosen()
        specs = [*([chosen.spec] if chosen else []), *self._sensors.devices]
        device_dialogs.Calibration(self, self._lab, next(s for s in specs if s.driver == "grove"))

    def _network_changed(self) -> None:
        with QSignalBlocker(self.lab_network):
            self.lab_network.setChecked(self._lab.settings.lab_network)
        self.search()
