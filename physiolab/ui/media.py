"""Pictures and clips: whether they really decode, and a clip's frames as they fall due."""

import ctypes
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QImageReader

from physiolab.errors import PhysiolabError
from physiolab.protocol.schema import Protocol
from physiolab.protocol.steps.base import locate
from physiolab.ui.libvlc import libvlc, return_freed_memory

_DECODE_PATIENCE = 10.0
END_SLACK = 1.0
"""A clip that ends this many seconds before its stated length is damaged."""


@dataclass(frozen=True)
class ClipFacts:
    size: QSize
    seconds: float
    sound: bool


class Player:
    """Plays one clip once. `on_frame` is called on VLC's thread, and must not call back here."""

    def __init__(
        self,
        path: Path,
        size: QSize,
        on_frame: Callable[[QImage], None],
        options: Iterable[str] = (),
    ) -> None:
        vlc, instance = libvlc()
        self._vlc = vlc
        canvas = QImage(size, QImage.Format.Format_RGB32)
        pixels = (ctypes.c_char * canvas.sizeInBytes()).from_buffer(canvas.bits())

        def lock(_: object, planes: Any) -> None:
            planes[0] = ctypes.addressof(pixels)

        # Kept, because VLC calls these for as long as it plays.
        self._callbacks = (
            vlc.CallbackDecorators.VideoLockCb(lock),
            vlc.CallbackDecorators.VideoDisplayCb(lambda *_: on_frame(canvas.copy())),
        )
        media = instance.media_new_path(str(path))
        for option in options:
            media.add_option(option)
        self._player = media.player_new_from_media()
        media.release()
        self._player.video_set_callbacks(self._callbacks[0], None, self._callbacks[1], None)
        self._player.video_set_format("RV32", size.width(), size.height(), canvas.bytesPerLine())
        self._player.play()

    @property
    def ended(self) -> bool:
        """Asked, not told: stopping from inside one of VLC's event callbacks deadlocks."""
        return self._player.get_state() in (self._vlc.State.Ended, self._vlc.State.Error)

    def set_paused(self, paused: bool) -> None:
        self._player.set_pause(int(paused))

    def close(self) -> threading.Thread:
        """Stopping can take 100 ms, so a thread does it while the next screen appears."""
        stopping = threading.Thread(target=self._stop, name="stop clip")
        stopping.start()
        return stopping

    def _stop(self) -> None:
        self._player.stop()
        self._player.release()
        return_freed_memory()


def clip_facts(path: Path) -> ClipFacts:
    vlc, instance = libvlc()
    media = instance.media_new_path(str(path))
    try:
        media.parse_with_options(vlc.MediaParseFlag.local, int(_DECODE_PATIENCE * 1000))
        _wait(lambda: media.get_parsed_status().value != 0)
        tracks = list(media.tracks_get() or ())
        # In C the three kinds of detail are a union. python-vlc lays them out one after another,
        # so only the first of its fields is where the pointer is.
        details = (track.audio for track in tracks if track.type == vlc.TrackType.video)
        videos = [ctypes.cast(d, ctypes.POINTER(vlc.VideoTrack)).contents for d in details]
        if not videos or not videos[0].width or media.get_duration() <= 0:
            raise PhysiolabError(f"{path} holds no video that VLC can play. Save it as H.264 MP4.")
        video = videos[0]
        size = QSize(round(video.width * (video.sar_num or 1) / (video.sar_den or 1)), video.height)
        turned = video.orientation.value >= vlc.VideoOrient.left_top.value
        sound = any(track.type == vlc.TrackType.audio for track in tracks)
        return ClipFacts(size.transposed() if turned else size, media.get_duration() / 1000, sound)
    finally:
        media.release()


def load_picture(path: Path) -> QImage:
    reader = QImageReader(str(path))
    reader.setAutoTransform(True)
    reader.setDecideFormatFromContent(True)
    jpeg = reader.format() == b"jpeg"
    picture = reader.read()
    # A cut JPEG decodes without complaint, its lower part grey; only its end marker tells.
    if picture.isNull() or (
        jpeg and b"\xff\xd9" not in path.read_bytes().rpartition(b"\xff\xda")[2]
    ):
        raise PhysiolabError(f"{path} is damaged, or no picture. Save it again as JPEG or PNG.")
    return picture


def check_media(protocol: Protocol) -> bool:
    """Raises at the first stimulus that would fail. Returns whether any has sound."""
    protocol.media()
    sound = False
    files = {
        (step.type, file): None for step in protocol.design.steps for file in step.files.values()
    }
    for kind, file in files:
        path = locate(protocol.folder, file)
        if kind == "video":
            sound |= check_clip(path).sound
        else:
            load_picture(path)
    return sound


def check_clip(path: Path) -> ClipFacts:
    """A cut file ends like a good one, so frames are decoded from both of its ends."""
    facts = clip_facts(path)
    for start in {0.0, max(0.0, facts.seconds - END_SLACK)}:
        if not _decodes(path, start):
            raise PhysiolabError(
                f"{path} is damaged or cut short: it has no picture at {start:.0f} s. "
                "Copy it again."
            )
    return facts


def _decodes(path: Path, start: float) -> bool:
    frame = threading.Event()
    player = Player(
        path, QSize(64, 64), lambda _: frame.set(), [":no-audio", f":start-time={start}"]
    )
    _wait(lambda: frame.is_set() or player.ended)
    player.close().join()
    return frame.is_set()


def _wait(done: Callable[[], bool]) -> None:
    deadline = time.perf_counter() + _DECODE_PATIENCE
    while not done() and time.perf_counter() < deadline:
        time.sleep(0.002)
