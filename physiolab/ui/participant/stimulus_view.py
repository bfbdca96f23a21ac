"""Shows a picture or a clip, and says when its first frame is on the screen."""

import threading
from pathlib import Path

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from physiolab.core.clock import real_clock
from physiolab.errors import PhysiolabError
from physiolab.ui.media.player import END_SLACK, ClipFacts, Player, clip_facts, load_picture
from physiolab.ui.participant.style import BACKGROUND

_FRAME_PATIENCE = 15.0
_KEEP = Qt.AspectRatioMode.KeepAspectRatio


class StimulusView(QWidget):
    first_frame = Signal()
    ended = Signal(bool)
    """Whether the clip played to its end."""
    _frame_ready = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.frames = 0
        self._image = QImage()
        self._pictures: dict[tuple[Path, int, int], QImage] = {}
        self._clips: dict[Path, ClipFacts] = {}
        self._player: Player | None = None
        self._stopping: list[threading.Thread] = []
        self._mailbox: list[QImage] = []
        self._paused = False
        self._frame_ready.connect(self._show_frame, Qt.ConnectionType.QueuedConnection)
        self._watch = QTimer(self, interval=10)
        self._watch.timeout.connect(self._check_clip)

    def prepare(self, path: Path, clip: bool) -> None:
        """Do the slow part of showing a file now, so that its onset is not late."""
        try:
            if clip:
                self._facts(path)
            else:
                self._picture(path)
        except PhysiolabError, OSError:
            # It fails again when its turn comes, and the operator is told then.
            return

    def show_picture(self, path: Path) -> None:
        self.clear()
        self._image = self._picture(path)

    def play(self, path: Path, loop: bool) -> None:
        self.clear()
        facts = self._facts(path)
        self._length = float("inf") if loop else facts.seconds
        self._played, self._heard_at = 0.0, real_clock()
        # Each clip has its own mailbox, so a late frame of the last one is never shown.
        mailbox = self._mailbox = []

        def deliver(frame: QImage) -> None:
            mailbox[:] = [frame]
            self._frame_ready.emit()

        size = facts.size.scaled(self._device_size(), _KEEP)
        options = [":input-repeat=65535"] if loop else []
        self._player = Player(path, facts.colours, size, deliver, options)
        self._watch.start()

    def set_paused(self, paused: bool) -> None:
        self._paused, self._heard_at = paused, real_clock()
        if self._player:
            self._player.set_paused(paused)

    def clear(self) -> None:
        self._watch.stop()
        self._image, self._mailbox, self.frames, self._paused = QImage(), [], 0, False
        # Repainting the window passes over an opaque child unless the child asks too.
        self.update()
        if player := self._player:
            self._player = None
            self._stopping = [*(t for t in self._stopping if t.is_alive()), player.close()]

    def release(self) -> None:
        """Wait until VLC has let go, so that it calls nothing that is gone."""
        self.clear()
        for thread in self._stopping:
            thread.join()

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), QColor(BACKGROUND))
        if not self._image.isNull():
            size = (
                self._image.size().scaled(self._device_size(), _KEEP)
                if self._resized()
                else self._image.size()
            )
            ratio = self.devicePixelRatioF()
            corner = (self._device_size() - size) / 2
            area = QRectF(QPointF(corner.width(), corner.height()) / ratio, size.toSizeF() / ratio)
            painter.drawImage(area, self._image)

    def _resized(self) -> bool:
        """Whether the image was scaled for another size of window."""
        spare = self._device_size() - self._image.size()
        return min(spare.width(), spare.height()) != 0

    def _device_size(self) -> QSize:
        return self.size() * self.devicePixelRatioF()

    def _facts(self, path: Path) -> ClipFacts:
        if path not in self._clips:
            self._clips[path] = clip_facts(path)
        return self._clips[path]

    def _picture(self, path: Path) -> QImage:
        size = self._device_size()
        key = (path, size.width(), size.height())
        if key not in self._pictures:
            if len(self._pictures) >= 4:
                del self._pictures[next(iter(self._pictures))]
            smooth = Qt.TransformationMode.SmoothTransformation
            self._pictures[key] = load_picture(path).scaled(size, _KEEP, smooth)
        return self._pictures[key]

    def _show_frame(self) -> None:
        # VLC repeats the last frame while it is paused.
        if not self._mailbox or self._paused:
            return
        self._image, now = self._mailbox.pop(), real_clock()
        self._played += now - self._heard_at if self.frames else 0.0
        self._heard_at = now
        self.frames += 1
        self.repaint()
        if self.frames == 1:
            self.first_frame.emit()

    def _check_clip(self) -> None:
        assert self._player
        waited = real_clock() - self._heard_at
        if not self._paused and (self._player.ended or waited > _FRAME_PATIENCE):
            self._watch.stop()
            self.ended.emit(
                self.frames > 0 and self._played + min(waited, END_SLACK) > self._length - END_SLACK
            )
