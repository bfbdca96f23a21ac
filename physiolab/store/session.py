"""A session's folder, read."""

import json
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout
from pydantic import ValidationError

from physiolab import __version__
from physiolab.errors import PhysiolabError
from physiolab.signals import Signal, Stream
from physiolab.store.curation import (
    Correction,
    Decision,
    Demographics,
    Exclusion,
    read_decisions,
    standing,
)
from physiolab.store.events import (
    Close,
    Event,
    Note,
    Onset,
    Outcome,
    Record,
    Start,
    last_event,
    read_events,
)
from physiolab.store.segments import LabelRule, Segment, find_segments
from physiolab.store.xdf import read_xdf

FORMAT = 1
HEADER, EVENTS, NOTES, LABELS = "session.json", "events.jsonl", "notes.jsonl", "labels.csv"
PROTOCOL, SIGNALS, ESTIMATES, LOCK = "protocol.toml", "signals", "estimates", ".lock"

Provenance = Literal["real", "rehearsal", "simulated"]
"""A rehearsal has real signals, but they were replayed or nobody gave the answers."""


class PlannedStep(Record):
    id: str
    type: str
    condition: str | None = None
    stimulus: str | None = None
    sha256: str | None = None
    about: str | None = None


class Source(Record):
    """The file that a session was imported from."""

    file: str
    format: str
    fingerprint: str
    names_participant: bool


class SessionHeader(Record):
    format: int = FORMAT
    physiolab: str = __version__
    participant: str
    started: datetime
    provenance: Provenance
    streams: tuple[Stream, ...]
    devices: tuple[str, ...] = ()
    protocol: str | None = None
    protocol_folder: str | None = None
    """Where a lab's own protocol finds its media, for resuming."""
    recipe: str | None = None
    number: int | None = None
    item_set: int = 0
    """With the number, it picks the tasks' items. Each further session of a person has the next."""
    plan: tuple[PlannedStep, ...] = ()
    labels: LabelRule = LabelRule()
    source: Source | None = None
    pilot: bool = False
    version: int | None = None
    """Of the protocol, within its study."""
    design: str | None = None
    """A hash of all that the protocol could show, which tells versions apart."""
    demographics: Demographics = Demographics()


class Session:
    """A snapshot: each file is read once, when it is first needed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.header = _read_header(path / HEADER)

    @property
    def participant(self) -> str:
        return self.codes[-1]

    @property
    def codes(self) -> list[str]:
        """The one that it was recorded under, and each correction."""
        return [entry.participant for entry in self._entries]

    @property
    def demographics(self) -> Demographics:
        return self._entries[-1].demographics

    @property
    def identity(self) -> str:
        """Unlike the folder's name alone, it is never used again."""
        return f"{self.path.name} {self.header.started.isoformat()}"

    @property
    def exclusions(self) -> list[Exclusion]:
        return standing(self._decisions)

    @cached_property
    def _decisions(self) -> list[Decision]:
        return read_decisions(self.path)

    @cached_property
    def _entries(self) -> list[SessionHeader | Correction]:
        return [self.header, *(d for d in self._decisions if isinstance(d, Correction))]

    @property
    def conditions(self) -> set[str]:
        steps = self.header.plan or [event for event in self.events if isinstance(event, Onset)]
        return {step.condition for step in steps if step.condition}

    @cached_property
    def events(self) -> list[Event]:
        return list(read_events(self.path / EVENTS))

    @cached_property
    def notes(self) -> list[Note]:
        return [note for note in read_events(self.path / NOTES) if isinstance(note, Note)]

    @cached_property
    def status(self) -> Outcome | Literal["recording"]:
        if isinstance(last := last_event(self.path / EVENTS), Close):
            return last.status
        return "recording" if _is_locked(self.path / LOCK) else "interrupted"

    @cached_property
    def segments(self) -> list[Segment]:
        segments = find_segments(self.events)
        restarts = [e.t for e in self.events if isinstance(e, Start)]
        for segment in segments:
            if segment.end == segment.start and segment.ending == "cut short":
                # A crash left no offset: the segment lasted as long as that recording did.
                limit = next((t for t in restarts if t > segment.start), float("inf"))
                tails = (s.between(segment.start, limit - 1.0).times[-1:] for s in self.signals)
                segment.end = max((float(t) for tail in tails for t in tail), default=segment.end)
        return segments

    def asks_about(self, segment: Segment) -> bool:
        """Whether the protocol has a question about this segment, answered or not."""
        return any(step.about == segment.step for step in self.header.plan)

    def label(self, segment: Segment) -> str | None:
        return self.header.labels.label(segment)

    @cached_property
    def signals(self) -> list[Signal]:
        """Each stream whole, however often the session was resumed."""
        parts: dict[Stream, list[Signal]] = {}
        for path in sorted(self.path.glob(f"{SIGNALS}*.xdf"), key=lambda p: (len(p.name), p.name)):
            for signal in read_xdf(path):
                parts.setdefault(signal.stream, []).append(signal)
        return [Signal.join(signals) for signals in parts.values()]

    @property
    def seconds(self) -> float:
        """The time of the last event or sample."""
        tails = [float(signal.times[-1]) for signal in self.signals if len(signal)]
        return max([0.0, *tails, *(event.t for event in self.events)])


def _read_header(path: Path) -> SessionHeader:
    try:
        facts = json.loads(path.read_bytes())
        if facts["format"] > FORMAT:
            raise PhysiolabError(f"{path} was written by a newer physiolab. Update to open it.")
        return SessionHeader.model_validate(facts)
    except ValueError, ValidationError, KeyError, TypeError:
        raise PhysiolabError(f"{path} is damaged. Restore it from a backup.") from None


def _is_locked(path: Path) -> bool:
    if not path.exists():
        return False
    try:
        with FileLock(path, timeout=0, mode=0o600):
            return False
    except Timeout:
        return True
    except OSError:
        # A read-only copy, which nobody can be recording into.
        return False
