"""One stored session: its timeline, its segments, and what has been excluded."""

from dataclasses import dataclass
from pathlib import Path

from physiolab.store.events import Start
from physiolab.store.session import Session
from physiolab.store.summary import SessionSummary, StreamSummary, describe_scores, summarise
from physiolab.ui.operator.background import Background
from physiolab.ui.operator.plots.channel_rows import ChannelRow, channel_rows, poor_stretches
from physiolab.ui.operator.plots.timeline import Poor, Timeline
from physiolab.ui.operator.widgets import Card, Cell, Part, Table, row, say
from physiolab.ui.text import label
from physiolab.workflows.session.verdicts import SegmentVerdict, session_verdicts

_HELP = "Drag to select; wheel to zoom; right-drag to move. Red is a gap, amber poor contact."
_EXTRAS = 3


@dataclass(frozen=True)
class Opened:
    session: Session
    summary: SessionSummary
    channel_rows: list[ChannelRow]


def open_session(path: Path) -> Opened:
    session = Session(path)
    return Opened(session, summarise(session), channel_rows(session))


class SessionView(Card):
    def __init__(self, *actions: Part) -> None:
        self.opened: Opened | None = None
        self._verdicts: list[SegmentVerdict] = []
        self.title, self.caveat = label(role="title"), label(role="caveat")
        self.facts, self.timeline = label(role="muted", wrap=True), Timeline()
        self.excluded = label(role="warning", wrap=True)
        self.segments = Table(
            "Segment", "Length", "Rating or score", "Label", "Verdict", selectable=True
        )
        self.segments.setFixedHeight(136)
        super().__init__(
            row(self.title, self.caveat, None, *actions),
            self.facts,
            self.excluded,
            (self.timeline, 1),
            label(_HELP, "muted", wrap=True),
            self.segments,
        )
        self._loading, self._judging = Background(self), Background(self)
        self.segments.itemActivated.connect(self._zoom_to_segment)

    def show_session(self, session: Session) -> None:
        self.title.setText(session.participant)
        say(self.caveat, ", ".join(session.marks).capitalize())
        if self.opened and self.opened.session.path != session.path:
            # So that nothing is decided about one session while another is still on show.
            self.opened = None
            self.segments.clearSelection()
        self._judging.cancel()
        self._loading.run(lambda: open_session(session.path), self._show, self._failed)

    def _failed(self, text: str) -> None:
        self.opened = None
        say(self.facts, text, "bad")
        self.segments.show_rows([])
        self.timeline.hide()

    def _show(self, opened: Opened) -> None:
        self.opened, self._verdicts, session = opened, [], opened.session
        about = [str(fact) for _, fact in session.demographics if fact]
        if session.header.version:
            about.append(f"protocol version {session.header.version}")
        if session.codes[0] != session.participant:
            about.append(f"recorded as {session.codes[0]}")
        extras = [
            f"Started despite “{o.found}” Reason: {o.reason}"
            for e in session.events
            if isinstance(e, Start)
            for o in e.overrides
        ]
        streams = " · ".join([*map(_describe, opened.summary.streams), *about])
        say(self.facts, "\n".join([streams, *extras[:_EXTRAS]]), "muted")
        excluded = [f"{e.scope} ({e.reason})" for e in session.exclusions]
        more = ", …" if len(excluded) > _EXTRAS else ""
        say(self.excluded, (f"Excluded: {', '.join(excluded[:_EXTRAS])}{more}" if excluded else ""))
        self.timeline.show()
        self.timeline.show_session(session, opened.channel_rows)
        self._list_segments()
        self._judging.run(
            lambda: (
                session_verdicts(session),
                [poor_stretches(each.source) for each in opened.channel_rows],
            ),
            self._judged,
            lambda text: say(self.facts, text, "bad"),
        )

    def _judged(self, found: tuple[list[SegmentVerdict], list[Poor]]) -> None:
        self._verdicts, self.timeline.poor = found
        self.timeline.update()
        self._list_segments()

    def _list_segments(self) -> None:
        assert self.opened
        session, rows = self.opened.session, list[list[Cell]]()
        verdicts: list[Cell] = [
            (f"✓ {v.text}", "good") if v.usable else (f"× {v.text}", "bad") for v in self._verdicts
        ] or [("…", "muted")] * len(session.segments)
        for s, verdict in zip(session.segments, verdicts, strict=True):
            name = ", ".join(filter(None, (s.name, s.level))) + (
                f" (exposure {s.exposure})" if s.exposure > 1 else ""
            )
            answer = f"{s.answer.value} {s.answer.text}" if s.answer else describe_scores(s.scores)
            rows.append([name, f"{s.viewed:.1f} s", answer, session.label(s) or "", verdict])
        self.segments.show_rows(rows)

    def _zoom_to_segment(self) -> None:
        if self.opened and (number := self.segments.chosen) is not None:
            segment = self.opened.session.segments[number]
            self.timeline.look_at(
                segment.start - segment.seconds / 20, segment.end + segment.seconds / 20
            )


def _describe(s: StreamSummary) -> str:
    gaps = f", {s.gaps} gap{('s' if s.gaps > 1 else '')} ({s.gap_seconds:.1f} s)" if s.gaps else ""
    return f"{s.name}: {f'{s.rate:.3g} Hz' if 0 < s.rate < 999 else f'{s.samples:,} samples'}{gaps}"
