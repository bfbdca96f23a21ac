"""Labels and buttons whose text is never read as markup."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QApplication, QLabel, QWidget


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """`role` picks the style."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setWordWrap(wrap)
    widget.setProperty("role", role)
    return widget


def literal(text: str) -> str:
    """For a button or a menu, where a single & marks a shortcut."""
    return text.replace("&", "&&")


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        # Padding is taken from the style only on this event.
        QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))
