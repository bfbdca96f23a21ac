"""Each electrode's contact, on a head seen from above."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from physiolab.measures.quality import Contact
from physiolab.signals.stream import electrode_name
from physiolab.ui.operator.theme import colours

# The 10–10 system's rows: where each crosses the midline, and its angle on the outer ring.
_ROWS = {
    "fp": (-1.0, 18),
    "af": (-0.75, 36),
    "f": (-0.5, 54),
    "fc": (-0.25, 72),
    "ft": (-0.25, 72),
    "c": (0.0, 90),
    "t": (0.0, 90),
    "cp": (0.25, 108),
    "tp": (0.25, 108),
    "p": (0.5, 126),
    "po": (0.75, 144),
    "o": (1.0, 162),
}
_OLD_NAMES = {"t3": "t7", "t4": "t8", "t5": "p7", "t6": "p8"}
_NAMED_UP_TO = 6


def electrode_position(name: str) -> tuple[float, float] | None:
    """Right and back from the vertex, the ring through Fp1, T7 and O1 having radius 1."""
    name = electrode_name(name)
    name = _OLD_NAMES.get(name, name)
    row = name.rstrip("0123456789z")
    place = name[len(row) :]
    if row not in _ROWS or not (place == "z" or place.isdecimal()):
        return None
    middle, angle = _ROWS[row]
    if place == "z":
        return 0.0, middle
    side = -1 if int(place) % 2 else 1
    outwards = 1.0 if row in ("fp", "o") else min(math.ceil(int(place) / 2) / 4, 1.2)
    x, y = math.sin(math.radians(angle)), -math.cos(math.radians(angle))
    return side * x * outwards, middle + (y - middle) * outwards


class HeadDiagram(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setFixedWidth(190)
        self.setAccessibleName("Contact of each electrode")
        self.contacts: dict[str, Contact] = {}

    def show_contacts(self, contacts: dict[str, Contact]) -> None:
        if contacts != self.contacts:
            self.contacts = contacts
            self.setAccessibleDescription(", ".join(f"{k} {v}" for k, v in contacts.items()))
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, painter = colours(), QPainter(self)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        radius = min(self.width() * 0.42, self.height() * 0.4)
        painter.translate(self.width() / 2, self.height() / 2)
        painter.setPen(QPen(QColor(theme.line), 2))
        painter.drawEllipse(QPointF(), radius, radius)
        painter.drawPolyline(
            [QPointF(-9, 1 - radius), QPointF(0, -radius - 11), QPointF(9, 1 - radius)]
        )
        placed = {n: p for n in self.contacts if (p := electrode_position(n))}
        named = len(placed) <= _NAMED_UP_TO
        size = 11 if named else 5.5
        centred = Qt.AlignmentFlag.AlignCenter
        for name, (x, y) in placed.items():
            verdict = self.contacts[name]
            centre = QPointF(x, y) * radius * 0.8
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.good if verdict.usable else theme.bad))
            painter.drawEllipse(centre, size, size)
            painter.setPen(QColor(theme.card))
            # A sign as well as a colour, for those who cannot tell the two colours apart.
            if named or not verdict.usable:
                painter.drawText(
                    QRectF(centre - QPointF(11, 11), centre + QPointF(11, 11)),
                    centred,
                    "✓" if verdict.usable else "×",
                )
            if named:
                painter.setPen(QColor(theme.text if verdict.usable else theme.bad))
                middle = max(-self.width() / 2 + 40, min(centre.x(), self.width() / 2 - 40))
                words = name if verdict == Contact.GOOD else f"{name}\n{verdict}"
                top = Qt.AlignmentFlag.AlignHCenter | Qt.AlignmentFlag.AlignTop
                painter.drawText(QRectF(middle - 45, centre.y() + 12, 90, 36), top, words)
