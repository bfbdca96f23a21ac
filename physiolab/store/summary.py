"""What a session holds, in figures."""

from physiolab.signals import Signal
from physiolab.signals.gaps import Gap, find_gaps, rate_of
from physiolab.store.curation import Exclusion
from physiolab.store.events import Ending, Record
from physiolab.store.session import Provenance, Session


class StreamSummary(Record):
    name: str
    kind: str
    channels: tuple[str, ...]
    unit: str
    rate: float
    samples: int
    gaps: int
    gap_seconds: float


class SegmentSummary(Record):
    step: str
    condition: str
    stimulus: str | None
    exposure: int
    start: float
    seconds: float
    """Without pauses."""
    paused: float
    ending: Ending
    answer: int | None
    label: str | None
    level: str | None
    scores: dict[str, float]


class SessionSummary(Record):
    participant: str
    status: str
    provenance: Provenance
    simulated: bool
    pilot: bool
    version: int | None
    exclusions: list[Exclusion]
    path: str
    streams: list[StreamSummary]
    segments: list[SegmentSummary]


def describe_scores(scores: dict[str, float]) -> str:
    """The main ones of a task and its rating."""
    forms = {
        "hits": "{hits:.0f} of {targets:.0f} found, {false_alarms:.0f} wrong",
        "d_prime": "d′ {d_prime:.1f}",
        "mean_reaction": "{mean_reaction:.2f} s",
        "tlx_raw": "TLX {tlx_raw:.0f}",
        "tlx_weighted": "weighted {tlx_weighted:.0f}",
    }
    return ", ".join(form.format_map(scores) for key, form in forms.items() if key in scores)


def session_gaps(session: Session, signal: Signal) -> list[Gap]:
    """Includes a sensor that fell silent for good before the session ended."""
    return find_gaps(signal, (0.0, session.seconds))


def summarise(session: Session) -> SessionSummary:
    return SessionSummary(
        participant=session.participant,
        status=session.status,
        provenance=session.header.provenance,
        simulated=session.header.provenance == "simulated",
        pilot=session.header.pilot,
        version=session.header.version,
        exclusions=session.exclusions,
        path=str(session.path),
        streams=[_stream(session, signal) for signal in session.signals],
        segments=[
            SegmentSummary(
                step=s.step,
                condition=s.condition,
                stimulus=s.stimulus,
                exposure=s.exposure,
                start=s.start,
                seconds=s.viewed,
                paused=s.paused,
                ending=s.ending,
                answer=s.answer.value if s.answer else None,
                label=session.label(s),
                level=s.level,
                scores=s.scores,
            )
            for s in session.segments
        ],
    )


def _stream(session: Session, signal: Signal) -> StreamSummary:
    stream, gaps = signal.stream, session_gaps(session, signal)
    return StreamSummary(
        name=stream.name,
        kind=stream.kind,
        channels=stream.channels,
        unit=stream.unit,
        rate=round(rate_of(signal), 2) if stream.continuous else 0.0,
        samples=len(signal),
        gaps=len(gaps),
        gap_seconds=sum(gap.seconds for gap in gaps),
    )
