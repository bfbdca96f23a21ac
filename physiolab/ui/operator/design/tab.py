"""Making the study's own protocol, and editing it."""

from functools import partial
from typing import get_args

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QStackedWidget

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.protocol.editing import NEW_STEPS, Draft
from physiolab.protocol.plan import design_hash, version_of
from physiolab.protocol.schema import Design, load_protocol, shipped_protocols
from physiolab.protocol.steps import Step
from physiolab.protocol.words import Consent, Words
from physiolab.store.segments import LabelRule
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.design.fields import Fields
from physiolab.ui.operator.dialogs import choose_files, message
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.widgets import (
    Card,
    Cell,
    EmptyState,
    Table,
    button,
    column,
    form,
    heading,
    holder,
    row,
    say,
    scrolling,
)
from physiolab.ui.participant.preview_window import PreviewWindow
from physiolab.ui.text import label
from physiolab.workflows.session.preview import Preview

_STEP_TYPES = {
    get_args(s.model_fields["type"].annotation)[0]: s for s in get_args(get_args(Step)[0])
}
_PARTS = ("Order and labels", "Consent form", "Buttons and other words")
_KINDS = {
    "text": "Text or rest",
    "image": "Picture",
    "video": "Video",
    "question": "Question",
    "n-back": "N-back",
    "task": "Elementary task",
    "tlx": "NASA-TLX",
}


class DesignTab(QStackedWidget):
    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab, self._hashing = lab, Background(self)
        self.draft: Draft | None = None
        self.fields: Fields | None = None
        self.preview: PreviewWindow | None = None
        self.starters = {
            name: button(name, partial(self.start_from, name)) for name in shipped_protocols()
        }
        self._empty = EmptyState(
            "Design the study",
            "Start from a protocol. The study gets its own copy, which you can edit here.",
            *self.starters.values(),
            button("From a file…", self._ask_protocol),
        )
        self.parts = Table("Part or step", "Type", "Condition", selectable=True)
        self.add_button = button("&Add", role="menu")
        self.add_button.setMenu(menu := QMenu(self.add_button))
        for kind in NEW_STEPS:
            menu.addAction(_KINDS[kind], partial(self.add_step, kind))
        self.remove_button = button("&Remove", self._remove)
        self.up_button, self.down_button = (
            button("&Up", partial(self._move, -1)),
            button("&Down", partial(self._move, 1)),
        )
        self.undo_button, self.preview_button = (
            button("Und&o", self._undo),
            button("&Preview", self._preview, "main"),
        )
        self.version, self.problem = label(role="muted", wrap=True), label(role="bad", wrap=True)
        self._title, self._area = heading(""), scrolling()
        actions = row(
            self.add_button, self.remove_button, self.up_button, self.down_button, spacing=6
        )
        side = Card(heading("Protocol"), self.version, (self.parts, 1), actions)
        side.setFixedWidth(440)
        editor = Card(
            row((self._title, 1), self.undo_button, self.preview_button),
            self.problem,
            (self._area, 1),
        )
        self.addWidget(Card(self._empty))
        self.addWidget(holder(row(side, (editor, 1), spacing=12)))
        self.parts.itemSelectionChanged.connect(self._build)

    def start_from(self, name_or_path: str) -> None:
        try:
            self.draft = Draft.copy_of(load_protocol(name_or_path), self._lab.study.protocol_path)
        except (PhysiolabError, OSError) as error:
            message(self, "The protocol cannot be copied", explain(error))
            return
        self._lab.remember(protocol=None)
        self._restructured(-len(_PARTS))
        self.setCurrentIndex(1)

    def add_step(self, kind: str) -> None:
        draft, step = self._settled(), self._step
        place = 0 if step is None else step + 1
        draft.add_step(kind, place)
        self._restructured(place)

    def unkept(self) -> str:
        """Takes what is being typed. Returns why the edits would be lost now, if they would."""
        if self.fields:
            self.fields.flush()
        return self.draft.problem if self.draft and self.draft.at_risk else ""

    def release(self) -> None:
        if self.fields:
            self.fields.flush()
        if self.preview:
            self.preview.close()

    def showEvent(self, event: QShowEvent) -> None:
        self._open()

    def hideEvent(self, event: QHideEvent) -> None:
        if self.fields:
            self.fields.flush()

    @property
    def _step(self) -> int | None:
        place = (self.parts.chosen or 0) - len(_PARTS)
        return place if place >= 0 else None

    def _settled(self) -> Draft:
        assert self.draft and self.fields
        self.fields.flush()
        return self.draft

    def _open(self) -> None:
        path = self._lab.study.protocol_path
        try:
            if self.draft is None or self.draft.stale:
                self.fields = self.draft = None
                self.draft = Draft(path) if path.exists() else None
                self._restructured(-len(_PARTS))
                if self.draft and self.draft.notice:
                    message(self, "An unfinished edit", self.draft.notice)
        except (PhysiolabError, OSError) as error:
            say(self._empty.advice, explain(error), "bad")
        self.setCurrentIndex(int(self.draft is not None))
        self._changed(rebuild=False)

    def _restructured(self, step: int) -> None:
        self.parts.blockSignals(True)
        self._changed(rebuild=False)
        self.parts.choose(min(step + len(_PARTS), self.parts.topLevelItemCount() - 1))
        self.parts.blockSignals(False)
        self._build()

    def _changed(self, rebuild: bool) -> None:
        if not (draft := self.draft):
            return
        rows: list[list[Cell]] = [[(part, "accent"), "", ""] for part in _PARTS]
        for number, step in enumerate(draft.get(["steps"]) or [], 1):
            kind = _KINDS.get(step.get("type"), "")
            rows.append(
                [
                    f"{number}. {step.get('id', '')}",
                    (kind, "muted"),
                    (str(step.get("condition", "")), "muted"),
                ]
            )
        self.parts.show_rows(rows)
        kept = "" if draft.at_risk else " Your edit is kept here until you mend or undo it."
        say(
            self.problem,
            draft.problem + kept if draft.problem and draft.can_undo else draft.problem,
        )
        self._lab.design_problem = draft.problem
        self.undo_button.setEnabled(draft.can_undo)
        self.preview_button.setEnabled(not draft.problem)
        if protocol := draft.protocol:
            show = partial(say, self.version)
            self._hashing.run(
                lambda: design_hash(protocol), self._show_version, lambda text: show(text, "bad")
            )
        if rebuild:
            # Not at once, since the control that asks for it is among those that go.
            QTimer.singleShot(0, self, self._build)

    def _show_version(self, design: str) -> None:
        sessions = [
            s for s in self._lab.listing.sessions if not s.header.pilot and s.header.version
        ]
        provenances = [session.header.provenance for session in sessions]
        provenance = "real" if "real" in provenances or not provenances else provenances[-1]
        number = version_of(design, sessions, provenance)
        used = sum(
            s.header.design == design and s.header.provenance == provenance for s in sessions
        )
        state = (
            f"used by {used} session{('s' if used > 1 else '')}. A change makes a new version."
            if used
            else "not used yet."
        )
        say(self.version, f"Version {number}, {state} Changes are saved as you type.", "muted")

    def _build(self) -> None:
        if self.fields:
            self.fields.flush()
        if not (draft := self.draft):
            return
        fields, step = Fields(draft, self._changed), self._step
        if step is not None:
            kind = draft.get(["steps", step, "type"])
            title = f"Step {step + 1}: {_KINDS.get(kind, kind)}"
            rows = (
                list(fields.of(_STEP_TYPES[kind], ["steps", step], ("type",)))
                if kind in _KINDS
                else []
            )
        else:
            title = _PARTS[self.parts.chosen or 0]
            skipped = ("format", "labels", "consent", "words", "steps")
            groups = (
                (fields.of(Design, [], skipped), fields.of(LabelRule, ["labels"])),
                (fields.of(Consent, ["consent"]),),
                (fields.of(Words, ["words"]),),
            )
            rows = [entry for group in groups[self.parts.chosen or 0] for entry in group]
        self.fields = fields
        self._title.setText(title)
        self._area.setWidget(holder(column(form(*rows), None)))
        last = len(draft.get(["steps"]) or []) - 1
        self.remove_button.setEnabled(step is not None)
        self.up_button.setEnabled(bool(step))
        self.down_button.setEnabled(step is not None and step < last)

    def _remove(self) -> None:
        if (step := self._step) is not None:
            self._settled().remove_step(step)
            self._restructured(step)

    def _move(self, by: int) -> None:
        if (step := self._step) is not None:
            self._settled().move_step(step, step + by)
            self._restructured(step + by)

    def _undo(self) -> None:
        self._settled().undo()
        self._restructured((self.parts.chosen or 0) - len(_PARTS))

    def _preview(self) -> None:
        draft, step = self._settled(), self._step
        self.release()
        if draft.protocol and not draft.problem:
            name = None if step is None else draft.protocol.design.steps[step].id
            self.preview = PreviewWindow(Preview(draft.protocol, name))
            self.preview.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
            self.preview.failed.connect(lambda text: message(self, "Preview", text))

    def _ask_protocol(self) -> None:
        choose_files(
            self,
            "Start from",
            lambda paths: self.start_from(str(paths[0])),
            kinds="Protocols (*.toml)",
        )
