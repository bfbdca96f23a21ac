"""What the participant sees now, how far they are, and the operator's controls."""

from functools import partial

from PySide6.QtCore import QRect, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit, QMenu, QProgressBar, QWidget

from physiolab.core.explaining import explain
from physiolab.store.events import Answer, Offset, Onset
from physiolab.store.session import PlannedStep
from physiolab.ui.operator.dialogs import message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.widgets import Card, Cell, Table, button, heading, minutes, row, say
from physiolab.ui.participant.style import BACKGROUND
from physiolab.ui.text import label, literal, set_role
from physiolab.workflows.session import messages
from physiolab.workflows.session.running import Experiment


class PreviewView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedHeight(197)
        self.setAccessibleName("What the participant sees")
        self.preview: messages.Preview | None = None

    def show_preview(self, preview: messages.Preview | None) -> None:
        if preview is not self.preview:
            self.preview = preview
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(BACKGROUND))
        if shot := self.preview:
            image = QImage(shot.pixels, shot.width, shot.height, QImage.Format.Format_RGB32)
            area = QRect(
                self.rect().topLeft(),
                image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio),
            )
            area.moveCenter(self.rect().center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(area, image)


class DuringPanel(Card):
    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.title, self.elapsed, self.status = heading(""), label(role="muted"), label(wrap=True)
        self.preview, self.steps = PreviewView(), Table("", "Step", "")
        self.steps.setHeaderHidden(True)
        self.progress = QProgressBar(textVisible=False)
        self.pause_button = button("&Pause", self._pause)
        self.skip_button = button("S&kip", self._skip)
        self.repeat_button = button("R&epeat", role="menu")
        self.abort_button = button("A&bort", self._abort, "danger")
        self.repeat_button.setMenu(QMenu(self.repeat_button))
        self.repeat_button.menu().aboutToShow.connect(self._list_repeats)
        self.note = QLineEdit(placeholderText="Note, timed from its first letter", maxLength=2000)
        self.note.setAccessibleName("Note")
        self.note.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._note_began: float | None = None
        self._noted = ""
        controls = (self.pause_button, self.skip_button, self.repeat_button, self.abort_button)
        super().__init__(
            row(self.title, None, self.elapsed),
            self.preview,
            self.progress,
            (self.steps, 1),
            self.status,
            row(*controls, spacing=6),
            self.note,
        )
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.note.textEdited.connect(self._time_note)
        self.note.returnPressed.connect(self._save_note)
        lab.ticked.connect(self.refresh)
        lab.run_changed.connect(self._forget_note)

    def refresh(self) -> None:
        if not (experiment := self._lab.experiment) or not self.isVisible():
            return
        state, header, now = experiment.state, experiment.setup.header, self._lab.sensors.clock()
        ids = [step.id for step in header.plan]
        position = ids.index(state.step) if state.step in ids else -1
        self.title.setText(
            f"{header.participant} · "
            + (
                f"step {position + 1} of {len(ids)}"
                if state.step
                else "consent"
                if not state.session
                else "saving"
            )
        )
        self.elapsed.setText(
            f"● Recording {minutes(now - state.origin)}" if state.session else "Not recording yet"
        )
        set_role(self.elapsed, "bad" if state.session else "muted")
        self.preview.show_preview(experiment.preview)
        self.progress.setRange(0, len(ids))
        self.progress.setValue(max(0, position))
        self.steps.show_rows([self._row(experiment, step, now) for step in header.plan])
        if (
            position >= 0
            and position != self.property("position")
            and (item := self.steps.topLevelItem(position))
        ):
            self.setProperty("position", position)
            self.steps.scrollToItem(item, self.steps.ScrollHint.PositionAtCenter)
        asleep = (
            "This computer could not be kept from sleeping."
            if experiment.wakefulness.granted is False
            else ""
        )
        say(
            self.status,
            state.paused or self._noted or asleep,
            "caveat" if state.paused else "muted",
        )
        self.pause_button.setText("&Go on" if state.paused else "&Pause")
        set_role(self.pause_button, "main" if state.paused else "")
        for control in (self.skip_button, self.repeat_button, self.note):
            control.setEnabled(state.step is not None)

    def _row(self, experiment: Experiment, step: PlannedStep, now: float) -> list[Cell]:
        state = experiment.state
        events = [
            e
            for e in experiment.events
            if isinstance(e, Onset | Answer | Offset) and e.step == step.id
        ]
        name = _name(step, experiment)
        if step.id == state.step:
            if state.paused or state.onset is None:
                return [("▶", "accent"), name, ("paused" if state.paused else "", "muted")]
            counts_down = state.deadline is not None and step.type != "video"
            time = (
                f"{minutes(state.deadline - now + 1)} left"
                if counts_down and state.deadline
                else minutes(now - state.onset)
            )
            return [("▶", "accent"), name, time]
        if not events or not isinstance(last := events[-1], Offset):
            return ["", (name, "muted"), ""]
        answers = [f"{e.value} {e.text}" for e in events if isinstance(e, Answer)]
        plain = last.ending in ("timed", "answered", "finished")
        return [
            ("✓", "good"),
            (name, "muted"),
            (answers[-1] if answers else "" if plain else last.ending, "muted"),
        ]

    def _send(self, command: object) -> None:
        if self._lab.experiment:
            self._lab.experiment.send(command)

    def _pause(self) -> None:
        paused = self._lab.experiment and self._lab.experiment.state.paused
        self._send(
            messages.ContinueRun() if paused else messages.PauseRun("Paused by the operator.")
        )

    def _skip(self) -> None:
        if self._lab.experiment and (step := self._lab.experiment.state.step):
            self._send(messages.SkipStep(step))

    def _list_repeats(self) -> None:
        menu = self.repeat_button.menu()
        menu.clear()
        if experiment := self._lab.experiment:
            shown = {event.step for event in experiment.events if isinstance(event, Onset)}
            for step in (step for step in experiment.setup.header.plan if step.id in shown):
                menu.addAction(
                    literal(_name(step, experiment)),
                    partial(self._send, messages.RepeatStep(step.id)),
                )

    def _abort(self) -> None:
        stop = messages.StopRun("aborted", "Aborted by the operator.")
        text = "End this session now? What has been recorded is kept, but it cannot be resumed."
        message(self, "Abort the session", text, "Abort", lambda: self._send(stop))

    def _time_note(self, text: str) -> None:
        self._note_began = (self._note_began or self._lab.sensors.clock()) if text else None

    def _save_note(self) -> None:
        text, experiment = self.note.text().strip(), self._lab.experiment
        try:
            if (
                text
                and experiment
                and (note := experiment.note(text, self._note_began or self._lab.sensors.clock()))
            ):
                self._noted = f"Noted at {minutes(note.t)}: {text[:80]}"
        except OSError as error:
            self._noted = f"The note cannot be saved: {explain(error)}"
            return
        self.note.clear()
        self._note_began = None
        # So that the next key is the participant's again.
        self.setFocus()

    def _forget_note(self) -> None:
        """A note that is still being typed when the session ends is saved as it stands."""
        self._save_note()
        self._noted = ""


def _name(step: PlannedStep, experiment: Experiment) -> str:
    rated = next((s for s in experiment.setup.header.plan if s.id == step.about), None)
    if rated:
        return f"Rate {rated.stimulus or rated.id}"
    named = step.stimulus and step.type not in ("task", "n-back")
    name = (named and step.stimulus) or step.id.replace("-", " ")
    return name[0].upper() + name[1:]
