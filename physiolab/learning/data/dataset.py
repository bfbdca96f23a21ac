"""A table of features, with where its rows come from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple, Self

from physiolab.signals import Array
from physiolab.store.curation import Demographics
from physiolab.store.events import Record
from physiolab.store.segments import Segment
from physiolab.store.session import Provenance


class LeftOut(Record):
    session: str
    segment: str = ""
    reason: str

    def __str__(self) -> str:
        return f"{', '.join(filter(None, (self.session, self.segment)))}: {self.reason}"


@dataclass(frozen=True)
class Origin:
    """Where in the study a row comes from."""

    session: str
    step: str
    condition: str
    task: str
    exposure: int
    start: float
    end: float
    into: float
    """Seconds from the segment's start to the window's end."""
    loss: float


class SessionFacts(NamedTuple):
    name: str
    participant: str
    demographics: Demographics
    version: int | None
    seconds: float
    gaps: int
    lost: float


class Moments(NamedTuple):
    """Windows that end all through the segments, as those of a live estimate do."""

    values: Array
    labels: Array
    participants: Array
    sessions: Array
    times: Array
    since: Array
    """Seconds since the label changed. NaN in a segment that follows one of its own label."""


@dataclass(frozen=True)
class Dataset:
    names: tuple[str, ...]
    values: Array
    labels: Array
    classes: tuple[str, ...]
    participants: Array | None
    provenance: Provenance = "real"
    origins: Sequence[Origin] = ()
    left_out: Sequence[LeftOut] = ()
    seconds: float = 0.0
    """Time spent on features, without reading files."""
    segments: Sequence[Segment] = ()
    """All of the sessions', for their ratings and scores."""
    raw: Array | None = None
    """The values before normalisation, where the recipe filters columns by them."""
    shifted: Array | None = None
    """By row, shift and feature: further windows of that row's segment, only to train on."""
    moments: Moments | None = None
    timing: Array | None = None
    """When each row was recorded, in the columns of `order.timing`."""
    sessions: Sequence[SessionFacts] = ()

    def rows(self, wanted: Array) -> Self:
        arrays = {
            name: getattr(self, name) for name in ("participants", "raw", "shifted", "timing")
        }
        return replace(
            self,
            values=self.values[wanted],
            labels=self.labels[wanted],
            origins=tuple(compress(self.origins, wanted)),
            **{name: array[wanted] for name, array in arrays.items() if array is not None},
        )

    def columns(self, wanted: list[int]) -> Self:
        arrays = {name: getattr(self, name) for name in ("values", "raw", "shifted")}
        return replace(
            self,
            names=tuple(self.names[i] for i in wanted),
            moments=self.moments and self.moments._replace(values=self.moments.values[:, wanted]),
            **{name: array[..., wanted] for name, array in arrays.items() if array is not None},
        )
