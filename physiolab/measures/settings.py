"""The part of a recipe that says which windows are cut, and what is computed from them."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from physiolab.core.documents import Section
from physiolab.signals import Kind

Seconds = Annotated[float, Field(ge=2.0, le=3600.0)]


class Window(Section):
    seconds: Seconds = 7.0
    placement: Literal["last", "sliding"] = "last"
    overlap: float = Field(0.5, ge=0.0, le=0.95)
    stride: float | None = Field(None, ge=1.0)
    """Also train on windows this many seconds apart, between the sliding ones that are scored."""

    @property
    def hop(self) -> float:
        return self.seconds * (1 - self.overlap)


class Features(Section):
    set: str = "boredom"
    """One of `FEATURE_SETS`."""
    left: tuple[str, ...] = Field(("AF7", "Fp1"), min_length=1)
    right: tuple[str, ...] = Field(("AF8", "Fp2"), min_length=1)
    minmax: Literal["window", "participant"] = "window"
    normalise: Literal["none", "running", "whole-recording"] = "none"
    """Against a person's preceding windows, or against all of them."""
    columns: Literal["varying", "complete"] = "varying"
    """Which are used. The second takes only those with no gap and a variance of 0.01."""


class Quality(Section):
    exclude: bool = True
    max_loss: float = Field(0.1, ge=0.0, le=1.0)


def in_words(signals: Sequence[Kind]) -> str:
    *first, last = (kind.words for kind in signals)
    return f"{', '.join(first)} and {last}" if first else last


class Measuring(Section):
    name: str = "table"
    measures: str = "state"
    """What the ratings are of, for headings such as "Estimated workload"."""
    signals: tuple[Kind, ...] = Field((Kind.EEG, Kind.GSR), min_length=1)
    window: Window = Window()
    features: Features = Features()
    quality: Quality = Quality()

    @model_validator(mode="after")
    def _signals_once(self) -> Self:
        if len(set(self.signals)) < len(self.signals):
            raise ValueError("signals names one signal twice. Remove the second.")
        return self

    @property
    def causal(self) -> bool:
        """Whether a window's features use nothing that comes after it."""
        return self.features.minmax == "window" and self.features.normalise != "whole-recording"
