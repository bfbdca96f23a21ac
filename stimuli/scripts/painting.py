"""Short forms of the QPainter calls and easing that the videos share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from encoding import HEIGHT, WIDTH
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QGradient, QImage, QPainter, QPen, QPolygonF

Paint = str | QColor | QGradient
Points = Iterable[Sequence[float]]


def ease(value: float, start: float, end: float) -> float:
    """Rise smoothly from 0 at start to 1 at end."""
    part = min(max((value - start) / (end - start), 0.0), 1.0)
    return part * part * (3 - 2 * part)


def blank() -> QImage:
    return QImage(WIDTH, HEIGHT, QImage.Format.Format_RGB32)


@contextmanager
def painter_on(image: QImage) -> Iterator[QPainter]:
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        yield painter


@contextmanager
def placed(
    painter: QPainter, x: float, y: float, scale: float = 1.0, degrees: float = 0.0
) -> Iterator[None]:
    painter.save()
    painter.translate(x, y)
    painter.scale(scale, scale)
    painter.rotate(degrees)
    yield
    painter.restore()


def _fill_with(painter: QPainter, paint: Paint) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QBrush(QColor(paint) if isinstance(paint, str) else paint))


def disc(
    painter: QPainter, paint: Paint, x: float, y: float, radius: float, squash: float = 1.0
) -> None:
    _fill_with(painter, paint)
    painter.drawEllipse(QPointF(x, y), radius, radius * squash)


def polygon(painter: QPainter, paint: Paint, points: Points) -> None:
    _fill_with(painter, paint)
    painter.drawPolygon(QPolygonF([QPointF(x, y) for x, y in points]))


def stroke(painter: QPainter, colour: str | QColor, width: float, points: Points) -> None:
    pen = QPen(QColor(colour), width)
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    painter.setPen(pen)
    painter.drawPolyline(QPolygonF([QPointF(x, y) for x, y in points]))
