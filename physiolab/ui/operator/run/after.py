"""How the session ended, and whether each segment can be used."""

from PySide6.QtCore import Signal

from physiolab.store.session import Session
from physiolab.store.summary import describe_scores
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.lab import Lab
from physiolab.ui.operator.widgets import Card, button, column, holder, say, scrolling
from physiolab.ui.text import label, set_role
from physiolab.workflows.session.running import Experiment
from physiolab.workflows.session.verdicts import SegmentVerdict, session_verdicts

_OUTCOMES = {
    "complete": "Session complete",
    "withdrawn": "The participant left",
    "aborted": "Session aborted",
    "interrupted": "Session interrupted",
    "declined": "Consent declined",
}


class AfterPanel(Card):
    resume_wanted = Signal(object)

    def __init__(self, lab: Lab) -> None:
        self._lab = lab
        self.verdicts: list[SegmentVerdict] = []
        self.title, self.summary = label(role="title", wrap=True), label(wrap=True)
        self.resume_button = button("Re&sume this session", self._resume, "main")
        self.next_button = button("&Next participant", lab.put_away, "main")
        self._list = scrolling()
        super().__init__(
            self.title, self.summary, (self._list, 1), self.resume_button, self.next_button
        )
        self._judging = Background(self)

    def show_outcome(self, experiment: Experiment) -> None:
        state = experiment.state
        self.title.setText(_OUTCOMES[state.outcome or "interrupted"])
        resumable = state.outcome == "interrupted" and state.session is not None
        self.resume_button.setVisible(resumable)
        set_role(self.next_button, "" if resumable else "main")
        self._show_verdicts([])
        if (path := state.session) is None:
            say(self.summary, experiment.fault or "Nothing was stored.", "muted")
            return
        kept = f"{experiment.setup.header.participant} is saved in {path.name}."
        if state.outcome == "withdrawn":
            kept += " All their sessions are left out of training and exports."
        say(
            self.summary,
            f"{experiment.fault} {kept}".strip(),
            "bad" if experiment.fault else "muted",
        )
        self._judging.run(
            lambda: session_verdicts(Session(path)),
            self._show_verdicts,
            lambda text: say(self.summary, text, "bad"),
        )

    def _show_verdicts(self, verdicts: list[SegmentVerdict]) -> None:
        self.verdicts, entries = verdicts, []
        for verdict in verdicts:
            segment = verdict.segment
            facts = [f"{segment.viewed:.0f} s"]
            if segment.exposure > 1:
                facts.append(f"exposure {segment.exposure}")
            if segment.answer:
                facts.append(f"rated {segment.answer.value} ({segment.answer.text})")
            if segment.scores:
                facts.append(describe_scores(segment.scores))
            if verdict.label:
                facts.append(f"label {verdict.label}")
            name = label(
                ", ".join(filter(None, (segment.name, segment.level))).capitalize(),
                "heading",
                wrap=True,
            )
            words = label(
                f"{'✓' if verdict.usable else '×'} {verdict.text}",
                "good" if verdict.usable else "bad",
                True,
            )
            entries.append(column(name, label(" · ".join(facts), "muted", True), words, spacing=2))
        self._list.setWidget(holder(column(*entries, None, spacing=16)))

    def _resume(self) -> None:
        if self._lab.experiment and (path := self._lab.experiment.state.session):
            self._lab.put_away()
            self.resume_wanted.emit(Session(path))
