"""The boredom paper's windows of EEG and GSR, each from its own samples alone."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from physiolab.measures.eeg.bands import LOWEST_RATE
from physiolab.measures.extractor import Chosen, Extractor, WindowFeatures
from physiolab.measures.quality import contact, dead_samples, flat_stretches
from physiolab.measures.settings import Measuring
from physiolab.replications.seo2019 import eeg, gsr
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.gaps import measured_rate, rate_of
from physiolab.signals.units import microsiemens, microvolts

LONGEST_HOLE = 0.5
_WORDS = {
    **dict.fromkeys(("abp", "de"), "{} power, {}"),
    "nabp": "scaled {} power, {}",
    **dict.fromkeys(("dasm", "rasm"), "{} asymmetry"),
    **dict.fromkeys(("mv", "sr"), "skin resistance"),
    "nmv": "scaled skin resistance",
}


@dataclass(frozen=True)
class _Features:
    names: tuple[str, ...]
    columns: Callable[[Stream, Measuring], list[int] | None]
    """The channels to use, or None where the stream cannot serve."""
    needs: Callable[[Measuring], str]
    compute: Callable[[Signal, list[int]], Array]
    least_seconds: float = 0.0


def _electrodes(stream: Stream, recipe: Measuring) -> list[int] | None:
    left, right = map(stream.find_channel, (recipe.features.left, recipe.features.right))
    if left is None or right is None or 0 < stream.rate < LOWEST_RATE:
        return None
    return [left, right]


_FEATURES = {
    Kind.EEG: _Features(
        eeg.NAMES,
        _electrodes,
        lambda r: f"EEG from {'/'.join(r.features.left)} and {'/'.join(r.features.right)}",
        lambda w, columns: eeg.eeg_features(microvolts(w, columns).T, round(rate_of(w), 1)),
        least_seconds=1.2,
    ),
    Kind.GSR: _Features(
        gsr.NAMES, lambda *_: [0], lambda _: "GSR", lambda w, _: gsr.gsr_features(microsiemens(w))
    ),
}


class BoredomExtractor(Extractor):
    """Every signal of the recipe is needed."""

    NAMES: ClassVar = {kind: features.names for kind, features in _FEATURES.items()}
    METHODS = "those of Seo, Laine and Sohn (2019)"
    METHODS_OF_SIGNAL: ClassVar = {
        Kind.EEG: "For EEG they were absolute and normalised band power, and differential entropy "
        "with its asymmetry.",
        Kind.GSR: "For GSR they were its level and variation.",
    }

    @classmethod
    def words(cls, name: str) -> str:
        measure, *rest = name.split("_")
        words = _WORDS[measure].format(*rest)
        return f"{words}, swings" if rest[-1] == "sd" else words

    def choose(self, streams: Iterable[Stream]) -> Chosen:
        streams, chosen = list(streams), {}
        for kind in self.kinds:
            offers = (
                (s, _FEATURES[kind].columns(s, self.recipe)) for s in streams if s.kind == kind
            )
            if found := next(((s, columns) for s, columns in offers if columns), None):
                chosen[found[0]] = found[1]
        return chosen

    def lacking(self, streams: Iterable[Stream], used: Collection[str] | None = None) -> str:
        present = {stream.kind for stream in self.choose(streams)}
        return " and ".join(_FEATURES[k].needs(self.recipe) for k in self.kinds if k not in present)

    def windows(
        self, signals: Mapping[Stream, Signal], chosen: Chosen, ends: Sequence[float]
    ) -> list[WindowFeatures]:
        return [self._window(signals, chosen, end) for end in ends]

    def _window(
        self, signals: Mapping[Stream, Signal], chosen: Chosen, end: float
    ) -> WindowFeatures:
        seconds, quality = self.recipe.window.seconds, self.recipe.quality
        parts, worst = [], 0.0
        for stream, columns in chosen.items():
            features = _FEATURES[stream.kind]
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
                what = "a gap" if len(window) == len(whole) else "a gap or a flat stretch"
                return WindowFeatures(end, None, f"{what} in the {stream.kind.words} signal")
            expected = stream.rate * seconds - 1 if stream.rate else len(whole)
            loss = max(0.0, 1 - len(window) / expected)
            if quality.exclude and loss > quality.max_loss:
                problem = f"over {quality.max_loss:.0%} of {stream.kind.words} samples lost"
                return WindowFeatures(end, None, problem, loss)
            parts.append(features.compute(window, columns))
            worst = max(worst, loss)
        return WindowFeatures(end, np.concatenate(parts), loss=worst)


def _without_dead_samples(window: Signal, columns: list[int]) -> Signal:
    if window.stream.kind == Kind.EEG:
        values = microvolts(window, columns)
        dead = dead_samples(values) | flat_stretches(values, rate_of(window))
    else:
        dead = ~np.isfinite(window.values[:, 0])
    if not dead.any():
        return window
    return Signal(window.stream, window.times[~dead], window.values[~dead])
