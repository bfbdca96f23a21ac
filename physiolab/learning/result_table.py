"""A table of results, which may be shown as a figure. Whatever shows it computes nothing."""

import math
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np
from pydantic import field_validator

from physiolab.signals import Array
from physiolab.store.events import Record

Cell = str | int | float | None
BOX_COLUMNS = ("Lowest", "Lower quartile", "Median", "Upper quartile", "Highest")


class ResultTable(Record):
    """Every figure is a table too: its first column is along the x axis, the others are series."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    chart: Literal["bars", "lines", "boxes"] | None = None
    axis: str = ""
    """What the numbers are."""
    headline: bool = False
    """Whether the command line prints it."""

    @field_validator("rows", mode="before")
    @classmethod
    def _plain(cls, rows: Iterable[Iterable[object]]) -> list[list[object]]:
        return [[_plain(cell) for cell in row] for row in rows]

    def texts(self) -> list[list[str]]:
        return [[_text(cell) for cell in row] for row in self.rows]


def _plain(cell: object) -> object:
    cell = cell.item() if isinstance(cell, np.generic) else cell
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell


def _text(cell: Cell) -> str:
    if isinstance(cell, float):
        return (
            f"{cell:.2f}"
            if abs(cell) >= 1
            else f"{cell:.3f}"
            if abs(cell) >= 0.001 or not cell
            else f"{cell:.1e}"
        )
    return "" if cell is None else str(cell)


def box(values: Array | Sequence[float]) -> list[float]:
    """The cells under `BOX_COLUMNS`."""
    finite = np.asarray(values)[np.isfinite(values)]
    return np.percentile(finite, [0, 25, 50, 75, 100]).tolist() if len(finite) else [math.nan] * 5
