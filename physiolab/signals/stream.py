"""A stream's description, and a stretch of its samples."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from physiolab.signals.electrodes import electrode_name as electrode_name

Array = NDArray[Any]


class Kind(StrEnum):
    EEG = "eeg"
    GSR = "gsr"
    HEART = "heart"
    PPG = "ppg"
    TEMPERATURE = "temperature"
    MOTION = "motion"
    MARKERS = "markers"
    OTHER = "other"

    @property
    def words(self) -> str:
        return self.name if self in (Kind.EEG, Kind.GSR, Kind.PPG) else self.value


@dataclass(frozen=True)
class Stream:
    name: str
    kind: Kind
    channels: tuple[str, ...]
    unit: str = ""
    rate: float = 0.0
    """Samples a second as the device states it; 0 where it states none."""
    format: str = "float32"
    """XDF's name for the type of a value."""
    calibration: int = 0
    """A Grove board's reading with nobody attached."""
    bits: int = 0
    """The resolution of a Grove board's converter."""
    simulated: bool = False
    replayed: bool = False

    @property
    def continuous(self) -> bool:
        """Whether silence means loss. Markers and the like come only when something happens."""
        return self.rate > 0 or self.kind not in (Kind.MARKERS, Kind.OTHER)

    def find_channel(self, labels: Iterable[str]) -> int | None:
        """The column of the first of `labels` that this stream has."""
        spelt = [label.casefold() for label in self.channels]
        electrodes = [electrode_name(label) for label in self.channels]
        for label in labels:
            if label.casefold() in spelt:
                return spelt.index(label.casefold())
            if electrode_name(label) in electrodes:
                return electrodes.index(electrode_name(label))
        return None


@dataclass(frozen=True)
class Signal:
    """Samples of one stream: a row of `values` for each of `times`, which never decrease."""

    stream: Stream
    times: Array
    values: Array

    def __len__(self) -> int:
        return len(self.times)

    def between(self, start: float, end: float) -> Self:
        """The samples after `start`, up to and including `end`."""
        first, last = np.searchsorted(self.times, (start, end), side="right")
        return type(self)(self.stream, self.times[first:last], self.values[first:last])

    def without(self, spans: Iterable[tuple[float, float]]) -> Self:
        kept = np.ones(len(self), bool)
        for span in spans:
            kept[slice(*np.searchsorted(self.times, span, side="right"))] = False
        return type(self)(self.stream, self.times[kept], self.values[kept])

    @classmethod
    def join(cls, parts: Sequence[Signal]) -> Self:
        if len(parts) == 1:
            return cls(parts[0].stream, parts[0].times, parts[0].values)
        times = np.maximum.accumulate(np.concatenate([part.times for part in parts]))
        return cls(parts[0].stream, times, np.concatenate([part.values for part in parts]))
