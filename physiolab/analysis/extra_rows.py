"""Windows beside the scored ones: to train on, and to see how soon a change is followed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from physiolab.analysis.extraction.base import Extractor
from physiolab.analysis.windows import Verdict, windows_of
from physiolab.signals import Array
from physiolab.store.session import Session

_SINCE = (1, 3, 5, 7, 10, 13, 16, 20, 25, 30, 45, 60)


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


def probe_rows(
    session: Session, extractor: Extractor, verdicts: Sequence[Verdict]
) -> Iterator[tuple[Array, str, str, int]]:
    """Values, label, participant and seconds since the segment began, where its label is new."""
    changes = [
        now for before, now in pairwise(verdicts) if before.label != now.label and now.usable
    ]
    wanted = [
        (v.segment, [v.segment.start + since for since in _SINCE if since <= v.segment.seconds])
        for v in changes
    ]
    for verdict, windows in zip(changes, windows_of(session, extractor, wanted), strict=True):
        for since, window in zip(_SINCE, windows, strict=False):
            if window.values is not None and verdict.label:
                yield window.values, verdict.label, session.participant, since
