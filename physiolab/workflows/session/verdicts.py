"""Whether each segment of a session can be used, while the participant is still there."""

from dataclasses import dataclass

from physiolab.errors import PhysiolabError
from physiolab.learning.data.from_study import why_excluded
from physiolab.learning.data.study_defaults import imports_rule, recipe_for
from physiolab.measures.feature_sets import extractor_for
from physiolab.measures.windows import Verdict, judge
from physiolab.store.segments import Segment
from physiolab.store.session import Session
from physiolab.store.study import Study


@dataclass(frozen=True)
class SegmentVerdict:
    segment: Segment
    label: str | None
    usable: bool
    text: str


def session_verdicts(session: Session, others: list[Session] | None = None) -> list[SegmentVerdict]:
    """By the rules that training applies. `others` are the study's sessions, if at hand."""
    if others is None:
        others = Study(session.path.parent.parent).sessions(session.participant)
    if excluded := why_excluded([*others, session])[session]:
        text = f"Not usable: {excluded}"
        return [SegmentVerdict(s, session.label(s), False, text) for s in session.segments]
    try:
        recipe = recipe_for([session], None, {})
    except PhysiolabError as error:
        return [
            SegmentVerdict(s, session.label(s), False, f"Not judged: {error}")
            for s in session.segments
        ]
    rule = recipe.labels if recipe.labels.classes else session.declared_labels
    verdicts = judge(
        session, extractor_for(recipe), session.segments, rule or imports_rule([session])
    )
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
