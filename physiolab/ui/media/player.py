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
from physiolab.ui.media.colour_tags import ColourTags, read_colour_tags
from physiolab.ui.media.libvlc import libvlc, return_freed_memory
lazy from physiolab.ui.media.colours import Canvas

_DECODE_PATIENCE = 10.0
END_SLACK = 1.0
"""A clip that ends this many seconds before its stated length is damaged."""
_JPEG_COLOURS = ColourTags(matrix=5, full_range=True)
_NUMBERS = ctypes.POINTER(ctypes.c_uint)
# python-vlc's own type hands the layout over as a copy, which cannot be changed.
_FormatCallback = ctypes.CFUNCTYPE(ctypes.c_uint, ctypes.c_void_p, ctypes.c_void_p, *[_NUMBERS] * 4)


@dataclass(frozen=True)
class ClipFacts:
    size: QSize
    seconds: float
    sound: bool
    colours: ColourTags


class Player:
    """Plays one clip once. `on_frame` is called on VLC's thread, and must not call back here."""

    def __init__(
        self,
        path: Path,
        colours: ColourTags,
        size: QSize,
        on_frame: Callable[[QImage], None],
        options: Iterable[str] = (),
    ) -> None:
        vlc, instance = libvlc()
        self._vlc = vlc
        self._canvas, self._colours, self._frame = Canvas(size), colours, QImage()
        # Kept, because VLC calls these for as long as it plays.
        self._callbacks = (
            vlc.CallbackDecorators.VideoLockCb(self._lend_planes),
            vlc.CallbackDecorators.VideoUnlockCb(self._convert),
            vlc.CallbackDecorators.VideoDisplayCb(lambda *_: on_frame(self._frame)),
        )
        self._format_callback = _FormatCallback(self._agree_format)
        media = instance.media_new_path(str(path))
        for option in options:
            media.add_option(option)
        self._player = media.player_new_from_media()
        media.release()
        self._player.video_set_callbacks(*self._callbacks, None)
        self._player.video_set_format_callbacks(
            ctypes.cast(self._format_callback, vlc.CallbackDecorators.VideoFormatCb), None
        )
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

    def _agree_format(
        self, _: int, layout: int, width: Any, height: Any, pitches: Any, lines: Any
    ) -> int:
        """VLC says what it decodes, and is told what to deliver. Returns the number of buffers."""
        canvas, decoded = self._canvas, QSize(width[0], height[0])
        wanted = canvas.expect(ctypes.string_at(layout, 4), decoded, self._colours)
        ctypes.memmove(layout, wanted, 4)
        width[0], height[0] = canvas.size.width(), canvas.size.height()
        for number, plane in enumerate(canvas.planes):
            lines[number], pitches[number] = plane.shape
        return 1

    def _lend_planes(self, _: object, planes: Any) -> None:
        for number, plane in enumerate(self._canvas.planes):
            planes[number] = plane.ctypes.data

    def _convert(self, *_: object) -> None:
        """VLC calls this ahead of the frame's time, so converting does not make it late."""
        self._frame = self._canvas.image()

    def _stop(self) -> None:
        self._player.stop()
        self._player.release()
        # The callbacks refer to this object, which would keep its frames until a collection.
        del self._callbacks, self._format_callback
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
        pictures = [track for track in tracks if track.type == vlc.TrackType.video]
        videos = [ctypes.cast(t.audio, ctypes.POINTER(vlc.VideoTrack)).contents for t in pictures]
        if not videos or not videos[0].width or media.get_duration() <= 0:
            raise PhysiolabError(f"{path} holds no video that VLC can play. Save it as H.264 MP4.")
        video = videos[0]
        size = QSize(round(video.width * (video.sar_num or 1) / (video.sar_den or 1)), video.height)
        turned = video.orientation.value >= vlc.VideoOrient.left_top.value
        sound = any(track.type == vlc.TrackType.audio for track in tracks)
        codec = pictures[0].codec.to_bytes(4, "little")
        colours = _JPEG_COLOURS if codec == b"MJPG" else read_colour_tags(path, codec == b"h264")
        seconds = media.get_duration() / 1000
        return ClipFacts(size.transposed() if turned else size, seconds, sound, colours)
    finally:
        media.release()


def get_ready_for_clips() -> None:
    """Load the code that converts frames, which takes a second the first time."""
    Canvas(QSize(2, 2))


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
        if not _decodes(path, facts.colours, start):
            raise PhysiolabError(
                f"{path} is damaged or cut short: it has no picture at {start:.0f} s. "
                "Copy it again."
            )
    return facts


def _decodes(path: Path, colours: ColourTags, start: float) -> bool:
    frame = threading.Event()
    player = Player(
        path, colours, QSize(64, 64), lambda _: frame.set(), [":no-audio", f":start-time={start}"]
    )
    _wait(lambda: frame.is_set() or player.ended)
    player.close().join()
    return frame.is_set()


def _wait(done: Callable[[], bool]) -> None:
    deadline = time.perf_counter() + _DECODE_PATIENCE
    while not done() and time.perf_counter() < deadline:
        time.sleep(0.002)
