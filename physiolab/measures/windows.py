"""Which windows each segment of a session gives a recipe."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from physiolab.measures.extractor import Extractor, WindowFeatures
from physiolab.measures.settings import Measuring
from physiolab.store.segments import LabelRule, Segment
from physiolab.store.session import Session

_BROKEN_OFF = {
    "skipped": "skipped by the operator",
    "repeated": "broken off to be repeated",
    "failed": "the stimulus did not play to its end",
    "cut short": "cut short when the session ended",
}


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


def judge(
    session: Session, extractor: Extractor, segments: Sequence[Segment], rule: LabelRule
) -> Iterator[Verdict]:
    """A verdict for each segment. Those that the label rule leaves unlabelled are judged too."""
    recipe, lacking = extractor.recipe, extractor.lacking(s.stream for s in session.signals)
    problems = [
        f"no {lacking} was recorded" if lacking else _refusal(session, segment)
        for segment in segments
    ]
    wanted = [
        (s, [] if p else _window_ends(s, recipe)) for s, p in zip(segments, problems, strict=True)
    ]
    computed = windows_of(session, extractor, wanted)
    for segment, problem, windows in zip(segments, problems, computed, strict=True):
        if not problem and not windows:
            problem = f"too short ({segment.seconds:.1f} s, needs {recipe.window.seconds:g} s)"
        good = [window for window in windows if window.values is not None]
        yield Verdict(segment, rule.label(segment), good, problem or _count_problems(windows))


def windows_of(
    session: Session, extractor: Extractor, wanted: Sequence[tuple[Segment, Sequence[float]]]
) -> Iterator[list[WindowFeatures]]:
    """For each segment, the windows with those ends. They are computed all at once."""
    signals, seconds = {s.stream: s for s in session.signals}, extractor.recipe.window.seconds
    if stretches := [e for e in session.exclusions if e.scope == "stretch"]:
        # So that they do not count in a later window's look-back either.
        signals = {
            stream: signal.without([(e.start, e.end) for e in stretches])
            for stream, signal in signals.items()
        }
    everything = [end for _, ends in wanted for end in ends]
    computed = iter(extractor.windows(signals, extractor.choose(signals), everything))
    for segment, ends in wanted:
        barred = [(a, b, "a pause in the window") for a, b in segment.pauses]
        barred += [(e.start, e.end, f"excluded ({e.reason})") for e in stretches]
        windows = list(islice(computed, len(ends)))
        for start, end, why in barred:
            windows = [
                WindowFeatures(w.end, None, why) if start < w.end < end + seconds else w
                for w in windows
            ]
        yield windows


def _refusal(session: Session, segment: Segment) -> str:
    for e in session.exclusions:
        if e.scope == "segment" and e.start == segment.start:
            return f"excluded ({e.reason})"
    return _BROKEN_OFF.get(segment.ending, "")


def _window_ends(segment: Segment, recipe: Measuring) -> list[float]:
    """Windows are laid back from the segment's end."""
    window = recipe.window
    spare = segment.seconds - window.seconds + 1e-9
    if spare < 0:
        return []
    hop = window.hop
    count = 1 if window.placement == "last" else int(spare / hop) + 1
    return [segment.end - hop * i for i in reversed(range(count))]


def _count_problems(windows: list[WindowFeatures]) -> str:
    if len(windows) == 1:
        return windows[0].problem
    problems = Counter(window.problem for window in windows if window.problem)
    return "; ".join(f"{text} in {n} of {len(windows)} windows" for text, n in problems.items())
