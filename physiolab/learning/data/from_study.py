"""Makes a study's table: a row of features for each labelled window of each usable session."""

from dataclasses import replace
from time import perf_counter
from typing import get_args

import numpy as np

from physiolab.core.explaining import explain
from physiolab.core.progress import Progress, no_progress
from physiolab.errors import PhysiolabError
from physiolab.learning.data.dataset import Dataset, LeftOut, Moments, Origin, SessionFacts
from physiolab.learning.data.extra_rows import moment_rows, shifted_rows
from physiolab.learning.data.normalisation import by_person, patchy_rows
from physiolab.learning.data.study_defaults import imports_rule
from physiolab.learning.order import timing
from physiolab.learning.recipe import Recipe
from physiolab.measures.feature_sets import extractor_for
from physiolab.measures.windows import Verdict, judge
from physiolab.signals import Array
from physiolab.store.segments import LabelRule, Segment
from physiolab.store.session import Provenance, Session
from physiolab.store.study import Study, have_left
from physiolab.store.summary import session_gaps


def build_dataset(
    study: Study, recipe: Recipe, progress: Progress = no_progress, for_training: bool = False
) -> Dataset:
    """`for_training` adds the rows that are never scored."""
    sessions, left_out = _eligible(study)
    rows = _Rows(recipe, for_training, imports_rule(sessions), left_out)
    progress("Loading the features (their first use compiles them)", 0.0)
    rows.extractor.load()
    seconds = 0.0
    for done, listed in enumerate(sessions):
        progress("Computing features", done / len(sessions))
        # A fresh snapshot, so that only one session's signals are in memory at a time.
        try:
            session = Session(listed.path).loaded()
        except (PhysiolabError, OSError) as error:
            rows.left_out.append(LeftOut(session=_name(listed), reason=explain(error)))
            continue
        began = perf_counter()
        verdicts = rows.add(session)
        seconds += perf_counter() - began
        if for_training:
            rows.add_moments(session, verdicts)
            rows.describe(session)
    began = perf_counter()
    dataset = _normalised(rows.dataset(sessions[0].header.provenance), recipe)
    return replace(dataset, seconds=seconds + perf_counter() - began)


class _Rows:
    def __init__(
        self, recipe: Recipe, for_training: bool, imports: LabelRule, left_out: list[LeftOut]
    ) -> None:
        self.extractor, self.left_out = extractor_for(recipe), left_out
        self._recipe, self._imports = recipe, imports
        extras = for_training and recipe.causal
        self._shifts = (
            extras and bool(recipe.window.stride) and recipe.window.placement == "sliding"
        )
        self._rows: list[tuple[Array, str, str, Origin]] = []
        self._shifted: list[Array] = []
        self._moments: list[tuple[Array, str, str, str, float, float]] = []
        self._started: dict[str, float] = {}
        self._sessions: list[SessionFacts] = []
        self._segments: list[Segment] = []
        self._classes: dict[str, None] = {}

    def add(self, session: Session) -> list[Verdict]:
        """Returns the verdicts on its labelled segments."""
        rule, seconds = self._recipe.labels, self._recipe.window.seconds
        if not rule.classes:
            rule = session.declared_labels or self._imports
        self._started[session.name] = session.header.started.timestamp()
        self._classes |= dict.fromkeys(rule.classes)
        self._segments += session.segments
        segments = [
            s
            for s in session.segments
            if rule.label(s) or (not rule.conditions and session.asks_about(s))
        ]
        labelled = []
        for verdict in judge(session, self.extractor, segments, rule):
            s = verdict.segment
            if problem := (verdict.problem if verdict.label else "it has no rating"):
                self.left_out.append(
                    LeftOut(session=_name(session), segment=s.name, reason=problem)
                )
            if not verdict.label:
                continue
            labelled.append(verdict)
            where = (session.name, s.step, s.condition, s.name, s.exposure)
            for w in verdict.windows:
                assert w.values is not None
                origin = Origin(*where, w.end - seconds, w.end, w.end - s.start, w.loss)
                self._rows.append((w.values, verdict.label, session.participant, origin))
        if self._shifts:
            self._shifted.append(shifted_rows(session, self.extractor, labelled))
        return labelled

    def add_moments(self, session: Session, verdicts: list[Verdict]) -> None:
        if self._recipe.causal and any(verdict.usable for verdict in verdicts):
            self._moments += moment_rows(session, self.extractor, verdicts)

    def describe(self, session: Session) -> None:
        used = self.extractor.choose(signal.stream for signal in session.signals)
        gaps = [
            session_gaps(session, signal) for signal in session.signals if signal.stream in used
        ]
        lost, count = max(((sum(g.seconds for g in own), len(own)) for own in gaps), default=(0, 0))
        who = (session.name, session.participant, session.demographics, session.header.version)
        self._sessions.append(SessionFacts(*who, session.seconds, count, float(lost)))

    def dataset(self, provenance: Provenance) -> Dataset:
        if not self._rows:
            conditions = dict.fromkeys(segment.condition for segment in self._segments)
            raise PhysiolabError(_why_empty(self.left_out, list(conditions)))
        values, labels, people, origins = zip(*self._rows, strict=True)
        sessions, ends = np.array([o.session for o in origins]), np.array([o.end for o in origins])
        started = np.array([self._started[origin.session] for origin in origins])
        moments = [np.array(field) for field in zip(*self._moments, strict=True)]
        return Dataset(
            self.extractor.names,
            np.array(values),
            np.array(labels),
            tuple(self._classes),
            np.array(people),
            provenance,
            origins,
            self.left_out,
            segments=self._segments,
            sessions=self._sessions,
            shifted=np.concatenate(self._shifted) if self._shifts else None,
            moments=Moments(*moments) if moments else None,
            timing=timing(np.array(people), sessions, started, ends),
        )


def _normalised(data: Dataset, recipe: Recipe) -> Dataset:
    strict = recipe.features.columns == "complete"
    if strict and (patchy := patchy_rows(data.names, data.values)).any():
        reason = f"{patchy.sum()} windows lack a signal that the others have"
        left_out = [*data.left_out, LeftOut(session="All sessions", reason=reason)]
        data = replace(data.rows(~patchy), left_out=left_out)
    return by_person(replace(data, raw=data.values if strict else None), recipe)


def _name(session: Session) -> str:
    # The name of its file may hold a code that has since been corrected.
    source = session.header.source if len(set(session.codes)) == 1 else None
    if not source or session.participant in source.file or not source.names_participant:
        return source.file if source else session.participant
    return f"{session.participant} ({source.file})"


def why_not_analysed(sessions: list[Session]) -> dict[Session, str]:
    """Empty for those that are: the most real provenance that the study has, since none mix."""
    present = {session.header.provenance for session in sessions if not session.header.pilot}
    best = next((p for p in get_args(Provenance) if p in present), None)
    excluded, first_import = why_excluded(sessions), dict[str, Session]()

    def reason(session: Session) -> str:
        header = session.header
        if header.pilot:
            return "a pilot run"
        if header.provenance != best:
            return f"a {header.provenance} session, which never mixes with {best} ones"
        if excluded[session]:
            return excluded[session]
        if header.source and not header.source.names_participant and len(session.codes) == 1:
            return "nobody knows whose it is; give it a participant code"
        if header.source:
            first = first_import.setdefault(header.source.fingerprint, session)
            if first is not session:
                return f"the same recording as {first.name}"
        return "it is still being recorded" if session.status == "recording" else ""

    return {session: reason(session) for session in sessions}


def why_excluded(sessions: list[Session]) -> dict[Session, str]:
    """What the operator or the participant has decided against each, or nothing."""
    left = have_left(sessions)
    people = {s.participant: e for s in sessions for e in s.exclusions if e.scope == "person"}

    def reason(session: Session) -> str:
        if session.participant.casefold() in left:
            return "the participant left the study"
        own = next((e for e in session.exclusions if e.scope == "session"), None)
        exclusion = people.get(session.participant, own)
        return f"excluded ({exclusion.reason})" if exclusion else ""

    return {session: reason(session) for session in sessions}


def _eligible(study: Study) -> tuple[list[Session], list[LeftOut]]:
    listing = study.require().listing()
    left_out = [LeftOut(session="A session", reason=problem) for problem in listing.problems]
    reasons = why_not_analysed(listing.sessions)
    left_out += [
        LeftOut(session=_name(s), reason=reason) for s, reason in reasons.items() if reason
    ]
    sessions = [session for session, reason in reasons.items() if not reason]
    if not sessions:
        raise PhysiolabError(
            _why_empty(left_out, [])
            if left_out
            else f"{study.path} holds no session. Run a participant or import recordings first."
        )
    return sessions, left_out


def _why_empty(left_out: list[LeftOut], conditions: list[str]) -> str:
    if not left_out:
        return (
            "No segment has a label. Without ratings, name the conditions that are the classes "
            f"(labels.conditions); this study has: {', '.join(conditions) or 'none'}."
        )
    more = f"\n  and {len(left_out) - 8} more" if len(left_out) > 8 else ""
    return "No session gave a window:" + "".join(f"\n  {item}" for item in left_out[:8]) + more
