"""The participant's real window, for trying one step while designing."""

from PySide6.QtCore import Signal
from PySide6.QtGui import QCloseEvent

from physiolab.core.processes import Link, pipe
from physiolab.protocol.runner import Runner
from physiolab.ui.participant.window import ParticipantWindow
from physiolab.ui.readiness import Placement
from physiolab.workflows.session.participant_side import ParticipantSide


class PreviewWindow(ParticipantWindow):
    """It closes when the step ends, and without asking."""

    failed = Signal(str)

    def __init__(self, runner: Runner) -> None:
        self._ends = [Link(end) for end in pipe()]
        super().__init__(ParticipantSide(runner, self._ends[0], False), Placement(None))
        self.setWindowTitle("Preview – nothing is recorded")
        self.resize(self.screen().availableSize() * 0.7)
        self.move(self.screen().availableGeometry().center() - self.rect().center())

    def closeEvent(self, event: QCloseEvent) -> None:
        self._timer.stop()
        self.stimulus.release()
        while self._ends:
            self._ends.pop().close()

    def _idle_work(self) -> None:
        """No operator is watching."""
        self._ends[1].receive()

    def _tick(self) -> None:
        super()._tick()
        if self.runner.paused:
            self.failed.emit("It could not be shown to its end. Check the step's file.")
        if self.runner.outcome or self.runner.paused:
            self.close()
