"""A confusion matrix."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from physiolab.ui.operator.theme import colours

_TITLE, _NAMES = 22, 26


class ConfusionMatrix(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setMinimumSize(220, 190)
        self.setAccessibleName("Confusion matrix")
        self.classes: list[str] = []
        self.counts: list[list[int]] = []

    def show_counts(self, classes: list[str], counts: list[list[int]]) -> None:
        self.classes, self.counts = classes, counts
        self.setAccessibleDescription(f"Rows are {', '.join(classes)}: {counts}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.classes:
            return
        theme, painter, margin = colours(), QPainter(self), _TITLE + _NAMES
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        side = min(self.width(), self.height(), 460) - margin
        cell, centred = side / len(self.classes), Qt.AlignmentFlag.AlignCenter
        painter.translate((self.width() - side + margin) / 2, (self.height() - side + margin) / 2)
        names = [
            painter.fontMetrics().elidedText(n, Qt.TextElideMode.ElideRight, int(cell))
            for n in self.classes
        ]
        for title, turned in (("The model said", False), ("True label", True)):
            painter.save()
            if turned:
                painter.rotate(-90)
                painter.translate(-side, 0)
            painter.setPen(QColor(theme.muted))
            painter.drawText(QRectF(0, -margin, side, _TITLE), centred, title)
            painter.setPen(QColor(theme.text))
            for index, name in enumerate(names[::-1] if turned else names):
                painter.drawText(QRectF(index * cell, -_NAMES, cell, _NAMES), centred, name)
            painter.restore()
        figures = QFont(self.font())
        figures.setPixelSize(round(min(22, max(10, cell / 4))))
        painter.setFont(figures)
        for y, counts in enumerate(self.counts):
            for x, count in enumerate(counts):
                share, area = (
                    count / max(1, sum(counts)),
                    QRectF(x * cell + 2, y * cell + 2, cell - 4, cell - 4),
                )
                shade = QColor(theme.accent)
                shade.setAlphaF(0.07 + 0.93 * share)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(shade)
                painter.drawRoundedRect(area, 6, 6)
                painter.setPen(QColor(theme.on_accent if share > 0.6 else theme.text))
                painter.drawText(area, centred, str(count))
