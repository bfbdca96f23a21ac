"""A whole session on one axis: segments, answers, notes, signals, gaps, contact and exclusions."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QWidget

from physiolab.store.session import Session
from physiolab.ui.operator.plots.channel_rows import ChannelRow
from physiolab.ui.operator.plots.raster import column_ranges, draw_channels
from physiolab.ui.operator.theme import colours
from physiolab.ui.operator.widgets import minutes

Span = tuple[float, float]
Poor = list[tuple[int, float, float, str]]
_LEFT, _BAND, _AXIS = 104, 22, 22
_SHORTEST_VIEW = 0.2
_TICKS = (0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 20, 30, 60, 120, 300, 600, 1200, 3600, 7200, 86_400)
_MIDDLE = Qt.AlignmentFlag.AlignVCenter
Key = Qt.Key


class Timeline(QWidget):
    """The wheel or + and − zoom, the arrows or the right button pan, and dragging selects."""

    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName("Timeline")
        self.setMinimumHeight(170)
        self.session: Session | None = None
        self.channel_rows: list[ChannelRow] = []
        self.poor: list[Poor] = []
        """By channel_row."""
        self.view: Span = (0.0, 1.0)
        self.selection: Span | None = None
        self._length, self._held = 1.0, 0.0
        self._marks: list[tuple[float, str]] = []

    def show_session(self, session: Session, channel_rows: list[ChannelRow]) -> None:
        same = self.session is not None and self.session.path == session.path
        self.session, self.channel_rows, self._length = (
            session,
            channel_rows,
            max(session.seconds, 1.0),
        )
        self.poor = self.poor if same else []
        texts = (s for s in session.signals if s.stream.format == "string")
        marks = [
            (float(t), str(row[0])) for s in texts for t, row in zip(s.times, s.values, strict=True)
        ]
        self._marks = sorted([*marks, *((note.t, f"Note: {note.text}") for note in session.notes)])
        self.select(None)
        self.look_at(*(self.view if same else (0.0, self._length)))

    def look_at(self, start: float, end: float) -> None:
        seconds = min(max(end - start, _SHORTEST_VIEW), self._length)
        start = min(max(start, 0.0), self._length - seconds)
        self.view = (start, start + seconds)
        self.update()

    def select(self, span: Span | None) -> None:
        self.selection = span
        self.selected.emit()
        self.update()

    def x_of(self, time: float) -> float:
        return _LEFT + (time - self.view[0]) / (self.view[1] - self.view[0]) * (
            self.width() - _LEFT
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        turned = event.angleDelta()
        self._zoom(0.998 ** turned.y(), self._time_at(event.position().x()))
        self._pan(-turned.x() / 1200)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        zoom = {Key.Key_Plus: 0.5, Key.Key_Equal: 0.5, Key.Key_Minus: 2.0, Key.Key_Home: 1e9}
        pan, key = {Key.Key_Left: -0.2, Key.Key_Right: 0.2}, Key(event.key())
        if key in zoom:
            self._zoom(zoom[key], sum(self.view) / 2)
        elif key in pan:
            self._pan(pan[key])
        elif key in (Key.Key_Space, Key.Key_Escape):
            self.select(self.view if key == Key.Key_Space else None)
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._held = self._time_at(event.position().x())
        if event.button() == Qt.MouseButton.LeftButton:
            self.select(None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        x, now = event.position().x(), self._time_at(event.position().x())
        if not event.buttons() & Qt.MouseButton.LeftButton:
            self._pan((self._held - now) / (self.view[1] - self.view[0]))
        elif abs(x - self.x_of(self._held)) > 3:
            first, last = np.clip(sorted((self._held, now)), *self.view).tolist()
            self.select((first, last) if last > first else None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.look_at(0.0, self._length)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.session:
            return
        painter, theme = QPainter(self), colours()
        top = float(_BAND * (2 if self._marks else 1) + 2)
        weights = [
            min(len(channel_row.levels[0].stream.channels), 16) ** (1 if channel_row.reach else 0.5)
            for channel_row in self.channel_rows
        ]
        room, bottom = self.height() - _AXIS - top, self.height() - _AXIS
        for number, (channel_row, weight) in enumerate(
            zip(self.channel_rows, weights, strict=True)
        ):
            area = QRectF(_LEFT, round(top), self.width() - _LEFT, room * weight / sum(weights))
            self._channel_row(
                painter, channel_row, area, self.poor[number] if number < len(self.poor) else []
            )
            top += area.height()
        painter.setClipRect(_LEFT, 0, self.width(), self.height())
        self._events(painter, self.session, bottom)
        hatch = QBrush(QColor(theme.muted), Qt.BrushStyle.BDiagPattern)
        for e in self.session.exclusions:
            painter.fillRect(self._box(e.start, e.end or self._length, 0, bottom), hatch)
        if self.selection:
            painter.fillRect(self._box(*self.selection, 0, bottom), _faint(theme.accent, 0.25))
        painter.setClipping(False)
        self._axis(painter, bottom)

    def _time_at(self, x: float) -> float:
        return self.view[0] + (x - _LEFT) / (self.width() - _LEFT) * (self.view[1] - self.view[0])

    def _zoom(self, factor: float, about: float) -> None:
        factor = max(factor, _SHORTEST_VIEW / (self.view[1] - self.view[0]))
        self.look_at(*(about + (edge - about) * factor for edge in self.view))

    def _pan(self, share: float) -> None:
        self.look_at(*(edge + share * (self.view[1] - self.view[0]) for edge in self.view))

    def _box(self, start: float, end: float, top: float, height: float) -> QRectF:
        """Empty where it is out of view, and else at least a pixel wide."""
        if end < self.view[0] or start > self.view[1]:
            return QRectF()
        left, right = self.x_of(max(start, self.view[0])), self.x_of(min(end, self.view[1]))
        return QRectF(left, top, max(1.0, right - left), height)

    def _write(self, painter: QPainter, box: QRectF, text: str, colour: str) -> None:
        if box.width() > 24:
            painter.setPen(QColor(colour))
            fitted = self.fontMetrics().elidedText(
                text, Qt.TextElideMode.ElideRight, int(box.width()) - 6
            )
            painter.drawText(box.adjusted(4, 0, 0, 0), _MIDDLE | Qt.TextFlag.TextSingleLine, fitted)

    def _channel_row(
        self, painter: QPainter, channel_row: ChannelRow, area: QRectF, poor: Poor
    ) -> None:
        theme, ratio, channels = (
            colours(),
            self.devicePixelRatioF(),
            channel_row.levels[0].stream.channels,
        )
        strip = max(1, int(area.height() * ratio / len(channels)))
        height = strip / ratio
        low, high = column_ranges(
            channel_row.between(*self.view), *self.view, max(2, int(area.width() * ratio))
        )
        least, most = np.fmin.reduce(low), np.fmax.reduce(high)
        if not channel_row.reach:
            span = np.where(most > least, most - least, 1.0)
            low, high = ((part - (least + most) / 2) / span for part in (low, high))
        pixels = draw_channels(
            low,
            high,
            channel_row.reach or 0.58,
            strip,
            len(theme.series),
            centred=bool(channel_row.reach),
        )
        image = QImage(
            pixels.data,
            pixels.shape[1],
            len(pixels),
            pixels.strides[0],
            QImage.Format.Format_Indexed8,
        )
        image.setColorTable([QColor(colour).rgb() for colour in (theme.card, *theme.series)])
        painter.drawImage(QRectF(area.topLeft(), image.size().toSizeF() / ratio), image)
        for gap in channel_row.gaps:
            painter.fillRect(
                self._box(gap.start, gap.end, area.top(), area.height()), _faint(theme.bad, 0.3)
            )
        for channel, start, end, verdict in poor:
            box = self._box(start, end, area.top() + channel * height, height)
            painter.fillRect(box, _faint(theme.warning, 0.25))
            self._write(
                painter,
                box.adjusted(0, 0, 0, 16 - height) if height > 16 else QRectF(),
                verdict,
                theme.text,
            )
        painter.setPen(QColor(theme.line))
        painter.drawLine(QPointF(0, area.top()), area.topRight())
        if channel_row.reach:
            for number, name in list(enumerate(channels))[:: int(np.ceil(15 / height))]:
                words = f"{name}, {channel_row.unit}" if not number and len(name) < 5 else name
                self._write(
                    painter,
                    QRectF(0, area.top() + number * height, _LEFT, max(height, 15)),
                    words,
                    theme.muted,
                )
            return
        scale = (
            f"{least[0]:.3g}–{most[0]:.3g} " if len(channels) == 1 and np.isfinite(least[0]) else ""
        )
        lines = (
            channel_row.levels[0].stream.name,
            f"{scale}{_SHORT.get(channel_row.unit, channel_row.unit)}",
        )
        for line, text in enumerate(lines[: 1 + (area.height() > 32)]):
            self._write(
                painter, QRectF(0, area.top() + 1 + 16 * line, _LEFT, 16), text, theme.muted
            )

    def _events(self, painter: QPainter, session: Session, bottom: float) -> None:
        theme, names = colours(), sorted(session.conditions)
        for s in session.segments:
            box, colour = (
                self._box(s.start, s.end, 0, _BAND),
                theme.series[names.index(s.condition) % len(theme.series)],
            )
            painter.fillRect(box, _faint(colour, 0.25))
            painter.fillRect(self._box(s.start, s.start, 0, bottom), _faint(theme.muted, 0.45))
            answer = f": {s.answer.value} {s.answer.text}" if s.answer else ""
            self._write(painter, box, s.name + answer, theme.text)
            for start, end in s.pauses:
                painter.fillRect(
                    self._box(start, min(end, s.end), 0, bottom), _faint(theme.muted, 0.2)
                )
        shown = [mark for mark in self._marks if self.view[0] <= mark[0] <= self.view[1]]
        # One to a pixel is all that can be seen.
        places = list({round(self.x_of(time)): text for time, text in shown}.items())
        for (x, text), (following, _) in zip(
            places, [*places[1:], (self.width(), "")], strict=False
        ):
            painter.fillRect(QRectF(x, _BAND + 2, 2, _BAND - 4), QColor(theme.accent))
            self._write(painter, QRectF(x, _BAND, following - x, _BAND), text, theme.text)

    def _axis(self, painter: QPainter, top: float) -> None:
        (start, end), theme = self.view, colours()
        step = next(
            (s for s in _TICKS if s * (self.width() - _LEFT) / (end - start) >= 80), end - start
        )
        self._write(painter, QRectF(0, top, _LEFT, _AXIS), "Time (min:s)", theme.muted)
        for tick in (step * np.arange(np.ceil(start / step), end / step)).round(2).tolist():
            x, fraction = self.x_of(tick), (f"{tick % 1:.2f}"[1:] if step < 1 else "")
            painter.fillRect(QRectF(x, top, 1, 6), QColor(theme.muted))
            text = minutes(tick) + fraction
            if x + self.fontMetrics().horizontalAdvance(f" {text} ") <= self.width():
                self._write(painter, QRectF(x, top, 80, _AXIS), text, theme.muted)


_SHORT = {"celsius": "°C", "seconds": "s", "raw": ""}


def _faint(colour: str, opacity: float) -> QColor:
    (faint := QColor(colour)).setAlphaF(opacity)
    return faint
