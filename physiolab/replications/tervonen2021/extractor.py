"""Windows of heart, skin and wrist signals, at one value a second."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.measures.extractor import Chosen, Extractor, WindowFeatures
from physiolab.measures.quality import contact
from physiolab.measures.settings import Measuring
from physiolab.measures.sources import SOURCES, assign, series_of
from physiolab.replications.tervonen2021.names import (
    EXTENDED,
    EXTENDED_WORDS,
    PUBLISHED,
    REFERENCES,
    RELATIVE,
    SPANS,
)
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.units import COUNT
lazy from physiolab.measures.statistics import distinct_values
lazy from physiolab.replications.tervonen2021.features import published_features
lazy from physiolab.replications.tervonen2021.relative import extended_features, relative_features

_SHORTEST, _LONGEST = 4, 300
_LEAST_DISTINCT = 0.25
_PHASES = 2**20
_SECONDS_TO_RANK_AMONG = 30
_NOT_CLINICAL = (
    "Computed from intervals resampled to one a second, so it is not clinical heart rate "
    "variability."
)


def by_kind(names: Mapping[str, tuple[str, ...]]) -> dict[Kind, tuple[str, ...]]:
    kinds: dict[Kind, tuple[str, ...]] = {}
    for series, own in names.items():
        kinds[SOURCES[series].kind] = kinds.get(SOURCES[series].kind, ()) + own
    return kinds


class WristExtractor(Extractor):
    """Any one signal is enough. The features of the others are then missing."""

    SERIES: ClassVar[Mapping[str, tuple[str, ...]]]

    def __init__(self, recipe: Measuring) -> None:
        super().__init__(recipe)
        self.size = int(recipe.window.seconds)
        if not _SHORTEST <= self.size == recipe.window.seconds <= _LONGEST:
            raise PhysiolabError(
                f"window.seconds is {recipe.window.seconds:g}. The {recipe.name} recipe works on "
                f"whole seconds, from {_SHORTEST} to {_LONGEST}."
            )
        self._series = [name for name in self.SERIES if SOURCES[name].kind in self.kinds]

    def choose(self, streams: Iterable[Stream]) -> Chosen:
        return {
            stream: [0] for stream in assign(s for s in streams if s.kind in self.kinds).values()
        }

    def awaited(self, streams: Iterable[Stream]) -> Iterable[Stream]:
        # A wristband may find its first beats minutes after its rate. That is a gap like any other.
        found = assign(self.choose(streams))
        return [stream for name, stream in found.items() if name != "rr" or "hr" not in found]

    def lacking(self, streams: Iterable[Stream], used: Collection[str] | None = None) -> str:
        present = set(assign(self.choose(streams)))
        if used is None:
            return "" if present else " or ".join(kind.words for kind in self.kinds)
        present |= {"hr"} if "rr" in present else set()
        needed = (name for name in self._series if not set(self.SERIES[name]).isdisjoint(used))
        return " and ".join(SOURCES[name].words for name in needed if name not in present)

    def wanted(self, streams: Iterable[Stream]) -> str:
        streams, main = list(streams), (*self.SERIES["hr"], *self.SERIES["gsr"])
        return self.lacking(streams, main) or self.lacking(streams)

    def load(self) -> None:
        stream = Stream("", self.kinds[0], ("",), rate=1.0)
        signal = Signal(stream, np.zeros(1), np.ones((1, 1)))
        self.windows({stream: signal}, {stream: [0]}, [0.0])

    def windows(
        self, signals: Mapping[Stream, Signal], chosen: Chosen, ends: Sequence[float]
    ) -> list[WindowFeatures]:
        # Windows that end whole seconds apart share their seconds.
        alike = defaultdict(list)
        for number, end in enumerate(ends):
            second, phase = divmod(math.ceil(end * _PHASES), _PHASES)
            alike[phase].append((number, second))
        found = {}
        sources = {name: signals[stream] for name, stream in assign(chosen).items()}
        for phase, members in alike.items():
            numbers, seconds = np.array(members).T
            first = int(seconds.min()) - int(self.look_back) + 1
            series = series_of(sources, phase / _PHASES, first, int(seconds.max()) - first + 1)
            lasts = np.ascontiguousarray(seconds - first)
            places = lasts[:, None] + np.arange(1 - self.size, 1)
            cells = {name: series[name][places] for name in self._series}
            values = np.hstack([self._features(n, series, lasts, cells[n]) for n in self._series])
            own_ends = [ends[number] for number in numbers]
            refusals, remarks = self._problems(sources, cells, own_ends)
            for number, end, row, refusal, remark in zip(
                numbers.tolist(), own_ends, values, refusals, remarks, strict=True
            ):
                found[number] = WindowFeatures(end, None if refusal else row, refusal or remark)
        return [found[number] for number in range(len(ends))]

    def _features(
        self, name: str, series: Mapping[str, Array], lasts: Array, windows: Array
    ) -> Array:
        """`SERIES[name]`, for the `windows` that end at the places `lasts` of `series`."""
        raise NotImplementedError

    def _problems(
        self, sources: Mapping[str, Signal], cells: Mapping[str, Array], ends: list[float]
    ) -> tuple[Array, Array]:
        """For each window why it cannot be used, and why some of its features are missing."""

        refusals, remarks = np.full((2, len(ends)), "", object)
        whole = {name: ~np.isnan(cells[name]).any(axis=1) for name in sources}
        for name, signal in reversed(list(sources.items())):
            stream, words = signal.stream, SOURCES[name].words
            remarks[~whole[name]] = f"features missing for a gap in the {words}"
            # A device that fills dropouts with its last value leaves few distinct ones. Faster
            # streams are averaged here, and a steady heart rate in whole numbers is no fault.
            filled = 0 < stream.rate <= 1
            judged = name in ("rr", "gsr") or (name == "hr" and filled)
            if self.recipe.quality.exclude and judged:
                least = _LEAST_DISTINCT * self.size if filled else 2
                refusals[distinct_values(cells[name]) < least] = (
                    f"poor signal in the {words} (stuck)"
                )
        if "gsr" in sources:
            for number, end in enumerate(ends if self.recipe.quality.exclude else ()):
                refusals[number] = (
                    self._contact(sources["gsr"], cells["gsr"][number], end) or refusals[number]
                )
            refusals[~whole["gsr"]] = "a gap in the GSR signal"
        else:
            refusals[~np.any(list(whole.values()), axis=0)] = "a gap in every signal"
        return refusals, remarks

    def _contact(self, gsr: Signal, cells: Array, end: float) -> str:
        if gsr.stream.unit != COUNT:
            # A wrist's dry skin conducts very little, so only nothing at all is no contact.
            return "" if cells.all() else "poor signal on GSR (no contact)"
        verdict = contact(gsr.between(end - self.size, end)).get("GSR")
        return f"poor signal on GSR ({verdict})" if verdict and not verdict.usable else ""


class PublishedWristExtractor(WristExtractor):
    SERIES = PUBLISHED
    NAMES = by_kind(PUBLISHED)
    METHODS = (
        "those of Tervonen, Pettersson and Mäntyjärvi (2021), at 1 Hz: statistics of each signal "
        "and two derivatives"
    )
    METHODS_OF_SIGNAL: ClassVar = {
        Kind.HEART: "Any beat intervals also gave heart rate variability.",
        Kind.GSR: "GSR also gave cvxEDA's tonic and phasic parts.",
    }

    @classmethod
    def remark(cls, name: str) -> str:
        return _NOT_CLINICAL if name.startswith("hrv__") else ""

    def _features(
        self, name: str, series: Mapping[str, Array], lasts: Array, windows: Array
    ) -> Array:

        return published_features(name, windows)


class RelativeWristExtractor(WristExtractor):
    """Its windows are those of the published features, and say only when an estimate is scored."""

    SERIES = RELATIVE
    NAMES = by_kind(RELATIVE)
    METHODS = (
        "each signal's level, change and spread at 1 Hz, averaged over the last 3 to 240 s and "
        "ranked among the person's own preceding 4 and 20 minutes"
    )

    @classmethod
    def words(cls, name: str) -> str:
        return EXTENDED_WORDS[name.partition("_")[0]][name]

    @classmethod
    def remark(cls, name: str) -> str:
        if name.endswith("_size"):
            return "The signed root of its distance from the person's own long average."
        return "A rank from 0 to 1 among the person's own past, without a unit."

    @property
    def look_back(self) -> float:
        # Two seconds more, for the second difference.
        return max(SPANS) + max(REFERENCES) + 2

    @property
    def settling(self) -> float:
        return self.size + _SECONDS_TO_RANK_AMONG

    def _features(
        self, name: str, series: Mapping[str, Array], lasts: Array, windows: Array
    ) -> Array:

        return relative_features(name, series, lasts)


class ExtendedWristExtractor(RelativeWristExtractor):
    SERIES = EXTENDED
    NAMES = by_kind(EXTENDED)
    METHODS = (
        "each signal's level, change and spread at 1 Hz, averaged over the last 1 to 240 s, and "
        "taken as ranks among and distances from the person's own preceding 30 s to 20 minutes"
    )

    def _features(
        self, name: str, series: Mapping[str, Array], lasts: Array, windows: Array
    ) -> Array:

        return extended_features(name, series, lasts)
