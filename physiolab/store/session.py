"""A session's folder, read."""

import hashlib
import json
import re
import tomllib
from collections.abc import Iterable
from datetime import datetime
from functools import cached_property, lru_cache
from pathlib import Path, PureWindowsPath
from typing import Literal, Self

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
    read_notes,
)
from physiolab.store.moves import places_of
from physiolab.store.segments import LabelRule, Segment, find_segments
from physiolab.store.xdf import read_xdf

FORMAT = 1
HEADER, EVENTS, NOTES, LABELS = "session.json", "events.jsonl", "notes.jsonl", "labels.csv"
PROTOCOL, SIGNALS, ESTIMATES, LOCK = "protocol.toml", "signals", "estimates", ".lock"
_SIGNAL_FILE = re.compile(rf"{SIGNALS}(?:\.(\d+))?\.xdf")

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
    dated: bool = True
    """False where the session's start is only the time of the file on disk."""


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

    def loaded(self) -> Self:
        """With every file read now, so that a damaged one raises here and not later."""
        _ = self.events, self.notes, self.signals, self.exclusions
        return self

    @property
    def participant(self) -> str:
        return self.codes[-1]

    @property
    def codes(self) -> list[str]:
        """The one that it was recorded under, and each correction."""
        return [entry.participant for entry in self._entries]

    @property
    def name(self) -> str:
        """For tables and file names: its folder's, unless that has a code which was corrected."""
        if len(self.codes) == 1 or folder_code(self.path) == self.participant:
            return self.path.name
        mark = hashlib.sha256(self.identity.encode()).hexdigest()[:6]
        return f"session-{self.participant}.{mark}"

    @property
    def marks(self) -> list[str]:
        """Words for whatever sets it apart from a real participant's session."""
        header = self.header
        words = {header.provenance: header.provenance != "real", "pilot": header.pilot}
        return [word for word, applies in words.items() if applies]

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
    def conditions(self) -> list[str]:
        """In the order in which they first come. Damaged events show none."""
        try:
            steps = self.header.plan or [e for e in self.events if isinstance(e, Onset)]
        except PhysiolabError, OSError:
            return []
        return list(dict.fromkeys(step.condition for step in steps if step.condition))

    @cached_property
    def events(self) -> list[Event]:
        return read_events(self.path / EVENTS)

    @cached_property
    def notes(self) -> list[Note]:
        return read_notes(self.path / NOTES)

    @cached_property
    def status(self) -> Outcome | Literal["recording"]:
        if isinstance(last := last_event(self.path / EVENTS), Close):
            return last.status
        return "recording" if is_recording(self.path) else "interrupted"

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
            if segment.answer and (protocol := self.path / PROTOCOL).is_file():
                segment.scale = _scales(protocol.read_bytes()).get(segment.answer.step, ())
        return segments

    def asks_about(self, segment: Segment) -> bool:
        """Whether the protocol has a question about this segment, answered or not."""
        return any(step.about == segment.step for step in self.header.plan)

    @property
    def recipe(self) -> str | None:
        """That of its protocol. One that is a file is found again after the study has moved."""
        recipe = self.header.recipe
        if not recipe or not (file := PureWindowsPath(recipe)).root:
            return recipe
        folders = places_of(recipe.removesuffix(file.name), self.path)
        return next((str(f / file.name) for f in folders if (f / file.name).is_file()), recipe)

    @property
    def declared_labels(self) -> LabelRule | None:
        """The rule of its protocol or its file format. Other imports have only conditions."""
        source, rule = self.header.source, self.header.labels
        # Format 1 gave CogLoad's rule to any import that had a condition named rest or load.
        declared = rule.classes and (source is None or source.format == "CogLoad")
        return rule if declared else None

    def label(self, segment: Segment) -> str | None:
        if self.header.source and not self.declared_labels:
            return LabelRule.of_conditions([segment.condition]).label(segment)
        return self.header.labels.label(segment)

    @cached_property
    def signals(self) -> list[Signal]:
        return read_signals(self.path)

    @cached_property
    def faults(self) -> list[str]:
        """Files that are missing from its folder, or that do not belong there."""
        if self.status == "recording":
            return []
        present, faults = sorted(path.name for path in self.path.iterdir()), []
        numbers = _signal_files(present)
        missing = [n for n in range(1, max(numbers, default=1) + 1) if n not in numbers]
        names = [f"{SIGNALS}.xdf" if n == 1 else f"{SIGNALS}.{n}.xdf" for n in missing]
        if EVENTS not in present:
            names.append(EVENTS)
        if names:
            faults.append(
                f"{self.name} has no {' and no '.join(names)}. Restore it from a backup, unless "
                "the session was cut off as it began."
            )
        for name in present:
            if name.startswith(SIGNALS) and not _SIGNAL_FILE.fullmatch(name):
                faults.append(f"{name} in {self.name} looks like a copy, and is not read.")
        return faults

    @property
    def seconds(self) -> float:
        """The time of the last event or sample."""
        tails = [float(signal.times[-1]) for signal in self.signals if len(signal)]
        return max([0.0, *tails, *(event.t for event in self.events)])


def status_words(status: str) -> str:
    """For people. To them "withdrawn" means erased, which a session that was left is not."""
    return "left the study" if status == "withdrawn" else status


def read_signals(folder: Path) -> list[Signal]:
    """Each stream of a session whole, however often it was resumed."""
    parts: dict[Stream, list[Signal]] = {}
    for _, name in sorted(_signal_files(path.name for path in folder.iterdir()).items()):
        for signal in read_xdf(folder / name):
            parts.setdefault(signal.stream, []).append(signal)
    return [Signal.join(signals) for signals in parts.values()]


def _signal_files(names: Iterable[str]) -> dict[int, str]:
    """By their number. Any other name is that of a copy which somebody made."""
    matches = (_SIGNAL_FILE.fullmatch(name) for name in names)
    return {int(match[1] or 1): match[0] for match in matches if match}


def folder_code(folder: Path) -> str | None:
    """The code in a session folder's name, also in that of a copy such as `session-P01 (1)`."""
    match = re.match(r"session-([\w-]+)", folder.name)
    return match and match[1]


def identity_of(folder: Path) -> str:
    """Where the header is damaged, the folder's name has to do."""
    try:
        return Session(folder).identity
    except PhysiolabError, OSError:
        return folder.name


@lru_cache(maxsize=16)
def _scales(protocol: bytes) -> dict[str, tuple[str, ...]]:
    """The answers that each question of a protocol offers, by its step."""
    try:
        steps = tomllib.loads(protocol.decode("utf-8-sig"))["steps"]
        return {step["id"]: tuple(step["scale"]) for step in steps if "scale" in step}
    except ValueError, LookupError, TypeError:
        return {}


def _read_header(path: Path) -> SessionHeader:
    try:
        facts = json.loads(path.read_bytes())
        if facts["format"] > FORMAT:
            raise PhysiolabError(f"{path} was written by a newer physiolab. Update to open it.")
        return SessionHeader.model_validate(facts)
    except ValueError, ValidationError, KeyError, TypeError:
        raise PhysiolabError(f"{path} is damaged. Restore it from a backup.") from None


def is_recording(folder: Path) -> bool:
    if not (path := folder / LOCK).exists():
        return False
    try:
        with FileLock(path, timeout=0, mode=0o600):
            return False
    except Timeout:
        return True
    except OSError:
        # A read-only copy, which nobody can be recording into.
        return False
