"""Draws a board, and says which of its spots was clicked or keyed."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QTransform
from PySide6.QtWidgets import QWidget

from physiolab.protocol.board import HEIGHT, WIDTH, Board, Box, Label, Line, Patch, Point
from physiolab.ui.participant.style import BACKGROUND

_INKS = {"text": "#ececee", "faint": "#a9adb5", "ground": BACKGROUND, "accent": "#7db7f5"}
_SPOT, _SPOT_EDGE, _CHOSEN, _CHOSEN_EDGE = "#35383e", "#565a62", "#2f6db3", "#b9d5f5"
_ALIGN = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "centre": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
}
_PROMPT = Box(6, 1.5, 188, 9)
WAYS = {
    Qt.Key.Key_Left.value: (-1, 0),
    Qt.Key.Key_Right.value: (1, 0),
    Qt.Key.Key_Up.value: (0, -1),
    Qt.Key.Key_Down.value: (0, 1),
}


class BoardPage(QWidget):
    clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.board: Board | None = None
        self.cursor_at: int | None = None
        """The spot that the arrow keys have reached."""
        self._picks: frozenset[int] = frozenset()

    def show_board(self, board: Board, picks: frozenset[int]) -> None:
        if not self.board or board.spots != self.board.spots:
            self.cursor_at = None
        self.board, self._picks = board, picks
        self.update()

    def move_cursor(self, key: int) -> None:
        """To the nearest spot that way, and the more gladly the straighter."""
        if not self.board or not self.board.spots:
            return
        centres, (dx, dy) = [spot.box.centre for spot in self.board.spots], WAYS[key]
        if self.cursor_at is None:
            self.cursor_at = 0
        else:
            x, y = centres[self.cursor_at]
            costs = {
                i: ahead + 2 * aside
                for i, (u, v) in enumerate(centres)
                for ahead, aside in [
                    ((u - x) * dx + (v - y) * dy, abs((u - x) * dy - (v - y) * dx))
                ]
                if ahead > 0.1
            }
            self.cursor_at = min(costs, key=costs.__getitem__, default=self.cursor_at)
        self.update()

    def area(self, box: Box) -> QRectF:
        """In the widget's pixels."""
        return self._view().mapRect(QRectF(*box))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.board and event.button() == Qt.MouseButton.LeftButton:
            for number, spot in enumerate(self.board.spots):
                if self.area(spot.box.inset(-0.3)).contains(event.position()):
                    self.cursor_at = None
                    self.clicked.emit(number)
                    return

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """The second click would undo the first, or answer the next item unseen."""
        if (
            self.board
            and not any(
                self.area(self.board.spots[pick].box).contains(event.position())
                for pick in self._picks
            )
            and self.board.choose != "one"
        ):
            self.mousePressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.board:
            return
        painter, unit = QPainter(self), self._view().m11()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for number, spot in enumerate(self.board.spots):
            chosen, aimed = number in self._picks, number == self.cursor_at
            if spot.framed or chosen or aimed:
                edge = "white" if aimed else _CHOSEN_EDGE if chosen else _SPOT_EDGE
                painter.setPen(QPen(QColor(edge), unit * (0.45 if aimed else 0.18)))
                painter.setBrush(QColor(_CHOSEN if chosen else _SPOT))
                painter.drawRoundedRect(self.area(spot.box), unit * 0.8, unit * 0.8)
        for shape in (*self.board.shapes, Label(_PROMPT, self.board.prompt, 3.8)):
            ink = QColor(_INKS[shape.ink])
            match shape:
                case Line(points, width):
                    painter.setPen(QPen(ink, unit * width, c=Qt.PenCapStyle.RoundCap))
                    painter.drawPolyline(self._pixels(points))
                case Patch(points):
                    # With an edge, since smoothing would leave a seam between neighbours.
                    painter.setPen(QPen(ink, 1.5))
                    painter.setBrush(ink)
                    painter.drawPolygon(self._pixels(points))
                case Label():
                    painter.setPen(ink)
                    self._write(painter, shape, unit)

    def _view(self) -> QTransform:
        unit = min(self.width() / WIDTH, self.height() / HEIGHT)
        left, top = (self.width() - unit * WIDTH) / 2, (self.height() - unit * HEIGHT) / 2
        return QTransform(unit, 0, 0, unit, left, top)

    def _pixels(self, points: tuple[Point, ...]) -> list[QPointF]:
        view = self._view()
        return [view.map(QPointF(*point)) for point in points]

    def _write(self, painter: QPainter, label: Label, unit: float) -> None:
        area, font = self.area(label.box), painter.font()
        flags = _ALIGN[label.align] | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap
        # A translation may be longer than its box.
        for pixels in range(max(6, math.ceil(unit * label.size)), 5, -1):
            font.setPixelSize(pixels)
            painter.setFont(font)
            needed = painter.boundingRect(area, flags, label.text)
            if needed.width() <= area.width() and needed.height() <= area.height():
                break
        painter.save()
        painter.translate(area.center())
        painter.rotate(label.turn)
        painter.drawText(area.translated(-area.center()), flags, label.text)
        painter.restore()
