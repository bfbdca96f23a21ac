"""One window's features. Training, `predict` and the live estimate all come through here."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from physiolab.analysis.recipe import Recipe
from physiolab.errors import PhysiolabError
from physiolab.features import eeg, gsr
from physiolab.features.quality import contact, dead_samples
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.gaps import measured_rate, rate_of
from physiolab.signals.units import microsiemens, microvolts

LONGEST_HOLE = 0.5


class MissingSignal(PhysiolabError):
    """The message names what is lacking, such as "GSR"."""


@dataclass(frozen=True)
class FeatureSet:
    names: tuple[str, ...]
    columns: Callable[[Stream, Recipe], list[int] | None]
    """The channels to use, or None where the stream cannot serve."""
    needs: Callable[[Recipe], str]
    compute: Callable[[Signal, list[int]], Array]
    least_seconds: float = 0.0


def _electrodes(stream: Stream, recipe: Recipe) -> list[int] | None:
    left, right = map(stream.find_channel, (recipe.features.left, recipe.features.right))
    if left is None or right is None or 0 < stream.rate < eeg.LOWEST_RATE:
        return None
    return [left, right]


FEATURE_SETS = {
    Kind.EEG: FeatureSet(
        eeg.NAMES,
        _electrodes,
        lambda r: f"EEG from {'/'.join(r.features.left)} and {'/'.join(r.features.right)}",
        lambda w, columns: eeg.eeg_features(microvolts(w, columns).T, round(rate_of(w), 1)),
        least_seconds=1.2,
    ),
    Kind.GSR: FeatureSet(
        gsr.NAMES, lambda *_: [0], lambda _: "GSR", lambda w, _: gsr.gsr_features(microsiemens(w))
    ),
}


@dataclass(frozen=True)
class WindowFeatures:
    end: float
    values: Array | None
    """None where the window cannot be used; `problem` then says why."""
    problem: str = ""
    loss: float = 0.0
    """The share of samples missing from the stream that lost most."""


class Extractor:
    def __init__(self, recipe: Recipe) -> None:
        if unknown := [kind for kind in recipe.signals if kind not in FEATURE_SETS]:
            raise PhysiolabError(
                f"There are no {unknown[0].words} features in the {recipe.name} recipe. Choose "
                f"signals from: {', '.join(FEATURE_SETS)}."
            )
        self.recipe = recipe
        self._sets = {kind: fs for kind, fs in FEATURE_SETS.items() if kind in recipe.signals}
        self.names = tuple(name for fs in self._sets.values() for name in fs.names)

    def choose(self, streams: Iterable[Stream]) -> dict[Stream, list[int]]:
        """The first stream of each kind that can serve, with the channels to take from it."""
        streams, chosen, missing = list(streams), {}, []
        for kind, features in self._sets.items():
            offers = ((s, features.columns(s, self.recipe)) for s in streams if s.kind == kind)
            if found := next(((s, columns) for s, columns in offers if columns), None):
                chosen[found[0]] = found[1]
            else:
                missing.append(features.needs(self.recipe))
        if missing:
            raise MissingSignal(" and ".join(missing))
        return chosen

    def window(
        self, signals: Mapping[Stream, Signal], chosen: Mapping[Stream, list[int]], end: float
    ) -> WindowFeatures:
        """The features of the window that closes at `end`, from its own samples alone."""
        seconds, quality = self.recipe.window.seconds, self.recipe.quality
        parts, worst = [], 0.0
        for stream, columns in chosen.items():
            features = self._sets[stream.kind]
            whole = signals[stream].between(end - seconds, end)
            window = _without_dead_samples(whole, columns)
            if quality.exclude:
                for channel, verdict in contact(whole, columns).items():
                    if not verdict.usable:
                        return WindowFeatures(end, None, f"poor signal on {channel} ({verdict})")
            rate = stream.rate or measured_rate(window.times)
            holes = np.diff(window.times, prepend=end - seconds, append=end)
            too_few = len(window) < max(2, rate * features.least_seconds) or not rate
            if too_few or holes.max() > max(LONGEST_HOLE, 2.5 / rate):
                return WindowFeatures(end, None, f"a gap in the {stream.kind.words} signal")
            expected = stream.rate * seconds - 1 if stream.rate else len(whole)
            loss = max(0.0, 1 - len(window) / expected)
            if quality.exclude and loss > quality.max_loss:
                problem = f"over {quality.max_loss:.0%} of {stream.kind.words} samples lost"
                return WindowFeatures(end, None, problem, loss)
            parts.append(features.compute(window, columns))
            worst = max(worst, loss)
        return WindowFeatures(end, np.concatenate(parts), loss=worst)


def _without_dead_samples(window: Signal, columns: list[int]) -> Signal:
    values = window.values[:, columns]
    dead = dead_samples(values) if window.stream.kind == Kind.EEG else ~np.isfinite(values[:, 0])
    if not dead.any():
        return window
    return Signal(window.stream, window.times[~dead], window.values[~dead])
