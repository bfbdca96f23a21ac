"""A stream's channels, one above the other."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor

from physiolab.signals import Signal
from physiolab.ui.operator.plots.plot import Plot
from physiolab.ui.operator.plots.raster import column_ranges, draw_channels
from physiolab.ui.operator.theme import colours

_LABEL_PIXELS = 16


class Traces(Plot):
    def __init__(self, x: str) -> None:
        super().__init__(x)
        self._image = pg.ImageItem(axisOrder="row-major")
        self._layout_key: object = None
        self.addItem(self._image)
        self.invertY(True)
        self.getAxis("left").setStyle(tickLength=0)

    def show_signal(
        self, signal: Signal, start: float, end: float, zero: float, reach: float
    ) -> None:
        """From `start` to `end`, with the time `zero` at 0 on the axis and ±`reach` to a row."""
        channels, theme = signal.stream.channels, colours()
        size = self.getViewBox().size() * self.devicePixelRatioF()
        width, row_height = max(2, round(size.width())), max(1, int(size.height() / len(channels)))
        ranges = column_ranges(signal.between(start - 0.1, end), start, end, width)
        self._image.setImage(
            draw_channels(*ranges, reach, row_height, len(theme.series)), autoLevels=False
        )
        left, seconds = round(start - zero, 6), round(end - start, 6)
        key = (channels, theme, size.toTuple(), left, seconds)
        if key == self._layout_key:
            return
        self._layout_key = key
        table = np.zeros((256, 4), np.uint8)
        table[: len(theme.series) + 1] = np.array(
            [QColor(c).getRgb() for c in (theme.card, *theme.series)]
        )
        self._image.setLookupTable(table)
        self._image.setRect(QRectF(left, 0, seconds, len(channels)))
        # One image pixel to one screen pixel, so that no line is lost in scaling.
        self.setRange(
            xRange=(left, left + seconds), yRange=(0, size.height() / row_height), padding=0
        )
        widest = max(map(self.fontMetrics().horizontalAdvance, channels))
        self.getAxis("left").setWidth(min(max(62, widest + 10), 160))
        every = -(-_LABEL_PIXELS // row_height)
        self.getAxis("left").setTicks([[(i + 0.5, n) for i, n in enumerate(channels)][::every]])
