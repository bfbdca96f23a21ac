"""A button on the participant's screen."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QPushButton

from physiolab.core.clock import Clock
from physiolab.ui.text import literal


class Button(QPushButton):
    """Knows when it went down, since a click that began on one screen may end on the next."""

    def __init__(self, clock: Clock, text: str = "", role: str = "") -> None:
        super().__init__(literal(text))
        self.setProperty("role", role)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._clock = clock
        self._down_at: float | None = None

    @property
    def down_at(self) -> float:
        """A screen reader clicks without the mouse, and so at this moment."""
        return self._clock() if self._down_at is None else self._down_at

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._down_at = self._clock()
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self._down_at = None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """The window judges every key, wherever the focus is."""
        event.ignore()
