"""Estimates on a fixed grid of times, so that how the samples arrive cannot change them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.learning.data.normalisation import normalise
from physiolab.learning.model import Model
from physiolab.learning.states import CANT_TELL, StateRule
from physiolab.measures.extractor import CALIBRATING, WindowFeatures
from physiolab.measures.feature_sets import extractor_for, feature_words
from physiolab.signals import Array, Signal, Stream
from physiolab.signals.buffer import SignalBuffer
from physiolab.store.session import Session

INTERVAL = 0.25
FILLING = "filling the window"
# How long an estimate waits for a stream that lags behind the others.
_PATIENCE = 3.0
# A slow sensor's value may stand for about a minute.
_SPARE_SECONDS = 75.0


@dataclass(frozen=True)
class Estimate:
    time: float
    probabilities: Array | None
    """By the model's classes, or None; `status` then says what stands in the way."""
    status: str = ""
    features: Array | None = None
    state: str | None = None
    """The class, where there is evidence for one. Otherwise `status` says "can't tell"."""


class _Windows:
    def __init__(self, model: Model) -> None:
        self.extractor, self._used = extractor_for(model.card.results.recipe), set(model.used)
        if self.extractor.names != model.card.feature_names:
            raise PhysiolabError(
                "This model was trained on a table with other features than its recipe computes, "
                "so it cannot read signals. Train it on a study."
            )
        self._buffers: dict[Stream, SignalBuffer] = {}
        self._began: dict[Stream, float] = {}
        self._next: int | None = None
        self._newest = -math.inf

    def lacking(self, streams: Iterable[Stream]) -> str:
        streams = list(streams)
        return self.extractor.lacking(streams, self._used) or self.extractor.lacking(streams)

    def push(self, chunks: Iterable[Signal], complete: float | None) -> list[WindowFeatures]:
        # The earliest first, since the grid starts there.
        for chunk in sorted(filter(len, chunks), key=lambda chunk: chunk.times[0]):
            self._keep(chunk)
        if self._next is None:
            return []
        signals = {stream: buffer.signal for stream, buffer in self._buffers.items()}
        chosen, lacking = self.extractor.choose(signals), self.lacking(signals)
        if complete is None:
            latest = [] if lacking else [float(signals[stream].times[-1]) for stream in chosen]
            # Strictly before, because more samples may yet come with the latest stamp.
            complete = max(min(latest, default=-math.inf), self._newest - _PATIENCE)
        ends = [n * INTERVAL for n in range(self._next, math.ceil(complete / INTERVAL))]
        self._next += len(ends)
        waiting = {end: why for end in ends if (why := self._obstacle(end))}
        computed = iter(
            self.extractor.windows(signals, chosen, [e for e in ends if e not in waiting])
        )
        return [
            WindowFeatures(e, None, waiting[e]) if e in waiting else next(computed) for e in ends
        ]

    def _obstacle(self, end: float) -> str:
        """Judged by the streams that had begun by then, whatever has come since."""
        present = [stream for stream, began in self._began.items() if began <= end]
        if lacking := self.lacking(present):
            return f"this model needs {lacking}"
        began = max(self._began[stream] for stream in self.extractor.awaited(present))
        if end < began + self.extractor.recipe.window.seconds:
            return FILLING
        return CALIBRATING if end < began + self.extractor.settling else ""

    def _keep(self, chunk: Signal) -> None:
        if self._next is None:
            self._next = math.floor(chunk.times[0] / INTERVAL) + 1
        self._newest = max(self._newest, float(chunk.times[-1]))
        seconds = self.extractor.look_back + _SPARE_SECONDS
        if buffer := self._buffers.get(chunk.stream):
            buffer.extend(chunk, keep_from=self._next * INTERVAL - seconds)
        elif chunk.stream.kind in self.extractor.kinds:
            self._buffers[chunk.stream] = SignalBuffer(chunk, seconds)
            self._began[chunk.stream] = float(chunk.times[0])


class LiveEstimator:
    def __init__(self, model: Model) -> None:
        if not model.card.results.recipe.causal:
            raise PhysiolabError(
                "This model scales features over a person's whole recording, future included, so "
                "it cannot run live. Train one that uses only the past."
            )
        self.model = model
        self._words, self._groups = np.unique(
            [*map(feature_words, model.used)], return_inverse=True
        )
        self.restart()
        self.extractor = self._windows.extractor
        self.extractor.load()

    def restart(self) -> None:
        """Forget all signal so far."""
        self._windows, self._rule = _Windows(self.model), self.model.state_rule()

    def push(self, chunks: Iterable[Signal], complete: float | None = None) -> list[Estimate]:
        """The estimates that these chunks complete.

        A replay knows before which time its samples are `complete`. Otherwise that is inferred.
        """
        return _estimates(self.model, self._rule, self._windows.push(chunks, complete))

    def drivers(self, estimate: Estimate) -> list[tuple[str, float, float]]:
        """What each kind of feature adds to the likeliest class's probability, the largest first.

        With it comes whether those features lie above (1) or below (−1) the training medians.
        """
        predictor = self.model.predictor
        if estimate.features is None or estimate.probabilities is None or not len(self._words):
            return []
        sharpness = self.model.card.results.sharpness
        effects = predictor.effects(estimate.features[None], self._groups, sharpness)[0]
        added = effects[:, estimate.probabilities.argmax()]
        sides = np.nan_to_num(np.sign(estimate.features[predictor.columns] - predictor.medians))
        side = np.sign(np.bincount(self._groups, sides))
        return [
            (str(self._words[i]), float(added[i]), float(side[i])) for i in np.argsort(-abs(added))
        ]


def predict(model: Model, session: Session) -> list[Estimate]:
    """What the model would have shown live, had it been running during the session."""
    windows, signals = _Windows(model), [signal for signal in session.signals if len(signal)]
    if lacking := windows.lacking(signal.stream for signal in signals):
        raise PhysiolabError(f"This model needs {lacking}, which {session.name} does not have.")
    chosen = windows.extractor.choose(signal.stream for signal in signals)
    computed = windows.push((signal for signal in signals if signal.stream in chosen), None)
    return _estimates(model, model.state_rule(), computed)


def _estimates(model: Model, rule: StateRule, windows: list[WindowFeatures]) -> list[Estimate]:
    rows = np.array([window.values for window in windows if window.values is not None])
    recipe = model.card.results.recipe
    if len(rows) and not recipe.causal:
        rows = normalise(recipe, model.card.feature_names, rows)
    probabilities = model.probabilities(rows) if len(rows) else rows
    evidence = model.evidence(rows, probabilities) if len(rows) else rows
    answers, estimates = zip(probabilities, evidence, strict=True), []
    for window in windows:
        if window.values is None:
            rule.interrupt(window.end)
            estimates.append(Estimate(window.end, None, window.problem))
            continue
        own, own_evidence = next(answers)
        number = rule.state(window.end, own, own_evidence)
        state = None if number is None else model.card.results.classes[number]
        estimates.append(
            Estimate(window.end, own, "" if state else CANT_TELL, window.values, state)
        )
    return estimates
