"""XDF 1.0 files: written a chunk at a time, and read up to the last whole chunk."""

import os
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO
from xml.etree import ElementTree as xml

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.store.files import AppendOnlyFile

_MAGIC = b"XDF:"
_SECTOR = 512
_BLOCK_BYTES = 2**19
_FILE_HEADER, _STREAM_HEADER, _SAMPLES, _CLOCK_OFFSET, _STREAM_FOOTER = 1, 2, 3, 4, 6
# This writer always gives a length in four bytes, and a stamp to every sample.
_CHUNK = struct.Struct("<BIH")
_ID_AND_COUNT = struct.Struct("<IBI")
_OFFSET = struct.Struct("<Idd")
_TEXT_SAMPLE = struct.Struct("<Bd")
_TEXT_LENGTH = struct.Struct("<BI")
_NUMBERS = {
    "int8": "<i1",
    "int16": "<i2",
    "int32": "<i4",
    "int64": "<i8",
    "float32": "<f4",
    "double64": "<f8",
}
_TYPES = {Kind.EEG: "EEG", Kind.GSR: "GSR", Kind.PPG: "PPG"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


def _row_type(stream: Stream) -> np.dtype[np.void]:
    values = ("values", _NUMBERS[stream.format], (len(stream.channels),))
    return np.dtype([("stamp_bytes", "u1"), ("stamp", "<f8"), values])


@dataclass
class _Written:
    id: int
    count: int = 0
    first: float = 0.0
    last: float = 0.0


class XdfWriter:
    """Appends to a new file. Each call reaches the operating system before it returns."""

    def __init__(self, path: Path) -> None:
        self.file = AppendOnlyFile(path, new=True)
        self._streams: dict[Stream, _Written] = {}
        self.file.append(_MAGIC + _chunk(_FILE_HEADER, _xml({"version": "1.0"})))

    def declare(self, stream: Stream) -> int:
        if stream not in self._streams:
            number = len(self._streams) + 1
            self.file.append(_chunk(_STREAM_HEADER, struct.pack("<I", number) + _header(stream)))
            self._streams[stream] = _Written(number)
        return self._streams[stream].id

    def write_offset(self, stream: Stream, stamp: float, offset: float) -> None:
        """From here on, `offset` turns this stream's stamps into session time."""
        self.file.append(_chunk(_CLOCK_OFFSET, _OFFSET.pack(self.declare(stream), stamp, offset)))

    def write_samples(self, stream: Stream, stamps: Array, values: Array) -> None:
        number = self.declare(stream)
        batch = max(1, 2**16 // len(stream.channels))
        for first in range(0, len(stamps), batch):
            part = slice(first, first + batch)
            head = _ID_AND_COUNT.pack(number, 4, len(stamps[part]))
            rows = _encode(stream, stamps[part], values[part])
            self.file.append(_chunk(_SAMPLES, head, rows))
        if len(stamps):
            written = self._streams[stream]
            written.first = written.first if written.count else float(stamps[0])
            written.last = float(stamps[-1])
            written.count += len(stamps)

    def write_signal(self, signal: Signal) -> None:
        """A whole stream that is in session time already."""
        self.write_offset(signal.stream, 0.0, 0.0)
        self.write_samples(signal.stream, signal.times, signal.values)

    def close(self) -> None:
        try:
            for s in self._streams.values():
                facts = {"first_timestamp": s.first, "last_timestamp": s.last}
                footer = _xml({**facts, "sample_count": s.count})
                self.file.append(_chunk(_STREAM_FOOTER, struct.pack("<I", s.id) + footer))
        finally:
            self.file.close()


def _chunk(tag: int, *parts: bytes | memoryview) -> bytes:
    return b"".join([_CHUNK.pack(4, sum(map(len, parts)) + 2, tag), *parts])


def _encode(stream: Stream, stamps: Array, values: Array) -> bytes | memoryview:
    if stream.format == "string":
        return b"".join(
            _TEXT_SAMPLE.pack(8, stamp)
            + b"".join(_TEXT_LENGTH.pack(4, len(text)) + text for text in map(str.encode, row))
            for stamp, row in zip(stamps, values, strict=True)
        )
    rows = np.empty(len(stamps), _row_type(stream))
    rows["stamp_bytes"], rows["stamp"], rows["values"] = 8, stamps, values
    return rows.view(np.uint8).data


def _xml(facts: dict[str, object]) -> bytes:
    def fill(parent: xml.Element, content: object) -> xml.Element:
        if isinstance(content, dict):
            for tag, inner in content.items():
                for item in inner if isinstance(inner, list) else [inner]:
                    fill(xml.SubElement(parent, tag), item)
        else:
            parent.text = _NOT_XML.sub(" ", str(content))
        return parent

    return xml.tostring(fill(xml.Element("info"), facts), encoding="utf-8")


def _header(stream: Stream) -> bytes:
    channels = [{"label": label, "unit": stream.unit} for label in stream.channels]
    return _xml(
        {
            "name": stream.name,
            "type": _TYPES.get(stream.kind, stream.kind.title()),
            "channel_count": len(stream.channels),
            "nominal_srate": stream.rate,
            "channel_format": stream.format,
            "desc": {
                "channels": {"channel": channels},
                # Stops pyxdf from fitting a line through the stamps, which hides short dropouts.
                "synchronization": {"can_drop_samples": "true"},
                "physiolab": {
                    "calibration": stream.calibration,
                    "bits": stream.bits,
                    "simulated": str(stream.simulated).lower(),
                    "replayed": str(stream.replayed).lower(),
                },
            },
        }
    )


def _stream(header: bytes) -> Stream:
    info = xml.fromstring(header)
    return Stream(
        name=info.findtext("name", ""),
        kind=Kind(info.findtext("type", "").lower()),
        channels=tuple(c.findtext("label", "") for c in info.iterfind("desc/channels/channel")),
        unit=info.findtext("desc/channels/channel/unit", ""),
        rate=float(info.findtext("nominal_srate", "")),
        format=info.findtext("channel_format", ""),
        calibration=int(info.findtext("desc/physiolab/calibration", "")),
        bits=int(info.findtext("desc/physiolab/bits", "")),
        simulated=info.findtext("desc/physiolab/simulated") == "true",
        replayed=info.findtext("desc/physiolab/replayed") == "true",
    )


@dataclass
class _Read:
    """Chunks are decoded a block of the file at a time, so that it is never in memory whole."""

    stream: Stream
    offset: float = 0.0
    payloads: list[memoryview] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)
    offsets: list[float] = field(default_factory=list)
    times: bytearray = field(default_factory=bytearray)
    numbers: bytearray = field(default_factory=bytearray)
    texts: list[str] = field(default_factory=list)

    def decode(self) -> None:
        if not self.payloads:
            return
        data = b"".join(self.payloads)
        if self.stream.format == "string":
            stamps, texts = _decode_text(data, len(self.stream.channels))
            self.texts += texts
        else:
            rows = np.frombuffer(data, _row_type(self.stream))
            if (rows["stamp_bytes"] != 8).any():
                raise ValueError("a sample has no stamp")
            stamps = rows["stamp"]
            self.numbers += np.ascontiguousarray(rows["values"]).data
        self.times += (stamps + np.repeat(self.offsets, self.counts)).data
        self.payloads, self.counts, self.offsets = [], [], []

    def signal(self) -> Signal:
        if self.stream.format == "string":
            values = np.array(self.texts, object)
        else:
            values = np.frombuffer(self.numbers, _NUMBERS[self.stream.format])
        times = np.frombuffer(self.times)
        return Signal(self.stream, times, values.reshape(len(times), len(self.stream.channels)))


def read_xdf(path: Path) -> list[Signal]:
    """The streams of a file that `XdfWriter` wrote, in session time, wherever it was cut."""
    signals = read_as_stamped(path)
    for signal in signals:
        np.maximum.accumulate(signal.times, out=signal.times)
    return signals


def read_as_stamped(path: Path) -> list[Signal]:
    """Like `read_xdf`, but times that step back are left so."""
    streams: dict[int, _Read] = {}
    try:
        with path.open("rb") as file:
            for chunks in _blocks(file):
                for tag, content in chunks:
                    if tag == _SAMPLES:
                        number, _, count = _ID_AND_COUNT.unpack_from(content)
                        if count:
                            read = streams[number]
                            read.payloads.append(content[_ID_AND_COUNT.size :])
                            read.counts.append(count)
                            read.offsets.append(read.offset)
                    elif tag == _CLOCK_OFFSET:
                        number, _, offset = _OFFSET.unpack(content)
                        streams[number].offset = offset
                    elif tag == _STREAM_HEADER:
                        number = int.from_bytes(content[:4], "little")
                        streams[number] = _Read(_stream(bytes(content[4:])))
                for read in streams.values():
                    read.decode()
        return [read.signal() for read in streams.values()]
    except (KeyError, ValueError, struct.error, xml.ParseError) as error:
        raise PhysiolabError(
            f"{path} is damaged, or was not written by physiolab ({error}). Restore it from a "
            "backup."
        ) from None


def _written_size(file: BinaryIO) -> int:
    """After a power cut, the last sectors may read as zeros that were never written."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(0, size - 1) // _SECTOR * _SECTOR)
    if any(file.read(size - file.tell())):
        return size
    while size:
        start = file.seek(max(0, size - _BLOCK_BYTES))
        if written := file.read(size - start).rstrip(b"\0"):
            return start + len(written)
        size = start
    return 0


def _blocks(file: BinaryIO) -> Iterator[list[tuple[int, memoryview]]]:
    """The whole chunks, each as its tag and content, in lists of about `_BLOCK_BYTES`."""
    size = _written_size(file)
    file.seek(0)
    if not _MAGIC.startswith(file.read(min(size, len(_MAGIC)))):
        raise ValueError("it is no XDF file")
    start, needed = len(_MAGIC), _CHUNK.size
    while start + needed <= size:
        file.seek(start)
        data = memoryview(file.read(min(max(needed, _BLOCK_BYTES), size - start)))
        if (available := len(data)) < needed:
            return
        chunks, position, needed = [], 0, _CHUNK.size
        while position + _CHUNK.size <= available:
            width, length, tag = _CHUNK.unpack_from(data, position)
            end = position + 5 + length
            if width != 4:
                raise ValueError(f"no chunk starts at byte {start + position}")
            if end > available:
                needed = end - position
                break
            chunks.append((tag, data[position + _CHUNK.size : end]))
            position = end
        yield chunks
        start += position


def _decode_text(data: bytes, channels: int) -> tuple[Array, list[str]]:
    stamps, texts, position = [], [], 0
    while position < len(data):
        stamps.append(_TEXT_SAMPLE.unpack_from(data, position)[1])
        position += _TEXT_SAMPLE.size
        for _ in range(channels):
            start = position + _TEXT_LENGTH.size
            position = start + _TEXT_LENGTH.unpack_from(data, position)[1]
            texts.append(data[start:position].decode())
    return np.array(stamps, float), texts
