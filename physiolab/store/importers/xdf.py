"""XDF files: physiolab's own, and through pyxdf those of LabRecorder and others."""

import io
import json
import logging
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from physiolab.errors import PhysiolabError
from physiolab.signals import Signal
from physiolab.signals.naming import kind_named, lsl_stream
from physiolab.store.events import Offset, Onset
from physiolab.store.importers.recording import Recording, Stretch
from physiolab.store.xdf import read_xdf

_MOST_BYTES = 8_000_000_000
_HEAD_BYTES = 65_536


def is_xdf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"XDF:"


def read_any_xdf(path: Path) -> Recording:
    if path.stat().st_size > _MOST_BYTES:
        raise PhysiolabError(f"{path.name} is larger than 8 GB. Split it into shorter files.")
    with path.open("rb") as file:
        ours = b"<physiolab>" in file.read(_HEAD_BYTES)
    signals = [signal for signal in (read_xdf if ours else _foreign)(path) if len(signal)]
    events = [signal for signal in signals if signal.stream.name == "physiolab"]
    records = list(_records(events[0])) if events else []
    about = next((record for record in records if record.get("event") == "session"), {})
    others = [signal for signal in signals if not (records and signal is events[0])]
    return Recording(others, about.get("participant"), list(_stretches(records)), about=about)


def _foreign(path: Path) -> Iterator[Signal]:
    import pyxdf

    # It logs each empty stream, and what it cannot read is raised below.
    logging.getLogger("pyxdf").setLevel(logging.CRITICAL)
    try:
        # Fitting a line through the stamps would hide short dropouts.
        streams = pyxdf.load_xdf(_whole_chunks(path), dejitter_timestamps=False)[0]
        yield from map(_signal, streams)
    except Exception as error:
        raise PhysiolabError(f"{path.name} is a damaged XDF file ({error}).") from None


def _whole_chunks(path: Path) -> io.BytesIO:
    """pyxdf gives a wrong last sample, or nothing, for a file that was cut inside a chunk."""
    data, end = path.read_bytes(), 4
    while end < len(data) and (width := data[end]) in (1, 4, 8):
        following = end + 1 + width + int.from_bytes(data[end + 1 : end + 1 + width], "little")
        if following > len(data):
            return io.BytesIO(data[:end])
        end = following
    return io.BytesIO(data)


def _signal(found: dict[str, Any]) -> Signal:
    def inside(element: Any, tag: str) -> list[Any]:
        return (element.get(tag) if isinstance(element, dict) else None) or [None]

    def text(element: Any, tag: str) -> str:
        return (inside(element, tag)[0] or "").strip()

    info, value_format = found["info"], text(found["info"], "channel_format")
    listed = inside(inside(inside(info, "desc")[0], "channels")[0], "channel")
    count = int(text(info, "channel_count"))
    channels = [(text(c, "label"), text(c, "unit")) for c in (listed + [None] * count)[:count]]
    kind, rate = kind_named(text(info, "type"), value_format), float(text(info, "nominal_srate"))
    stream = lsl_stream(text(info, "name"), kind, channels, rate, value_format)
    values = np.array(found["time_series"], object if value_format == "string" else None)
    return Signal(stream, np.maximum.accumulate(found["time_stamps"]), values.reshape(-1, count))


def _records(events: Signal) -> Iterator[dict[str, Any]]:
    for time, text in zip(events.times.tolist(), events.values[:, 0], strict=True):
        try:
            yield {**json.loads(text), "t": time}
        except ValueError, TypeError:
            continue


def _stretches(records: list[dict[str, Any]]) -> Iterator[Stretch]:
    """Those that ended properly. A rating's label stands in for the condition."""
    running: dict[str, Onset] = {}
    labels = {(r.get("step"), r.get("exposure")): r.get("label") for r in records if "label" in r}
    for record in records:
        try:
            if record.get("event") == "onset":
                running[record["step"]] = Onset.model_validate(record)
            elif record.get("event") == "offset":
                end, start = Offset.model_validate(record), running.pop(record["step"], None)
                if start and start.condition:
                    condition = labels.get((start.step, start.exposure)) or start.condition
                    yield Stretch(
                        "", start.t, end.t, condition, start.stimulus, start.level, end.ending
                    )
        except ValidationError, KeyError:
            continue
