"""Whether each segment of a session can be used, while the participant is still there."""

from dataclasses import dataclass

from physiolab.analysis.extraction import extractor_for
from physiolab.analysis.recipe import load_recipe
from physiolab.analysis.windows import Verdict, judge
from physiolab.errors import PhysiolabError
from physiolab.store.segments import Segment
from physiolab.store.session import Session


@dataclass(frozen=True)
class SegmentVerdict:
    segment: Segment
    label: str | None
    usable: bool
    text: str


def session_verdicts(session: Session) -> list[SegmentVerdict]:
    """By the rules of the protocol's recipe, which are the ones that training applies."""
    try:
        recipe = load_recipe(
            session.header.recipe, () if session.header.recipe else ["window.placement=sliding"]
        )
    except PhysiolabError as error:
        return [
            SegmentVerdict(s, session.label(s), False, f"Not judged: {error}")
            for s in session.segments
        ]
    if session.header.source:
        present = {signal.stream.kind for signal in session.signals}
        kinds = tuple(kind for kind in recipe.signals if kind in present) or recipe.signals
        recipe = recipe.model_copy(update={"signals": kinds})
    verdicts = judge(session, extractor_for(recipe), session.segments)
    return [_in_words(session, verdict) for verdict in verdicts]


def _in_words(session: Session, verdict: Verdict) -> SegmentVerdict:
    segment, usable, problem = verdict.segment, verdict.usable, verdict.problem
    if usable and not verdict.label and session.asks_about(segment):
        usable, problem = False, "it has no rating"
    text = (
        f"Not usable: {problem}"
        if not usable
        else f"Usable, but {problem}"
        if problem
        else "Usable"
    )
    return SegmentVerdict(segment, verdict.label, usable, text)
