"""A running session's record: its folder, its events, and the recorder's part in it."""

import contextlib
import typing
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from physiolab.protocol.schema import Protocol
from physiolab.store.events import Close, Event, Outcome, Override, Start
from physiolab.store.session import SessionHeader
from physiolab.store.session_writer import SessionWriter
from physiolab.store.study import Study


class Recording(typing.Protocol):
    """The recorder, in this process or another. Times are the shared clock's."""

    def begin(self, path: Path, origin: float, time: float) -> None: ...
    def end(self, time: float) -> None: ...
    def mark(self, time: float, text: str) -> None: ...
    def cue(self, condition: str | None) -> None: ...


@dataclass(frozen=True)
class Setup:
    """Everything that is settled before the participant sits down."""

    study: Study
    protocol: Protocol
    header: SessionHeader
    overrides: tuple[Override, ...] = ()
    resume: Path | None = None


class Journal:
    """Made at the moment of consent, since making it creates the first file."""

    def __init__(self, setup: Setup, recording: Recording, now: float) -> None:
        self._recording = recording
        if setup.resume:
            self._writer = SessionWriter(setup.resume)
            self.origin = now - self._writer.resume_time()
        else:
            header = setup.header.model_copy(update={"started": datetime.now(UTC)})
            self._writer = SessionWriter.create(setup.study, header, setup.protocol.text)
            self.origin = now
        self.path, self.events = self._writer.path, self._writer.events
        recording.begin(self._writer.signals_path(), self.origin, now)
        self.write(
            Start(t=now - self.origin, resumed=bool(setup.resume), overrides=setup.overrides)
        )

    def write(self, event: Event) -> None:
        self._writer.write(event)
        text = event.model_dump_json(exclude_none=True, exclude={"t", "overrides", "reason"})
        self._recording.mark(event.t + self.origin, text)

    def close(self, status: Outcome, reason: str, now: float) -> None:
        self._recording.end(now)
        self._recording.cue(None)
        # On a full disk the closing record is lost, and the session reads as interrupted.
        with contextlib.suppress(OSError), contextlib.closing(self._writer):
            self.write(Close(t=now - self.origin, status=status, reason=reason))
