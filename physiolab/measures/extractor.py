"""What every set of features offers. Training, `predict` and the live estimate all use it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

from physiolab.errors import PhysiolabError
from physiolab.measures.settings import Measuring
from physiolab.signals import Array, Kind, Signal, Stream

CALIBRATING = "calibrating"
Chosen = Mapping[Stream, list[int]]
"""The streams to read, with the channels to take from each."""


@dataclass(frozen=True)
class WindowFeatures:
    end: float
    values: Array | None
    """None where the window cannot be used."""
    problem: str = ""
    """Why it cannot, or why some of its values are missing."""
    loss: float = 0.0
    """The share of samples missing from the stream that lost most."""


class Extractor:
    """A set of features. It states their names, and describes them for reports and codebooks."""

    NAMES: ClassVar[Mapping[Kind, tuple[str, ...]]]
    """By the kind of signal that they come from."""
    METHODS: ClassVar[str]
    """Completes "The features were", in a report's methods."""
    METHODS_OF_SIGNAL: ClassVar[Mapping[Kind, str]] = {}
    """A further sentence, for where that signal was used."""

    @classmethod
    def words(cls, name: str) -> str:
        """What a feature shows, in plain words."""
        return name

    @classmethod
    def remark(cls, name: str) -> str:
        """What else a reader of the codebook must know of it."""
        return ""

    def __init__(self, recipe: Measuring) -> None:
        if unknown := [kind for kind in recipe.signals if kind not in self.NAMES]:
            raise PhysiolabError(
                f"There are no {unknown[0].words} features in the {recipe.name} recipe. Choose "
                f"signals from: {', '.join(self.NAMES)}."
            )
        self.recipe = recipe
        self.kinds = [kind for kind in self.NAMES if kind in recipe.signals]
        self.names = tuple(name for kind in self.kinds for name in self.NAMES[kind])

    @property
    def look_back(self) -> float:
        """How far before its end a window's features look, in seconds."""
        return self.recipe.window.seconds

    @property
    def settling(self) -> float:
        """Seconds of signal before a live estimate is worth showing."""
        return self.recipe.window.seconds

    def choose(self, streams: Iterable[Stream]) -> Chosen:
        """Of those that can serve, the first for each purpose."""
        raise NotImplementedError

    def awaited(self, streams: Iterable[Stream]) -> Iterable[Stream]:
        """Those that must have settled before a live estimate is shown."""
        return self.choose(streams)

    def lacking(self, streams: Iterable[Stream], used: Collection[str] | None = None) -> str:
        """What else it takes to compute the `used` features, or to give training any; or ""."""
        raise NotImplementedError

    def wanted(self, streams: Iterable[Stream]) -> str:
        """What a session that is about to be recorded should have besides."""
        return self.lacking(streams)

    def load(self) -> None:
        """Get compiled code ready, so that the first window takes no longer than the others."""

    def windows(
        self, signals: Mapping[Stream, Signal], chosen: Chosen, ends: Sequence[float]
    ) -> list[WindowFeatures]:
        """Each from no sample after its end, and the same whichever others are asked for."""
        raise NotImplementedError
