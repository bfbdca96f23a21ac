"""What happened in a session: one JSON record a line, with `t` in seconds since its start."""

import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from physiolab.errors import PhysiolabError
from physiolab.store.files import AppendOnlyFile

Outcome = Literal["complete", "withdrawn", "aborted", "interrupted"]
Ending = Literal[
    "timed", "answered", "stopped", "finished", "skipped", "repeated", "failed", "cut short"
]


class Record(BaseModel):
    model_config = ConfigDict(frozen=True)


class _Event(Record):
    t: float


class Override(Record):
    """A failed check that the operator chose to start with."""

    check: str
    found: str
    reason: str


class Start(_Event):
    """Consent was given, or an interrupted session was taken up again."""

    event: Literal["start"] = "start"
    resumed: bool = False
    overrides: tuple[Override, ...] = ()


class Onset(_Event):
    event: Literal["onset"] = "onset"
    step: str
    condition: str | None = None
    stimulus: str | None = None
    level: str | None = None
    exposure: int = 1


class Offset(_Event):
    event: Literal["offset"] = "offset"
    step: str
    ending: Ending


class Answer(_Event):
    event: Literal["answer"] = "answer"
    step: str
    about: str
    value: int
    """The position on the scale, from 1."""
    text: str


class Trial(_Event):
    """One screen of a task. `t` is its onset."""

    event: Literal["trial"] = "trial"
    step: str
    item: int | None = None
    """The lit cell of an n-back."""
    due: list[int]
    picked: list[int]
    """The places that were right, and those chosen. For an n-back, 0 is a press."""
    seconds: float | None = None
    """Until the answer, or the time limit."""


class Score(_Event):
    """How a task went, or how it was rated."""

    event: Literal["score"] = "score"
    step: str
    about: str
    scores: dict[str, float]


class Pause(_Event):
    event: Literal["pause"] = "pause"
    reason: str


class Unpause(_Event):
    event: Literal["unpause"] = "unpause"


class Note(_Event):
    event: Literal["note"] = "note"
    text: str


class Close(_Event):
    event: Literal["close"] = "close"
    status: Outcome
    reason: str = ""


Event = Start | Onset | Offset | Answer | Trial | Score | Pause | Unpause | Note | Close
_EVENT: TypeAdapter[Event] = TypeAdapter(Annotated[Event, Field(discriminator="event")])


def event_line(event: Event) -> bytes:
    return event.model_dump_json(exclude_none=True).encode() + b"\n"


class EventLog:
    """An event is with the operating system when `write` returns, and on disk moments later."""

    def __init__(self, path: Path) -> None:
        torn = path.exists() and path.read_bytes()[-1:] not in (b"", b"\n")
        self._file = AppendOnlyFile(path)
        self._syncing: threading.Thread | None = None
        if torn:
            self._file.append(b"\n")

    def write(self, event: Event) -> None:
        self._file.append(event_line(event))
        # In the background, because a slow disk must not delay the next stimulus.
        self._syncing = threading.Thread(target=self._sync_after, args=(self._syncing,))
        self._syncing.start()

    def close(self) -> None:
        if self._syncing:
            self._syncing.join()
        self._file.close()

    def _sync_after(self, earlier: threading.Thread | None) -> None:
        if earlier:
            earlier.join()
        self._file.sync()


def read_events(path: Path) -> list[Event]:
    """A crash can cut only the last line, or the one before the session was resumed."""
    events: list[Event] = []
    cut: int | None = None
    for number, event in _numbered_records(path, _EVENT):
        if event is None:
            cut = cut or number
        elif cut and not isinstance(event, Start):
            raise _damaged(path, cut)
        else:
            events.append(event)
            cut = None
    return events


def read_notes(path: Path) -> list[Note]:
    return [note for note in read_records(path, _EVENT) if isinstance(note, Note)]


def last_event(path: Path) -> Event | None:
    """Without reading the others."""
    try:
        return _EVENT.validate_json(path.read_bytes().rstrip().rpartition(b"\n")[2])
    except FileNotFoundError, ValidationError:
        return next(reversed(read_events(path)), None)


def read_records[R](path: Path, kind: TypeAdapter[R]) -> Iterator[R]:
    """One a line. A line that a crash cut short is passed over."""
    return (record for _, record in _numbered_records(path, kind) if record is not None)


def _numbered_records[R](path: Path, kind: TypeAdapter[R]) -> Iterator[tuple[int, R | None]]:
    """None stands for a line that is not whole."""
    lines = path.read_bytes().splitlines() if path.exists() else []
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield number, kind.validate_json(line)
        except ValidationError as error:
            if error.errors()[0]["type"] != "json_invalid":
                raise _damaged(path, number) from None
            yield number, None


def _damaged(path: Path, line: int) -> PhysiolabError:
    return PhysiolabError(f"Line {line} of {path} is damaged. Restore the file from a backup.")
