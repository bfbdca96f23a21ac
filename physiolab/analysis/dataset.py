"""The table that a recipe makes of a study: one row of features for each labelled window."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import get_args

import numpy as np

from physiolab.analysis.extraction import Extractor, MissingSignal, WindowFeatures
from physiolab.analysis.recipe import Recipe
from physiolab.errors import PhysiolabError
from physiolab.features.scaling import rescale_together
from physiolab.signals import Array
from physiolab.store.events import Record
from physiolab.store.segments import LabelRule, Segment
from physiolab.store.session import Provenance, Session
from physiolab.store.study import Study

Progress = Callable[[str, float], None]
"""Called with what is being done, and the share of it that is finished."""

_BROKEN_OFF = {
    "skipped": "skipped by the operator",
    "repeated": "broken off to be repeated",
    "failed": "the stimulus did not play to its end",
    "cut short": "cut short when the session ended",
}


def no_progress(stage: str, share: float) -> None:
    """For callers that have nowhere to show it."""


class LeftOut(Record):
    session: str
    segment: str = ""
    reason: str

    def __str__(self) -> str:
        return f"{', '.join(filter(None, (self.session, self.segment)))}: {self.reason}"


@dataclass(frozen=True)
class Origin:
    """Where in the study a row comes from."""

    session: str
    step: str
    condition: str
    exposure: int
    start: float
    end: float
    loss: float


@dataclass(frozen=True)
class Dataset:
    names: tuple[str, ...]
    values: Array
    labels: Array
    classes: tuple[str, ...]
    participants: Array | None
    provenance: Provenance = "real"
    origins: Sequence[Origin] = ()
    left_out: Sequence[LeftOut] = ()
    seconds: float = 0.0
    """Time spent on features, without reading files."""


@dataclass(frozen=True)
class Verdict:
    """What one segment gives a recipe."""

    segment: Segment
    label: str | None
    windows: list[WindowFeatures] = field(default_factory=list)
    problem: str = ""
    """Why it gave no window, or fewer than its length allows."""

    @property
    def usable(self) -> bool:
        return bool(self.windows)


def judge(session: Session, extractor: Extractor) -> Iterator[Verdict]:
    """A verdict for every segment. Those that the label rule leaves unlabelled are judged too."""
    rule = _rule(session, extractor.recipe)
    signals = {signal.stream: signal for signal in session.signals}
    try:
        chosen, lacking = extractor.choose(signals), ""
    except MissingSignal as missing:
        chosen, lacking = {}, f"no {missing} was recorded"
    for segment in session.segments:
        label, ends = rule.label(segment), _window_ends(segment, extractor.recipe)
        if problem := lacking or _BROKEN_OFF.get(segment.ending):
            yield Verdict(segment, label, problem=problem)
        elif not ends:
            need = extractor.recipe.window.seconds
            yield Verdict(
                segment, label, problem=f"too short ({segment.seconds:.1f} s, needs {need:g} s)"
            )
        else:
            windows = [
                WindowFeatures(end, None, "a pause in the window")
                if any(
                    a < end and b > end - extractor.recipe.window.seconds for a, b in segment.pauses
                )
                else extractor.window(signals, chosen, end)
                for end in ends
            ]
            good = [window for window in windows if window.values is not None]
            yield Verdict(segment, label, good, _count_problems(windows))


def _rule(session: Session, recipe: Recipe) -> LabelRule:
    return recipe.labels if recipe.labels.classes else session.header.labels


def _window_ends(segment: Segment, recipe: Recipe) -> list[float]:
    """Windows are laid back from the segment's end."""
    window = recipe.window
    spare = segment.seconds - window.seconds + 1e-9
    if spare < 0:
        return []
    hop = window.seconds * (1 - window.overlap)
    count = 1 if window.placement == "last" else int(spare / hop) + 1
    return [segment.end - hop * i for i in reversed(range(count))]


def _count_problems(windows: list[WindowFeatures]) -> str:
    if len(windows) == 1:
        return windows[0].problem
    problems = Counter(window.problem for window in windows if window.problem)
    return "; ".join(f"{text} in {n} of {len(windows)} windows" for text, n in problems.items())


def build_dataset(study: Study, recipe: Recipe, progress: Progress = no_progress) -> Dataset:
    extractor = Extractor(recipe)
    sessions, left_out = _eligible(study)
    provenance = sessions[0].header.provenance
    rows: list[tuple[Array, str, str]] = []
    origins: list[Origin] = []
    classes: dict[str, None] = {}
    conditions: dict[str, None] = {}
    seconds = 0.0
    for done, listed in enumerate(sessions):
        progress("Computing features", done / len(sessions))
        # A fresh snapshot, so that only one session's signals are in memory at a time.
        session, name = Session(listed.path), _name(listed)
        try:
            _ = session.signals
        except PhysiolabError as error:
            left_out.append(LeftOut(session=name, reason=str(error)))
            continue
        began = perf_counter()
        rule = _rule(session, recipe)
        classes |= dict.fromkeys(rule.classes)
        conditions |= dict.fromkeys(segment.condition for segment in session.segments)
        session.segments = [
            s
            for s in session.segments
            if rule.label(s) or (not rule.conditions and session.asks_about(s))
        ]
        for verdict in judge(session, extractor):
            segment = verdict.segment
            if problem := (verdict.problem if verdict.label else "it has no rating"):
                what = segment.stimulus or segment.condition
                left_out.append(LeftOut(session=name, segment=what, reason=problem))
            for window in verdict.windows:
                if verdict.label and window.values is not None:
                    rows.append((window.values, verdict.label, session.participant))
                    where = (session.path.name, segment.step, segment.condition, segment.exposure)
                    span = (window.end - recipe.window.seconds, window.end)
                    origins.append(Origin(*where, *span, window.loss))
        seconds += perf_counter() - began
    if not rows:
        raise PhysiolabError(_why_empty(left_out, list(conditions)))
    values, labels, people = (np.array(column) for column in zip(*rows, strict=True))
    if recipe.features.minmax == "participant":
        for person in set(people):
            values[people == person] = rescale(extractor.names, values[people == person])
    return Dataset(
        extractor.names,
        values,
        labels,
        tuple(classes),
        people,
        provenance,
        origins,
        left_out,
        seconds,
    )


def rescale(names: Sequence[str], values: Array) -> Array:
    """Scale the normalised features by the minimum and maximum over all of these rows."""
    values = values.copy()
    for name in names:
        if name.startswith(("nabp", "nmv")) and name.endswith("_mean"):
            sd = name.removesuffix("mean") + "sd"
            columns = [names.index(n) for n in (name[1:], sd[1:], name, sd)]
            values[:, columns[2:]] = rescale_together(*values[:, columns].T).T
    return values


def _name(session: Session) -> str:
    return session.header.source.file if session.header.source else session.participant


def _eligible(study: Study) -> tuple[list[Session], list[LeftOut]]:
    """The sessions of the most real provenance that the study has; provenances never mix."""
    listing = study.require().listing()
    left_out = [LeftOut(session="A session", reason=problem) for problem in listing.unreadable]
    present = {session.header.provenance for session in listing.sessions}
    best = next((p for p in get_args(Provenance) if p in present), None)
    sessions = []
    for session in listing.sessions:
        header = session.header
        if header.provenance != best:
            reason = f"a {header.provenance} session, which never mixes with {best} ones"
        elif session.status == "withdrawn":
            reason = "the participant left the study"
        elif session.status == "recording":
            reason = "it is still being recorded"
        elif header.source and not header.source.names_participant:
            reason = "nobody knows whose it is; import it again with a participant code"
        else:
            sessions.append(session)
            continue
        left_out.append(LeftOut(session=_name(session), reason=reason))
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
