"""Drives the real windows, as an operator and a participant would."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from physiolab.core.processes import Link, pipe
from physiolab.protocol.screens import Scale
from physiolab.ui.participant.process import open_window


class InProcess:
    """The participant's real window, in the test's process so that it can be clicked."""

    def __init__(self, setup, sensors, placement):
        ours, theirs = pipe()
        self.link, self._theirs = Link(ours), Link(theirs)
        self.window = open_window(self._theirs, sensors.runner_end, setup, sensors.clock, placement)

    def close(self):
        self.window.runner.stop("interrupted")
        self.window.release()
        self.link.close()
        self._theirs.close()


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window = qtbot, window
        self.space, self.lab = window.workspace, window.workspace.lab

    def until(self, condition, seconds=60):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=1000 * seconds)

    def click(self, button):
        self.until(lambda: button.isVisible() and button.isEnabled())
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def dialog(self, title=""):
        def found():
            dialog = QApplication.activeModalWidget()
            return dialog if dialog and dialog.windowTitle().startswith(title) else None

        self.until(found)
        return found()

    def read_message(self, title):
        text = (box := self.dialog(title)).text()
        box.close()
        return text

    def open(self, tab):
        self.space.go_to(tab)
        return tab

    def check(self, name):
        return next((c for c in self.space.run.before.checks if c.name == name), None)

    def start(self, protocol, participant="P01"):
        before = self.open(self.space.run).before
        before.use_protocol(str(protocol))
        before.participant.setText(participant)
        before.reason.setText("no sound card")
        self.click(before.start_button)

    @property
    def participant(self):
        return self.lab.experiment.participant.window

    def reach(self, step):
        """Wait until `step` is on the participant's screen; None is the consent form."""
        runner = self.participant.runner
        self.until(lambda: (runner.current and runner.current.id) == step and runner.onset)

    def until_listening(self, window=None):
        """Wait until the participant's screen has been up for long enough to be answered."""
        window = window or self.participant
        self.until(lambda: window.counts(window.runner.clock()))

    def read_and_press(self, step, button=0):
        self.reach(step)
        self.until_listening()
        self.click(self.participant.footer.buttons[button])

    def begin(self, protocol, participant="P01"):
        self.start(protocol, participant)
        self.read_and_press(None)
        self.read_and_press("instructions")

    def watch_and_stop(self, step, frames=5):
        self.reach(step)
        self.until(lambda: self.participant.stimulus.frames >= frames)
        self.until_listening()
        self.click(self.participant.footer.buttons[0])

    def rate(self, value):
        window = self.participant
        self.until(lambda: isinstance(window.runner.screen, Scale))
        self.until_listening()
        assert window.scale.value == 0
        assert not window.footer.buttons[0].isEnabled()
        self.click(window.scale.options.button(value))
        self.click(window.footer.buttons[0])

    def session(self):
        """Once it has ended and is on disk."""
        self.until(lambda: self.lab.experiment.finished)
        return self.lab.study.sessions()[-1]
