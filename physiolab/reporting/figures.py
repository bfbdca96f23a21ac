"""Draws a table of results with Matplotlib: for the window, the report and a journal's page."""

import io
import os
import threading
import warnings
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

import numpy as np
from platformdirs import user_cache_path
lazy import matplotlib as mpl
lazy from matplotlib.axes import Axes
lazy from matplotlib.figure import Figure
lazy from matplotlib.font_manager import get_font_names
lazy from matplotlib.rcsetup import cycler

from physiolab.core.resources import BUNDLED
from physiolab.learning.result_table import ResultTable
from physiolab.signals import Array

FORMATS = ("svg", "pdf", "png")
_POINTS_AN_INCH, _PNG_SCALE = 72, 3
_FONT, _LETTER, _LINE, _LONGEST = 13, 7.9, 20, 44
_FEW_POINTS = 50
# For scripts that Matplotlib's own font lacks.
_OTHER_FONTS = ("Noto Sans CJK JP", "Malgun Gothic", "Microsoft YaHei", "Arial Unicode MS")
# Matplotlib's settings belong to the whole process.
_drawing = threading.Lock()

if BUNDLED:
    # PyInstaller's own choice is a new folder at each start, where all fonts are listed again.
    os.environ["MPLCONFIGDIR"] = str(user_cache_path("physiolab", appauthor=False) / "matplotlib")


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


def least_height(exhibit: ResultTable) -> int:
    """Below which the rows' names would overlap."""
    series = len(exhibit.columns) - 1 if exhibit.chart == "bars" else 1
    return 260 if exhibit.chart == "lines" else 90 + len(exhibit.rows) * max(16, 4 + 7 * series)


def draw(table: ResultTable, width: int, height: int, palette: Palette, form: str = "svg") -> bytes:
    """The size is in points. In an SVG or a PDF file, text stays text."""
    content = io.BytesIO()
    with _drawing, mpl.rc_context(_style(palette, form)), warnings.catch_warnings():
        # An SVG's viewer finds a font for any letter.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure((width / _POINTS_AN_INCH, height / _POINTS_AN_INCH))
        _plot(figure, table, width, height)
        undated = {"svg": dict.fromkeys(("Creator", "Date", "Format", "Type"))}.get(form)
        figure.savefig(content, format=form, dpi=_POINTS_AN_INCH * _PNG_SCALE, metadata=undated)
    return content.getvalue()


def _style(palette: Palette, form: str) -> Any:
    return {
        "font.size": _FONT,
        "font.family": ["sans-serif", *([] if form == "svg" else _other_fonts())],
        "font.sans-serif": ["DejaVu Sans"],
        "text.parse_math": False,
        "text.color": palette.text,
        "svg.fonttype": "none",
        "svg.hashsalt": "physiolab",
        "pdf.fonttype": 42,
        "figure.facecolor": palette.card,
        "axes.facecolor": palette.card,
        "axes.labelcolor": palette.muted,
        "axes.prop_cycle": cycler(color=palette.series),
        "axes.axisbelow": True,
        "grid.color": palette.line,
        "legend.frameon": False,
        **{f"axes.spines.{side}": False for side in ("left", "right", "top", "bottom")},
        **{f"{axis}tick.color": palette.muted for axis in "xy"},
        **{f"{axis}tick.major.size": 0 for axis in "xy"},
    }


@cache
def _other_fonts() -> list[str]:
    installed = get_font_names()
    return [name for name in _OTHER_FONTS if name in installed]


def _plot(figure: Figure, table: ResultTable, width: int, height: int) -> None:
    """The margins are worked out here, since Matplotlib's own layout draws everything twice."""
    values = np.array([row[1:] for row in table.rows], float)
    names = [_shortened(row[0]) for row in table.texts()]
    series = [_shortened(name) for name in table.columns[1:]]
    legend = series if len(series) > 1 and table.chart != "boxes" else []
    across = max(1, int(width / (50 + _LETTER * max(map(len, series)))))
    top = 14 + _LINE * -(-len(legend) // across)
    left = 72 if table.chart == "lines" else 20 + _LETTER * max(map(len, names))
    wide, tall = max(40, width - left - 24), max(40, height - top - 50)
    axes = figure.add_axes((left / width, 50 / height, wide / width, tall / height))
    if table.chart == "lines":
        handles = _lines(axes, table, values)
    else:
        handles = _bars(axes, values) if table.chart == "bars" else _boxes(axes, values)
        axes.set_yticks(range(len(names)), names, color=mpl.rcParams["text.color"])
        axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=_printable(table.axis))
        axes.grid(axis="x")
        _whole_ticks(axes, "x", values)
    if legend:
        figure.legend(handles, legend, loc="upper left", ncols=across, handlelength=1, borderpad=0)


def _lines(axes: Axes, table: ResultTable, values: Array) -> list[Any]:
    x = np.array([row[0] for row in table.rows], float)
    marker = "o" if len(x) < _FEW_POINTS else ""
    axes.set(xlabel=_printable(table.columns[0]), ylabel=_printable(table.axis))
    axes.grid()
    _whole_ticks(axes, "x", x)
    return [
        axes.plot(x[~np.isnan(y)], y[~np.isnan(y)], marker=marker, markersize=5)[0]
        for y in values.T
    ]


def _bars(axes: Axes, values: Array) -> list[Any]:
    thickness = 0.75 / values.shape[1]
    middles = np.arange(len(values)) - 0.375 + thickness / 2
    return [
        axes.barh(middles + number * thickness, np.nan_to_num(series), 0.9 * thickness)
        for number, series in enumerate(values.T)
    ]


def _boxes(axes: Axes, values: Array) -> list[Any]:
    """Each row holds the five numbers of `BOX_COLUMNS`."""
    whole = np.flatnonzero(np.isfinite(values).all(axis=1))
    keys = ("whislo", "q1", "med", "q3", "whishi")
    axes.bxp(
        [dict(zip(keys, values[row], strict=True)) for row in whole],
        whole,
        widths=0.5,
        orientation="horizontal",
        patch_artist=True,
        showfliers=False,
        manage_ticks=False,
        boxprops={"facecolor": "C0", "edgecolor": "C0"},
        whiskerprops={"color": "C0"},
        capprops={"color": "C0"},
        medianprops={"color": mpl.rcParams["text.color"], "linewidth": 2},
    )
    return []


def _whole_ticks(axes: Axes, axis: Any, values: Array) -> None:
    """Counts have no halves."""
    axes.locator_params(axis, integer=bool((np.nan_to_num(values) % 1 == 0).all()))


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))


def _shortened(text: str) -> str:
    text = _printable(text)
    return text if len(text) <= _LONGEST else f"{text[: _LONGEST - 1]}…"
