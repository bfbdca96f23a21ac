"""Any features, less their median over the person's preceding windows."""

import math
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from physiolab.measures.extractor import CALIBRATING, Chosen, Extractor, WindowFeatures
from physiolab.signals import Signal, Stream

_WINDOWS, _FEWEST = 16, 3


class RunningExtractor(Extractor):
    def __init__(self, plain: Extractor) -> None:
        self.recipe, self.kinds, self.names, self._plain = (
            plain.recipe,
            plain.kinds,
            plain.names,
            plain,
        )

    @property
    def look_back(self) -> float:
        return self._plain.look_back + (_WINDOWS + 1) * self.recipe.window.seconds

    def choose(self, streams: Iterable[Stream]) -> Chosen:
        return self._plain.choose(streams)

    def lacking(self, streams: Iterable[Stream], used: Collection[str] | None = None) -> str:
        return self._plain.lacking(streams, used)

    def load(self) -> None:
        self._plain.load()

    def windows(
        self, signals: Mapping[Stream, Signal], chosen: Chosen, ends: Sequence[float]
    ) -> list[WindowFeatures]:
        # The earlier windows lie on a fixed grid, so that neighbours share them.
        seconds = self.recipe.window.seconds
        earlier = [range(last - _WINDOWS, last) for last in (math.floor(e / seconds) for e in ends)]
        numbers = sorted({number for own in earlier for number in own})
        computed = self._plain.windows(signals, chosen, [number * seconds for number in numbers])
        known = {
            n: w.values for n, w in zip(numbers, computed, strict=True) if w.values is not None
        }
        windows = self._plain.windows(signals, chosen, ends)
        for place, (window, own) in enumerate(zip(windows, earlier, strict=True)):
            reference = [known[number] for number in own if number in known]
            if window.values is not None and len(reference) < _FEWEST:
                windows[place] = WindowFeatures(window.end, None, CALIBRATING)
            elif window.values is not None:
                with warnings.catch_warnings():
                    # A feature that was always missing stays so.
                    warnings.simplefilter("ignore", RuntimeWarning)
                    windows[place] = replace(
                        window, values=window.values - np.nanmedian(reference, 0)
                    )
        return windows
