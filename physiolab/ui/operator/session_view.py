"""One stored session: its signals over time, its segments and its streams."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer

from physiolab.experiment.verdicts import SegmentVerdict, session_verdicts
from physiolab.signals import Array, Kind, Signal
from physiolab.signals.units import microvolts_per_unit
from physiolab.store.events import Start
from physiolab.store.session import Session
from physiolab.store.summary import SessionSummary, describe_scores, summarise
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.plots.plot import Plot
from physiolab.ui.operator.plots.series import comfortable_range, slow_curve
from physiolab.ui.operator.plots.traces import Traces
from physiolab.ui.operator.widgets import Card, Part, Table, minutes, row, say
from physiolab.ui.text import label

_REACH_MICROVOLTS = 150.0


@dataclass(frozen=True)
class Opened:
    session: Session
    summary: SessionSummary
    verdicts: list[SegmentVerdict]
    eeg: Signal | None
    gsr: tuple[Array, Array] | None


def _open(path: Path) -> Opened:
    session = Session(path)
    first = {signal.stream.kind: signal for signal in reversed(session.signals) if len(signal)}
    gsr = slow_curve(first[Kind.GSR]) if Kind.GSR in first else None
    return Opened(session, summarise(session), session_verdicts(session), first.get(Kind.EEG), gsr)


class SessionView(Card):
    def __init__(self, *actions: Part) -> None:
        self.opened: Opened | None = None
        self.title, self.caveat = label(role="title"), label(role="caveat")
        self.facts = label(role="muted", wrap=True)
        self.traces = Traces("Time (s)")
        self.gsr = Plot("Time (s)", "GSR (µS)")
        self._scale = label(f"EEG, ±{_REACH_MICROVOLTS:.0f} µV a channel", "muted")
        self.segments = Table("Segment", "Length", "Rating or score", "Label", "Verdict")
        self.segments.setFixedHeight(136)
        super().__init__(
            row(self.title, self.caveat, None, *actions),
            self.facts,
            self._scale,
            (self.traces, 3),
            (self.gsr, 2),
            self.segments,
        )
        self._loading = Background(self)
        self._redraw = QTimer(self, singleShot=True, interval=0)
        self._redraw.timeout.connect(self._draw)
        self.traces.getViewBox().sigResized.connect(lambda: self._redraw.start())

    def show_session(self, session: Session) -> None:
        self.title.setText(session.participant)
        provenance = session.header.provenance
        say(self.caveat, "" if provenance == "real" else provenance.capitalize())
        self._loading.run(lambda: _open(session.path), self._show, self._failed)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and getattr(self, "opened", None):
            self._redraw.start()
        super().changeEvent(event)

    def _failed(self, text: str) -> None:
        self.opened = None
        say(self.facts, text, "bad")
        self.segments.show_rows([])
        for part in (self._scale, self.traces, self.gsr):
            part.hide()

    def _show(self, opened: Opened) -> None:
        self.opened, session = opened, opened.session
        lines = [
            f"{s.name}: {s.samples:,} samples"
            + (f" at {s.rate:.0f} Hz" if s.rate else "")
            + (
                f", {s.gaps} gap{'s' * (s.gaps > 1)} ({s.gap_seconds:.1f} s)"
                if s.gaps
                else ", no gaps" * bool(s.rate)
            )
            for s in opened.summary.streams
        ]
        extras = [
            f"Started despite “{o.found}” Reason: {o.reason}"
            for e in session.events
            if isinstance(e, Start)
            for o in e.overrides
        ]
        extras += [f"Note at {minutes(note.t)}: {note.text}" for note in session.notes]
        more = [f"… and {len(extras) - 4} more in the session's folder."] if len(extras) > 4 else []
        say(self.facts, "\n".join([" · ".join(lines), *extras[:4], *more]), "muted")
        self._draw()

    def _draw(self) -> None:
        if not (opened := self.opened):
            return
        self.segments.show_rows(
            [
                [
                    ", ".join(filter(None, (v.segment.name, v.segment.level)))
                    + f" (exposure {v.segment.exposure})" * (v.segment.exposure > 1),
                    f"{v.segment.seconds:.1f} s",
                    f"{v.segment.answer.value} {v.segment.answer.text}"
                    if v.segment.answer
                    else describe_scores(v.segment.scores),
                    v.label or "",
                    (f"✓ {v.text}", "good") if v.usable else (f"× {v.text}", "bad"),
                ]
                for v in opened.verdicts
            ]
        )
        end = max(opened.session.seconds, 1.0)
        marks = [(s.start, s.condition) for s in opened.session.segments]
        self._scale.setVisible(opened.eeg is not None)
        self.traces.setVisible(opened.eeg is not None)
        self.gsr.setVisible(opened.gsr is not None)
        if opened.eeg:
            self.traces.show_signal(
                opened.eeg,
                0.0,
                end,
                0.0,
                _REACH_MICROVOLTS / microvolts_per_unit(opened.eeg.stream),
            )
            self.traces.show_marks(marks)
        if opened.gsr:
            self.gsr.show_curves([opened.gsr])
            self.gsr.setRange(
                xRange=(0, end), yRange=comfortable_range(opened.gsr[1], 1.0), padding=0
            )
            self.gsr.show_marks([(time, "" if opened.eeg else name) for time, name in marks])
