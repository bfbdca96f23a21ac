"""One step as a participant would get it, with nothing recorded."""

from datetime import UTC, datetime
from pathlib import Path

from physiolab.core.clock import real_clock
from physiolab.protocol.journal import Journal, Setup
from physiolab.protocol.runner import Runner
from physiolab.protocol.schema import Protocol
from physiolab.protocol.screens import Response
from physiolab.store.events import Event, Outcome
from physiolab.store.session import SessionHeader
from physiolab.store.study import Study


class _Nowhere:
    def begin(self, path: Path, origin: float, time: float) -> None: ...
    def end(self, time: float) -> None: ...
    def mark(self, time: float, text: str) -> None: ...
    def cue(self, condition: str | None) -> None: ...


class _Unwritten(Journal):
    def __init__(self, now: float) -> None:
        self.origin, self.path, self.events = now, Path(), []

    def write(self, event: Event) -> None:
        self.events.append(event)

    def close(self, status: Outcome, reason: str, now: float) -> None:
        """There is nothing to close."""


class Preview(Runner):
    def __init__(self, protocol: Protocol, step: str | None) -> None:
        """Without a step, it shows the consent form."""
        header = SessionHeader(
            participant="preview",
            started=datetime.now(UTC),
            provenance="simulated",
            streams=(),
            number=1,
        )
        super().__init__(Setup(Study(Path()), protocol, header), real_clock, _Nowhere())
        self.plan = [planned for planned in self.plan if planned.id == step]
        if step:
            self.respond(Response("answered", 1), real_clock())

    def _open_journal(self, time: float) -> Journal:
        return _Unwritten(time)
