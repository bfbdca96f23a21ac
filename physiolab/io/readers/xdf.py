"""XDF files: physiolab's own, and through pyxdf those of LabRecorder and others."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from physiolab.errors import PhysiolabError
from physiolab.io.clocks import Clocked, on_one_clock
from physiolab.io.readers.foreign_xdf import read_foreign
from physiolab.io.recording import Recording, Stretch
from physiolab.io.stamps import YEAR
from physiolab.signals import Signal
from physiolab.store.events import Offset, Onset
from physiolab.store.xdf import read_as_stamped

_MOST_BYTES = 8_000_000_000
_HEAD_BYTES = 65_536


def is_xdf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"XDF:"


def read_any_xdf(path: Path, unwanted: Collection[str] = ()) -> Recording:
    """`unwanted` names streams in lower case. Their clocks then stand in nobody's way."""
    if path.stat().st_size > _MOST_BYTES:
        raise PhysiolabError(f"{path.name} is larger than 8 GB. Split it into shorter files.")
    with path.open("rb") as file:
        ours = b"<physiolab>" in file.read(_HEAD_BYTES)
    if ours:
        streams, started = [Clocked(s, s.times) for s in read_as_stamped(path) if len(s)], None
    else:
        streams, started = read_foreign(path)
    names = [stream.signal.stream.name for stream in streams]
    wanted = [s for s in streams if s.signal.stream.name.casefold() not in unwanted]
    # A session of ours may be resumed days later, with other devices.
    signals, notes = on_one_clock(path, wanted, YEAR) if ours else on_one_clock(path, wanted)
    events = [signal for signal in signals if signal.stream.name == "physiolab"]
    records = list(_records(events[0])) if events else []
    about = next((record for record in records if record.get("event") == "session"), {})
    others = [signal for signal in signals if not (records and signal is events[0])]
    return Recording(
        others,
        about.get("participant"),
        list(_stretches(records)),
        about=about,
        notes=notes,
        started=started,
        left_out=[name for name in names if name.casefold() in unwanted],
    )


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
