"""The panel for the session's present stage, beside the live signals."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QStackedWidget, QWidget

from physiolab.ui.key_clock import KeyClock
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.run.after import AfterPanel
from physiolab.ui.operator.run.before import BeforePanel
from physiolab.ui.operator.run.during import DuringPanel
from physiolab.ui.operator.signals_view import SignalsView
from physiolab.ui.operator.widgets import SIDE_WIDTH, row
from physiolab.ui.participant.window import PARTICIPANT_KEYS
from physiolab.workflows.session.messages import KeyPress

_FAREWELL_MS = 4000
_SHORTCUT = Qt.KeyboardModifier.AltModifier | Qt.KeyboardModifier.ControlModifier


class RunTab(QWidget):
    def __init__(self, lab: Lab, windowed: bool = False) -> None:
        super().__init__()
        self._lab, self._keys = lab, KeyClock()
        self.before, self.during, self.after = (
            BeforePanel(lab, windowed),
            DuringPanel(lab),
            AfterPanel(lab),
        )
        self.signals = SignalsView(lab)
        self._panels = QStackedWidget()
        self._panels.setFixedWidth(SIDE_WIDTH)
        for panel in (self.before, self.during, self.after):
            self._panels.addWidget(panel)
        self.setLayout(row(self._panels, (self.signals, 1), spacing=12))
        self._farewell = QTimer(self, singleShot=True)
        self._farewell.timeout.connect(self._close_participant_window)
        self.after.resume_wanted.connect(self.before.resume)
        lab.run_changed.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click here takes the keyboard's focus; the participant's keys must still count."""
        if event.type() not in (QEvent.Type.KeyPress, QEvent.Type.KeyRelease):
            return False
        assert isinstance(event, QKeyEvent)
        typing = isinstance(self.window().focusWidget(), QLineEdit)
        if (
            typing
            or event.key() not in PARTICIPANT_KEYS
            or event.modifiers() & _SHORTCUT
            or QApplication.activePopupWidget()
        ):
            return False
        if event.type() == QEvent.Type.KeyPress and self._lab.experiment:
            time = self._lab.sensors.clock() - self._keys.waited(event)
            self._lab.experiment.send(KeyPress(event.key(), time, event.isAutoRepeat()))
        return True

    def _follow(self) -> None:
        experiment, window = self._lab.experiment, self.window().windowHandle()
        self._farewell.stop()
        if window:
            window.removeEventFilter(self)
        if experiment is None:
            self._panels.setCurrentWidget(self.before)
        elif self._lab.running:
            self._panels.setCurrentWidget(self.during)
            self.during.refresh()
            self.during.setFocus()
            if window:
                window.installEventFilter(self)
        else:
            self.after.show_outcome(experiment)
            self._panels.setCurrentWidget(self.after)
            # With one monitor the verdicts are under the participant's window.
            self._farewell.start(0 if experiment.fault else _FAREWELL_MS)

    def _close_participant_window(self) -> None:
        if self._lab.experiment:
            self._lab.experiment.close()
