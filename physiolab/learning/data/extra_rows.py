"""Windows beside the scored ones: to train on, and to see what the live estimate shows."""

from collections.abc import Iterator, Sequence

import numpy as np

from physiolab.measures.extractor import Extractor
from physiolab.measures.windows import Verdict, windows_of
from physiolab.signals import Array
from physiolab.store.session import Session

_MOMENT_SECONDS = 3.0


def shifted_rows(session: Session, extractor: Extractor, verdicts: Sequence[Verdict]) -> Array:
    """By window, shift and feature: those between each and the one before. All NaN for none."""
    window = extractor.recipe.window
    shifts = (
        window.stride * np.arange(1, window.hop // window.stride) if window.stride else np.empty(0)
    )
    ends = [np.subtract.outer([w.end for w in v.windows], shifts).ravel() for v in verdicts]
    inside = [
        own - window.seconds >= v.segment.start for v, own in zip(verdicts, ends, strict=True)
    ]
    wanted = [
        (v.segment, own[ok].tolist()) for v, own, ok in zip(verdicts, ends, inside, strict=True)
    ]
    count = sum(len(verdict.windows) for verdict in verdicts)
    rows = np.full((count * len(shifts), len(extractor.names)), np.nan, np.float32)
    computed = (w for own in windows_of(session, extractor, wanted) for w in own)
    for place, found in zip(np.flatnonzero(np.concatenate([[], *inside])), computed, strict=True):
        rows[place] = np.nan if found.values is None else found.values
    return rows.reshape(count, len(shifts), len(extractor.names))


def moment_rows(
    session: Session, extractor: Extractor, verdicts: Sequence[Verdict]
) -> Iterator[tuple[Array, str, str, str, float, float]]:
    """The fields of `Moments`, every few seconds from each usable segment's very start."""
    settled = min(float(s.times[0]) for s in session.signals if len(s)) + extractor.settling
    wanted, labels, changed = [], [], []
    for before, verdict in zip([None, *verdicts], verdicts, strict=False):
        if verdict.usable and verdict.label:
            segment = verdict.segment
            times = np.arange(segment.start + 1, segment.end, _MOMENT_SECONDS)
            wanted.append((segment, times[times >= settled].tolist()))
            labels.append(verdict.label)
            changed.append(segment.start if before and before.label != verdict.label else np.nan)
    for windows, label, change in zip(
        windows_of(session, extractor, wanted), labels, changed, strict=True
    ):
        for w in windows:
            if w.values is not None:
                yield w.values, label, session.participant, session.name, w.end, w.end - change
