"""Choosing the protocol and the participant, and the checklist."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication, QShowEvent
from PySide6.QtWidgets import QCheckBox, QGridLayout, QLabel, QLineEdit

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.learning.recipe import Recipe, load_recipe
from physiolab.protocol.plan import file_hash, make_plan
from physiolab.protocol.schema import Protocol, load_protocol, protocol_of, shipped_protocols
from physiolab.store.curation import Demographics
from physiolab.store.session import Session
from physiolab.store.study import next_code, participant_number
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.dialogs import Dialog, choose_files, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.sessions.dialogs import DemographicsFields
from physiolab.ui.operator.widgets import (
    Card,
    button,
    column,
    combo,
    form,
    heading,
    holder,
    refill,
    row,
    say,
    scrolling,
)
from physiolab.ui.readiness import Placement, check_screen, check_stimuli, default_placement
from physiolab.ui.text import label, set_role
from physiolab.workflows.session import checklist
from physiolab.workflows.session.checklist import Check, Level
from physiolab.workflows.session.preparation import prepare, prepare_resume, provenance_of

_SIGNS = {
    Level.PASSED: ("✓", "good"),
    Level.NOTE: ("•", "muted"),
    Level.WARNING: ("!", "warning"),
    Level.PENDING: ("…", "muted"),
    Level.FAILED: ("×", "bad"),
}
_OWN, _OTHER = "This study's own", "Another protocol…"


class BeforePanel(Card):
    def __init__(self, lab: Lab, windowed: bool) -> None:
        self._lab, self._windowed = lab, windowed
        self._loaded: tuple[Protocol, Recipe] | None = None
        self._stimuli: list[Check] = []
        self._folder: Check | None = None
        self._resuming: Session | None = None
        self.checks: list[Check] = []
        self.protocol = combo([*((name, name) for name in shipped_protocols()), (_OTHER, None)])
        self.participant = QLineEdit(maxLength=64)
        self.pilot, self._about = QCheckBox("Pi&lot run"), Demographics()
        self.pilot.setToolTip("It is recorded, and stays out of every analysis")
        self.about_button = button("&Age, sex…", self._ask_demographics)
        self._offer_code()
        self.monitor = combo()
        self.reason = QLineEdit(placeholderText="Reason for starting anyway (stored)")
        self.reason.setAccessibleName("Reason for starting anyway")
        self.start_button = button("&Start session", self._start, "main")
        self._title, self._order = heading("New session"), label(role="muted", wrap=True)
        self._cancel = button("Cancel", lambda: self.resume(None))
        self._rows: list[tuple[QLabel, ...]] = []
        self._grid = QGridLayout()
        self._grid.setColumnStretch(2, 1)
        self._grid.setVerticalSpacing(7)
        items = scrolling()
        items.setWidget(holder(column(self._grid, None)))
        fields = form(
            ("Pr&otocol", self.protocol),
            ("&Participant", self.participant),
            ("Sho&w on", self.monitor),
        )
        super().__init__(
            self._title,
            fields,
            row(self.pilot, None, self.about_button),
            self._order,
            heading("Checklist"),
            (items, 1),
            self.reason,
            row((self.start_button, 1), self._cancel),
        )
        self._cancel.hide()
        self._checking = Background(self)
        if lab.settings.protocol:
            self._offer_protocol(lab.settings.protocol)
        self.protocol.activated.connect(self._protocol_chosen)
        for signal in (lab.ticked, self.participant.textChanged, self.reason.textChanged):
            signal.connect(self._refresh)
        lab.sessions_changed.connect(self._offer_code)
        self.pilot.toggled.connect(self._offer_code)

    def use_protocol(self, name_or_path: str) -> None:
        self._offer_protocol(name_or_path)
        own = name_or_path == str(self._lab.study.protocol_path)
        # Not by its path, since the study's folder may move.
        self._lab.remember(protocol=None if own else name_or_path)
        self._load()

    def resume(self, session: Session | None) -> None:
        self._resuming = session
        self._title.setText(f"Resume {session.participant}" if session else "New session")
        self.start_button.setText("Re&sume session" if session else "&Start session")
        self._offer_code()
        self._cancel.setVisible(session is not None)
        for field in (self.protocol, self.participant, self.pilot, self.about_button):
            field.setEnabled(session is None)
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        # Afresh each time, since files may have been edited or moved meanwhile.
        if (own := self._lab.study.protocol_path).exists() and self.protocol.findText(_OWN) < 0:
            self.protocol.insertItem(0, _OWN, str(own))
            if not self._lab.settings.protocol:
                self.protocol.setCurrentIndex(0)
        self._load()

    def _offer_code(self) -> None:
        lab, resumed = self._lab, self._resuming
        following = next_code(lab.listing.sessions, lab.study.withdrawn(), self.pilot.isChecked())
        self.participant.setText(resumed.participant if resumed else following)

    def _ask_demographics(self) -> None:
        fields = DemographicsFields(self._about)
        advice = label(
            "All are optional. They are stored once the participant consents.", wrap=True
        )
        Dialog(
            self,
            "About the participant",
            "Keep",
            lambda: self._set_about(fields.value),
            advice,
            form(*fields.rows),
        )

    def _set_about(self, about: Demographics) -> None:
        self._about = about
        self.about_button.setText(", ".join(str(fact) for _, fact in about if fact) or "&Age, sex…")

    def _offer_protocol(self, name_or_path: str) -> None:
        if self.protocol.findData(name_or_path) < 0:
            path = Path(name_or_path)
            self.protocol.insertItem(
                self.protocol.count() - 1, f"{path.parent.name}/{path.name}", name_or_path
            )
        self.protocol.setCurrentIndex(self.protocol.findData(name_or_path))

    def _protocol_chosen(self) -> None:
        if chosen := self.protocol.currentData():
            self.use_protocol(chosen)
            return
        self._offer_protocol(self._lab.settings.protocol or self.protocol.itemData(0))
        choose_files(
            self,
            "Open a protocol",
            lambda paths: self.use_protocol(str(paths[0])),
            kinds="Protocols (*.toml)",
        )

    def _read(self) -> tuple[Protocol, Recipe]:
        protocol = (
            protocol_of(self._resuming)
            if self._resuming
            else load_protocol(self.protocol.currentData())
        )
        return protocol, load_recipe(protocol.recipe)

    def _load(self) -> None:
        self._checking.cancel()
        self._loaded = self._folder = None
        try:
            protocol, _ = self._loaded = self._read()
        except (PhysiolabError, OSError) as error:
            self._stimuli = [Check("Protocol", Level.FAILED, explain(error))]
        else:
            self._stimuli = [Check("Media", Level.PENDING, "Decoding the stimuli…")]
            self._checking.run(
                lambda: _check_and_hash(protocol),
                self._checked,
                lambda text: self._checked([Check("Media", Level.FAILED, text)]),
            )
        self._refresh()

    def _checked(self, checks: list[Check]) -> None:
        self._stimuli = checks
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        lab, here = self._lab, self._list_monitors()
        self._folder = self._folder or checklist.check_folder(lab.study, lab.sensors.streams)
        checks = checklist.check_sensors(lab.sensors, self._loaded[1] if self._loaded else Recipe())
        setting = [*self._stimuli, check_screen(self.monitor.currentData(), here)]
        if provenance_of(lab.sensors.streams) != "real":
            # Nobody sits in front of a rehearsal.
            setting = [
                replace(c, level=Level.NOTE) if c.level == Level.WARNING else c for c in setting
            ]
        checks += [*setting, self._folder, *checklist.check_publishing(lab.settings)]
        if lab.design_problem and self.protocol.currentText() == _OWN:
            checks.append(
                Check("Design", Level.WARNING, "Its latest change is not saved. See Design.")
            )
        if not self._resuming:
            checks.append(
                checklist.check_participant(
                    self.participant.text(), lab.study, lab.listing.sessions
                )
            )
        self.checks = checks
        self._show_checks()
        worst = max(check.level for check in checks)
        self.reason.setVisible(worst == Level.WARNING or bool(self.reason.text()))
        self.start_button.setEnabled(
            worst < Level.WARNING or (worst == Level.WARNING and bool(self.reason.text().strip()))
        )
        say(self._order, self._describe_order())

    def _list_monitors(self) -> int:
        """Returns the one that this window is on."""
        monitors = QGuiApplication.screens()
        here = monitors.index(self.screen())
        names = [
            f"Monitor {n + 1}" + (" (this one)" if n == here else "") for n in range(len(monitors))
        ]
        if [self.monitor.itemText(i) for i in range(self.monitor.count() - 1)] != names:
            refill(
                self.monitor,
                [
                    *zip(names, map(Placement, range(len(names))), strict=True),
                    ("A window", Placement(None)),
                ],
            )
            alone = len(monitors) == 1 and self._windowed
            self.monitor.setCurrentIndex(
                len(names) if alone else default_placement(here).monitor or 0
            )
        return here

    def _describe_order(self) -> str:
        if not self._loaded:
            return ""
        resumed = self._resuming.header.number if self._resuming else None
        number = (
            participant_number(self.participant.text(), self._lab.listing.sessions)
            if resumed is None
            else resumed
        )
        stimuli = [
            step.stimulus for step in make_plan(self._loaded[0].design, number) if step.stimulus
        ]
        stimuli = list(dict.fromkeys(stimuli))
        return (
            f"Order: {(', then ' if len(stimuli) < 4 else ', ').join(stimuli)}."
            if 0 < len(stimuli) < 10
            else ""
        )

    def _show_checks(self) -> None:
        while len(self._rows) < len(self.checks):
            self._rows.append((label(), label(), label(wrap=True)))
            for place, widget in enumerate(self._rows[-1]):
                widget.setAlignment(Qt.AlignmentFlag.AlignTop)
                self._grid.addWidget(widget, len(self._rows), place)
        for index, (sign, name, text) in enumerate(self._rows):
            for widget in (sign, name, text):
                widget.setVisible(index < len(self.checks))
            if index < len(self.checks):
                check = self.checks[index]
                say(sign, *_SIGNS[check.level])
                name.setText(check.name)
                text.setText(check.text)
                set_role(text, _SIGNS[check.level][1] if check.level > Level.PASSED else "muted")

    def _start(self) -> None:
        lab, devices = self._lab, list(self._lab.sensors.devices.values())
        try:
            self._folder = None
            self._refresh()
            protocol, _ = self._read()
            protocol.media()
            if not self._loaded or protocol != self._loaded[0]:
                raise PhysiolabError("The protocol has changed. It is being checked again.")
            overrides = checklist.overrides_for(self.checks, self.reason.text())
            if self._resuming:
                setup = prepare_resume(lab.study, Session(self._resuming.path), devices, overrides)
            else:
                code, pilot = self.participant.text(), self.pilot.isChecked()
                setup = prepare(
                    lab.study,
                    protocol,
                    code,
                    devices,
                    overrides,
                    pilot=pilot,
                    demographics=self._about,
                )
        except (PhysiolabError, OSError) as error:
            message(self, "The session cannot start", explain(error))
            self._load()
            return
        self.reason.clear()
        self._set_about(Demographics())
        lab.start(setup, self.monitor.currentData())
        if self._resuming:
            self.resume(None)


def _check_and_hash(protocol: Protocol) -> list[Check]:
    checks = check_stimuli(protocol)
    if checks[0].level != Level.FAILED:
        # Hashes are remembered, so that Start does not wait for long clips.
        for path in protocol.media():
            file_hash(path)
    return checks
