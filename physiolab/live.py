"""A model's estimate over time, from live chunks or from a stored session."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from physiolab.analysis.dataset import rescale
from physiolab.analysis.extraction import Extractor, MissingSignal, WindowFeatures
from physiolab.analysis.model import Model
from physiolab.errors import PhysiolabError
from physiolab.signals import Array, Signal, Stream
from physiolab.signals.buffer import SignalBuffer
from physiolab.store.files import replace_whole
from physiolab.store.session import Session
from physiolab.store.spreadsheet import csv_bytes

INTERVAL = 0.25
FILLING = "filling the window"
# How long an estimate waits for a stream that lags behind the others.
_PATIENCE = 3.0


@dataclass(frozen=True)
class Estimate:
    time: float
    probabilities: Array | None
    """By the model's classes, or None; `status` then says what stands in the way."""
    status: str = ""


class _Windows:
    """Windows that end on a fixed grid of times, so that chunking cannot change them."""

    def __init__(self, model: Model) -> None:
        self._extractor = Extractor(model.card.results.recipe)
        if self._extractor.names != model.card.feature_names:
            raise PhysiolabError(
                "This model was trained on a table with other features than its recipe computes, "
                "so it cannot read signals. Train it on a study."
            )
        self._seconds = self._extractor.recipe.window.seconds
        self._buffers: dict[Stream, SignalBuffer] = {}
        self._began: dict[Stream, float] = {}
        self._next: int | None = None

    def push(self, chunks: Iterable[Signal]) -> list[WindowFeatures]:
        for chunk in filter(len, chunks):
            self._keep(chunk)
        if self._next is None:
            return []
        signals = {stream: buffer.signal for stream, buffer in self._buffers.items()}
        try:
            chosen, lacking = self._extractor.choose(signals), ""
        except MissingSignal as missing:
            chosen, lacking = {}, f"this model needs {missing}"
        latest = [float(signals[stream].times[-1]) for stream in chosen or signals]
        # Strictly before, because more samples may yet come with the latest stamp.
        until = max(min(latest) if chosen else -math.inf, max(latest) - _PATIENCE)
        ends = [n * INTERVAL for n in range(self._next, math.ceil(until / INTERVAL))]
        self._next += len(ends)
        full = max((self._began[stream] for stream in chosen), default=0.0) + self._seconds
        return [
            WindowFeatures(end, None, lacking or FILLING)
            if lacking or end < full
            else self._extractor.window(signals, chosen, end)
            for end in ends
        ]

    def _keep(self, chunk: Signal) -> None:
        if self._next is None:
            self._next = math.floor(chunk.times[0] / INTERVAL) + 1
        if buffer := self._buffers.get(chunk.stream):
            buffer.extend(chunk, keep_from=self._next * INTERVAL - self._seconds)
        else:
            self._buffers[chunk.stream] = SignalBuffer(chunk, self._seconds)
            self._began[chunk.stream] = float(chunk.times[0])


class LiveEstimator:
    def __init__(self, model: Model) -> None:
        if not model.card.results.recipe.causal:
            raise PhysiolabError(
                "This model scales features over a person's whole recording, future included, so "
                "it cannot run live. Train it with features.minmax set to window."
            )
        self.model = model
        self.restart()

    def restart(self) -> None:
        """Forget all signal so far."""
        self._windows = _Windows(self.model)

    def push(self, chunks: Iterable[Signal]) -> list[Estimate]:
        """The estimates that these chunks complete."""
        return _estimates(self.model, self._windows.push(chunks))


def predict(model: Model, session: Session) -> list[Estimate]:
    """What the model would have shown live, had it been running during the session."""
    recipe = model.card.results.recipe
    try:
        chosen = Extractor(recipe).choose(signal.stream for signal in session.signals)
    except MissingSignal as missing:
        raise PhysiolabError(
            f"This model needs {missing}, which {session.path.name} does not have."
        ) from None
    signals = [signal for signal in session.signals if signal.stream in chosen and len(signal)]
    return _estimates(model, _Windows(model).push(sorted(signals, key=lambda s: s.times[0])))


def _estimates(model: Model, windows: list[WindowFeatures]) -> list[Estimate]:
    rows = np.array([window.values for window in windows if window.values is not None])
    if len(rows) and not model.card.results.recipe.causal:
        rows = rescale(model.card.feature_names, rows)
    answers = iter(model.predictor.probabilities(rows) if len(rows) else ())
    return [
        Estimate(w.end, None if w.values is None else next(answers), w.problem) for w in windows
    ]


def write_predictions(model: Model, sessions: Iterable[Session], path: Path) -> int:
    """Returns the number of rows that hold an estimate."""
    classes = model.card.results.classes
    rows = [row for session in sessions for row in _rows(model, session)]
    header = ["participant", "session", "time", "state", *(f"p_{name}" for name in classes)]
    header += ["status", "condition", "provenance", "model_provenance", "seen_in_training"]
    replace_whole(path, csv_bytes([header, *rows]))
    return sum(row[3] is not None for row in rows)


def _rows(model: Model, session: Session) -> Iterator[list[object]]:
    results = model.card.results
    seen = session.participant in model.card.trained_on
    for estimate in predict(model, session):
        p, time = estimate.probabilities, estimate.time
        state = (
            [None] * (len(results.classes) + 1)
            if p is None
            else [results.classes[p.argmax()], *p.tolist()]
        )
        condition = next((s.condition for s in session.segments if s.start < time <= s.end), None)
        marks = [session.header.provenance, results.provenance, seen]
        yield [
            session.participant,
            session.path.name,
            time,
            *state,
            estimate.status,
            condition,
            *marks,
        ]
