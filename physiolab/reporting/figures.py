"""An exhibit's chart, as SVG that both Qt and browsers show."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Protocol

import numpy as np

from physiolab.learning.result_table import ResultTable
from physiolab.signals import Array

_FONT, _LETTER, _LINE = 13, 7.9, 20
_LONGEST = 44


class Palette(Protocol):
    @property
    def card(self) -> str: ...
    @property
    def line(self) -> str: ...
    @property
    def text(self) -> str: ...
    @property
    def muted(self) -> str: ...
    @property
    def series(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class _Paper:
    card: str = "#ffffff"
    line: str = "#d3d8e0"
    text: str = "#1b1f27"
    muted: str = "#5b6472"
    series: tuple[str, ...] = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#c98a00", "#3f9fd8")


PAPER = _Paper()
"""For print. The series are Okabe and Ito's, which colour-blind readers can tell apart."""


@dataclass(frozen=True)
class _Axis:
    ticks: Array
    place: Callable[[float], float]


def _axis(values: Array, start: float, end: float, from_zero: bool = False) -> _Axis:
    """With ticks at round numbers, whole ones where the values are."""
    values = np.append(values[np.isfinite(values)], [0.0] * from_zero)
    low, high = (values.min(), values.max()) if len(values) else (0.0, 1.0)
    rough = (high - low or abs(high) or 1.0) / 7
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(n * power for n in (1, 2, 5, 10) if n * power >= rough)
    step = max(step, 1.0) if (values == values.round()).all() else step
    first = math.floor(low / step + 1e-9)
    ticks = step * np.arange(first, max(first + 1, math.ceil(high / step - 1e-9)) + 1)
    return _Axis(ticks, lambda v: start + (v - ticks[0]) / np.ptp(ticks) * (end - start))


def _xml(text: str) -> str:
    return escape("".join(filter(str.isprintable, text)))


def least_height(exhibit: ResultTable) -> int:
    """Below which the rows' names would overlap."""
    series = len(exhibit.columns) - 1 if exhibit.chart == "bars" else 1
    return 260 if exhibit.chart == "lines" else 90 + len(exhibit.rows) * max(16, 4 + 7 * series)


def draw(exhibit: ResultTable, width: int, height: int, palette: Palette) -> str:
    return _Drawing(exhibit, width, height, palette).svg()


class _Drawing:
    def __init__(self, exhibit: ResultTable, width: int, height: int, palette: Palette) -> None:
        self._exhibit, self._width, self._height, self._palette = exhibit, width, height, palette
        self._values = np.array([row[1:] for row in exhibit.rows], float)
        self._parts: list[str] = []
        self._right, self._bottom = width - 24.0, height - 46.0

    def svg(self) -> str:
        self._add("rect", width=self._width, height=self._height, fill=self._palette.card)
        names = self._exhibit.columns[1:]
        top = self._legend(names if len(names) > 1 and self._exhibit.chart != "boxes" else [])
        (self._lines if self._exhibit.chart == "lines" else self._rows)(top)
        size = f'width="{self._width}" height="{self._height}"'
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {self._width} '
            f'{self._height}" font-family="sans-serif" font-size="{_FONT}">'
            f"<title>{_xml(self._exhibit.title)}</title>{''.join(self._parts)}</svg>"
        )

    def _legend(self, names: Sequence[str]) -> float:
        x, y = 12.0, 14.0
        for index, name in enumerate(names):
            room = 30 + _LETTER * min(len(name), _LONGEST)
            x, y = (12.0, y + _LINE) if x + room > self._width and index else (x, y)
            self._add("circle", cx=x + 5, cy=y, r=5, fill=self._colour(index))
            self._text(x + 15, y, name, "start", self._palette.text)
            x += room
        return y + (_LINE if names else 0)

    def _lines(self, top: float) -> None:
        xs, left = np.array([row[0] for row in self._exhibit.rows], float), 72.0
        x, y = _axis(xs, left, self._right), _axis(self._values, self._bottom, top)
        self._bottom_axis(x, top, self._exhibit.columns[0])
        for tick in y.ticks:
            self._stroke([(left, y.place(tick)), (self._right, y.place(tick))], self._palette.line)
            self._text(left - 8, y.place(tick), f"{tick:.6g}", "end")
        turned = f"rotate(-90 12 {(top + self._bottom) / 2:.1f})"
        self._text(12, (top + self._bottom) / 2, self._exhibit.axis, transform=turned)
        for index, series in enumerate(self._values.T):
            points = [(x.place(a), y.place(b)) for a, b in zip(xs, series, strict=True) if b == b]
            self._stroke(points, self._colour(index), 2 if len(points) < 50 else 1.2)
            for cx, cy in points if len(points) < 50 else ():
                self._add("circle", cx=cx, cy=cy, r=3, fill=self._colour(index))

    def _rows(self, top: float) -> None:
        names, bars = [row[0] for row in self._exhibit.texts()], self._exhibit.chart == "bars"
        left = 20 + _LETTER * min(max(map(len, names)), _LONGEST)
        band = min(
            (self._bottom - top) / len(names), 26.0 * self._values.shape[1] + 14 if bars else 60
        )
        self._bottom = top + band * len(names)
        x = _axis(self._values, left, self._right, from_zero=bars)
        self._bottom_axis(x, top, self._exhibit.axis)
        for number, (name, row) in enumerate(zip(names, self._values, strict=True)):
            middle = top + band * (number + 0.5)
            self._text(left - 8, middle, name, "end", self._palette.text)
            if bars:
                self._bars([x.place(value) for value in row], x.place(0.0), middle, 0.75 * band)
            elif np.isfinite(row).all():
                self._box([x.place(value) for value in row], middle, 0.3 * band)

    def _bars(self, ends: list[float], zero: float, middle: float, room: float) -> None:
        each = room / len(ends)
        for index, end in enumerate(ends):
            if math.isfinite(end):
                y, fill = middle - room / 2 + index * each, self._colour(index)
                self._add(
                    "rect",
                    x=min(zero, end),
                    y=y,
                    width=abs(end - zero),
                    height=each * 0.9,
                    fill=fill,
                )

    def _box(self, places: list[float], y: float, half: float) -> None:
        (low, first, median, third, high), colour = places, self._colour(0)
        self._stroke([(low, y), (high, y)], colour, 1.5)
        self._add("rect", x=first, y=y - half, width=third - first, height=2 * half, fill=colour)
        for x, reach, ink in (
            (low, half / 2, colour),
            (high, half / 2, colour),
            (median, half + 2, self._palette.text),
        ):
            self._stroke([(x, y - reach), (x, y + reach)], ink, 2)

    def _bottom_axis(self, axis: _Axis, top: float, title: str) -> None:
        for tick in axis.ticks:
            x = axis.place(tick)
            self._stroke([(x, top), (x, self._bottom)], self._palette.line)
            self._text(x, self._bottom + 12, f"{tick:.6g}")
        self._text((axis.place(axis.ticks[0]) + self._right) / 2, self._bottom + 34, title)

    def _colour(self, index: int) -> str:
        return self._palette.series[index % len(self._palette.series)]

    def _stroke(self, points: list[tuple[float, float]], colour: str, width: float = 1) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        self._add("polyline", points=path, fill="none", stroke=colour, stroke_width=width)

    def _text(
        self, x: float, y: float, text: str, anchor: str = "middle", fill: str = "", **more: str
    ) -> None:
        text = text if len(text) <= _LONGEST or anchor == "middle" else f"{text[: _LONGEST - 1]}…"
        fill = fill or self._palette.muted
        self._add("text", text, x=x, y=y + _FONT * 0.35, text_anchor=anchor, fill=fill, **more)

    def _add(self, tag: str, content: str = "", **attributes: str | float) -> None:
        pairs = " ".join(
            f'{key.replace("_", "-")}="{value if isinstance(value, str) else round(value, 1)}"'
            for key, value in attributes.items()
        )
        self._parts.append(f"<{tag} {pairs}>{_xml(content)}</{tag}>")
