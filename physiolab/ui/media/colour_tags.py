"""Reads what a clip's file says about its colours, which libVLC 3 knows and does not pass on.

The tags are in the container (MP4 or Matroska), or in an H.264 stream's sequence parameter set.
"""

import contextlib
import mmap
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

_UNSPECIFIED = 2
_MATROSKA = b"\x1a\x45\xdf\xa3"
_SEGMENT, _TRACKS, _TRACK, _VIDEO, _COLOUR = 0x18538067, 0x1654AE6B, 0xAE, 0xE0, 0x55B0
_CODEC_PRIVATE, _MATRIX, _RANGE = 0x63A2, 0x55B1, 0x55B9
_SAMPLE_ENTRY_BYTES = 78
_PARAMETER_SET = re.compile(rb"\x00\x00\x01[\x27\x47\x67]")
_HIGH_PROFILES = (44, 83, 86, 100, 110, 118, 122, 128, 134, 135, 138, 139, 244)

type Span = tuple[int, int]


@dataclass(frozen=True)
class ColourTags:
    matrix: int = _UNSPECIFIED
    """As ITU-T H.273 numbers them: 1 is BT.709, and 5 and 6 are BT.601."""
    full_range: bool = False


def read_colour_tags(path: Path, h264: bool) -> ColourTags:
    """The container's word counts before the stream's. A file that says nothing is untagged."""
    found: list[ColourTags] = []
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as data:
        if data[:4] == _MATROSKA:
            tags = _matroska_tags(data, h264)
        elif data[4:8] in (b"ftyp", b"moov", b"mdat", b"wide", b"free"):
            tags = _mp4_tags(data)
        else:
            tags = _bare_stream_tags(data, h264)
        # Whether a damaged file plays is for the decoder to say.
        with contextlib.suppress(IndexError, ValueError):
            found.extend(tags)
    matrix = next((tag.matrix for tag in found if tag.matrix != _UNSPECIFIED), _UNSPECIFIED)
    return ColourTags(matrix, any(tag.full_range for tag in found))


def _mp4_tags(data: mmap.mmap) -> Iterator[ColourTags]:
    for media in _boxes(data, (0, len(data)), b"moov", b"trak", b"mdia"):
        if not any(data[at + 8 : at + 12] == b"vide" for at, _ in _boxes(data, media, b"hdlr")):
            continue
        for table, _ in _boxes(data, media, b"minf", b"stbl", b"stsd"):
            first = table + 8
            entry = (first + 8 + _SAMPLE_ENTRY_BYTES, first + _number(data, first, 4))
            for at, _ in _boxes(data, entry, b"colr"):
                if (kind := data[at : at + 4]) in (b"nclx", b"nclc"):
                    full_range = kind == b"nclx" and data[at + 10] >= 128
                    yield ColourTags(_number(data, at + 8, 2), full_range)
            for at, _ in _boxes(data, entry, b"vpcC"):
                yield ColourTags(data[at + 9], bool(data[at + 6] & 1))
            for at, end in _boxes(data, entry, b"avcC"):
                yield _h264_configuration_tags(data[at:end])
        return


def _boxes(data: mmap.mmap, span: Span, *names: bytes) -> Iterator[Span]:
    """The content of each MP4 box that is reached by way of `names`."""
    at, end = span
    while at + 8 <= end:
        size, head = _number(data, at, 4) or end - at, 8
        if size == 1:
            size, head = _number(data, at + 8, 8), 16
        if size < head:
            return
        if data[at + 4 : at + 8] == names[0]:
            content = (at + head, min(at + size, end))
            yield from _boxes(data, content, *names[1:]) if names[1:] else [content]
        at += size


def _matroska_tags(data: mmap.mmap, h264: bool) -> Iterator[ColourTags]:
    for track in _elements(data, (0, len(data)), _SEGMENT, _TRACKS, _TRACK):
        for video in _elements(data, track, _VIDEO):
            for at, end in _elements(data, video, _COLOUR, _MATRIX):
                yield ColourTags(matrix=_number(data, at, end - at))
            for at, end in _elements(data, video, _COLOUR, _RANGE):
                yield ColourTags(full_range=_number(data, at, end - at) == 2)
            for at, end in _elements(data, track, _CODEC_PRIVATE) if h264 else ():
                yield _h264_configuration_tags(data[at:end])
            return


def _elements(data: mmap.mmap, span: Span, *ids: int) -> Iterator[Span]:
    """The content of each Matroska element that is reached by way of `ids`."""
    at, end = span
    while at < end:
        # The leading zeros of an id, and of a size, tell how many bytes it has.
        id_bytes = 9 - data[at].bit_length()
        size_bytes = 9 - data[at + id_bytes].bit_length()
        size = _number(data, at + id_bytes, size_bytes) % 2 ** (7 * size_bytes)
        start = at + id_bytes + size_bytes
        if _number(data, at, id_bytes) == ids[0]:
            content = (start, min(start + size, end))
            yield from _elements(data, content, *ids[1:]) if ids[1:] else [content]
        at = start + size


def _bare_stream_tags(data: mmap.mmap, h264: bool) -> Iterator[ColourTags]:
    """AVI and MPEG transport streams have no tags of their own."""
    head = data[: 2**20]
    if h264 and (found := _PARAMETER_SET.search(head)):
        yield _h264_tags(head[found.end() : found.end() + 1024])


def _number(data: mmap.mmap, at: int, size: int) -> int:
    return int.from_bytes(data[at : at + size])


class _Bits:
    def __init__(self, data: bytes) -> None:
        self._bits = "".join(f"{byte:08b}" for byte in data.replace(b"\0\0\3", b"\0\0"))
        self._at = 0

    def read(self, count: int = 1) -> int:
        """Raises ValueError after the last bit."""
        self._at += count
        return int(self._bits[self._at - count : self._at], 2)

    def golomb(self) -> int:
        zeros = self._bits.index("1", self._at) - self._at
        return self.read(2 * zeros + 1) - 1

    def skip_golombs(self, count: int) -> None:
        for _ in range(count):
            self.golomb()


def _h264_configuration_tags(record: bytes) -> ColourTags:
    """Its first sequence parameter set follows eight bytes of its own and one of the unit's."""
    return _h264_tags(record[9:1024])


def _h264_tags(parameter_set: bytes) -> ColourTags:
    """Walks ITU-T H.264's section 7.3.2.1.1 to the video usability information of annex E."""
    bits = _Bits(parameter_set)
    profile = bits.read(8)
    bits.read(16)  # Constraints and level.
    bits.golomb()  # The set's id.
    if profile in _HIGH_PROFILES:
        _skip_sample_format(bits)
    bits.golomb()  # How frames are numbered.
    order = bits.golomb()
    if order == 0:
        bits.golomb()
    elif order == 1:
        bits.read()
        bits.skip_golombs(2)
        bits.skip_golombs(bits.golomb())
    bits.golomb()  # Reference frames.
    bits.read()
    bits.skip_golombs(2)  # Width and height.
    if not bits.read():  # Interlaced.
        bits.read()
    bits.read()
    if bits.read():  # Cropped.
        bits.skip_golombs(4)
    if not bits.read():  # No usability information.
        return ColourTags()
    if bits.read() and bits.read(8) == 255:  # A pixel shape of its own.
        bits.read(32)
    if bits.read():  # Overscan.
        bits.read()
    if not bits.read():  # No signal type.
        return ColourTags()
    bits.read(3)
    full_range, described = bool(bits.read()), bits.read()
    # The matrix is the last of three bytes, after the primaries and the transfer curve.
    return ColourTags(bits.read(24) % 256 if described else _UNSPECIFIED, full_range)


def _skip_sample_format(bits: _Bits) -> None:
    full_chroma = bits.golomb() == 3
    if full_chroma:
        bits.read()
    bits.skip_golombs(2)  # Bit depths.
    bits.read()
    if not bits.read():  # No scaling lists.
        return
    for number in range(12 if full_chroma else 8):
        if bits.read():
            scale = 8
            for _ in range(16 if number < 6 else 64):
                code = bits.golomb()
                scale = (scale + ((code + 1) // 2 if code % 2 else -code // 2)) % 256
                if scale == 0:
                    break
