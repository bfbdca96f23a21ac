"""A pyqtgraph plot in the theme's colours, with marks where steps begin."""

import html
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QPen
from PySide6.QtWidgets import QLabel

from physiolab.signals import Array
from physiolab.ui.operator.theme import Colours, colours

Mark = tuple[float, str]


def visible_marks(marks: Sequence[Mark], now: float, seconds: float) -> list[Mark]:
    """Those of the last `seconds`, counted from `now`."""
    return [(time - now, name) for time, name in marks if -seconds < time - now <= 0]


class Plot(pg.PlotWidget):
    def __init__(self, x: str, y: str = "") -> None:
        self._theme: Colours | None = None
        super().__init__(enableMenu=False)
        self._titles = {"bottom": x, "left": y}
        self._curves: list[pg.PlotCurveItem] = []
        self._marks: list[pg.InfiniteLine] = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.getAxis("left").setWidth(62)
        for side in self._titles:
            self.getAxis(side).enableAutoSIPrefix(False)
            self.getAxis(side).setStyle(tickLength=4, maxTickLevel=0, hideOverlappingLabels=False)
        self.getPlotItem().layout.setContentsMargins(0, 8, 12, 0)
        self._restyle()

    def show_curves(self, curves: Sequence[tuple[Array, Array]]) -> None:
        """Values that are not finite leave gaps."""
        while len(self._curves) < len(curves):
            curve = pg.PlotCurveItem(
                pen=self._pen(len(self._curves)), connect="finite", antialias=True
            )
            # Separate segments keep a line wider than one pixel fast to draw.
            curve.setSegmentedLineMode("on")
            self._curves.append(curve)
            self.addItem(curve)
        for index, curve in enumerate(self._curves):
            curve.setVisible(index < len(curves))
            if index < len(curves):
                curve.setData(*curves[index])

    def show_marks(self, marks: Sequence[Mark]) -> None:
        """A name is shown only where it fits before the next mark."""
        while len(self._marks) < len(marks):
            top = 0.0 if self.getViewBox().yInverted() else 1.0
            options = {"position": top, "anchors": [(0, 0), (0, 0)]}
            self._marks.append(pg.InfiniteLine(label=" ", labelOpts=options))
            self._style_mark(self._marks[-1])
            self.addItem(self._marks[-1], ignoreBounds=True)
        (left, right), pixels = self.viewRange()[0], self.getViewBox().width()
        ends = [*(time for time, _ in marks[1:]), right]
        for line in self._marks[len(marks) :]:
            line.setVisible(False)
        for line, (time, name), end in zip(self._marks, marks, ends, strict=False):
            line.setVisible(True)
            line.setValue(time)
            room = (end - time) / (right - left) * pixels
            fits = self.fontMetrics().horizontalAdvance(name) + 4 < room
            # The label is a format string.
            text = name.replace("{", "{{").replace("}", "}}") if fits else ""
            if line.label.format != text:
                line.label.setFormat(text)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self._theme not in (None, colours()):
            self._restyle()

    def _restyle(self) -> None:
        theme = self._theme = colours()
        self.setBackground(theme.card)
        for side, title in self._titles.items():
            axis = self.getAxis(side)
            axis.setPen(theme.line)
            axis.setTextPen(theme.muted)
            axis.setLabel(html.escape(title), color=theme.muted)
        for index, curve in enumerate(self._curves):
            curve.setPen(self._pen(index))
        for line in self._marks:
            self._style_mark(line)

    def _pen(self, index: int) -> QPen:
        series = colours().series
        return pg.mkPen(series[index % len(series)], width=1.6)

    def _style_mark(self, line: pg.InfiniteLine) -> None:
        line.setPen(pg.mkPen(colours().muted, style=Qt.PenStyle.DashLine))
        line.label.setColor(colours().text)
        line.label.fill = pg.mkBrush(colours().card + "d0")


class Legend(QLabel):
    """Names in the colours of a plot's curves."""

    def __init__(self, names: Sequence[str] = ()) -> None:
        super().__init__()
        # Rather cut short than have the window outgrow a small screen.
        self.setMinimumWidth(1)
        self.show_names(names)

    def show_names(self, names: Sequence[str]) -> None:
        self._names, series = names, colours().series
        entries = (
            f'<span style="color: {series[i % len(series)]}">●</span>&nbsp;{html.escape(name)}'
            for i, name in enumerate(names)
        )
        self.setText("&nbsp; ".join(entries))

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange:
            self.show_names(self._names)
        super().changeEvent(event)
