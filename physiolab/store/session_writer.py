"""A session's folder, written."""

import shutil
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from filelock import FileLock, Timeout

from physiolab.errors import PhysiolabError
from physiolab.signals import Signal
from physiolab.store import session as files
from physiolab.store.events import Answer, Event, EventLog, Note, Offset, event_line
from physiolab.store.files import (
    append_synced,
    make_folder,
    open_private,
    replace_whole,
    unused_path,
)
from physiolab.store.segments import find_segments
from physiolab.store.session import Session, SessionHeader
from physiolab.store.spreadsheet import csv_bytes
from physiolab.store.study import Study
from physiolab.store.xdf import XdfWriter

_LABEL_HEADER = (
    b"participant,step,condition,stimulus,exposure,start,end,answer,label,provenance\r\n"
)


class SessionWriter:
    """The only writer of a session's events and labels, for as long as it holds the lock."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = FileLock(path / files.LOCK, mode=0o600, thread_local=False)
        try:
            # A reader that only asks whether the session is being recorded lets go at once.
            self._lock.acquire(timeout=0.2)
        except Timeout:
            raise PhysiolabError(
                f"Another copy of physiolab is recording into {path}. Use that one."
            ) from None
        self.before = Session(path)
        self.events = list(self.before.events)
        self._log = EventLog(path / files.EVENTS)
        self._unwritten_labels = b""

    @classmethod
    def create(cls, study: Study, header: SessionHeader, protocol_text: str) -> Self:
        study.refuse_withdrawn([header.participant])
        draft = _draft(study, header)
        append_synced(draft / files.PROTOCOL, protocol_text.encode())
        return cls(_publish(draft, study.session_path(header.participant)))

    def signals_path(self) -> Path:
        return unused_path(self.path, files.SIGNALS, ".xdf")

    def resume_time(self) -> float:
        """Session time now. The clock may have restarted, so the calendar bridges the break."""
        since = (datetime.now(UTC) - self.before.header.started).total_seconds()
        return max(since, self.before.seconds + 2.0)

    def write(self, event: Event) -> None:
        self._log.write(event)
        self.events.append(event)
        self._unwritten_labels += _label_rows(self.before, self.events)
        self._write_labels()

    def _write_labels(self) -> None:
        """A spreadsheet may have the file open. It is derived, so its rows can wait."""
        if self._unwritten_labels:
            with suppress(OSError):
                with open_private(self.path / files.LABELS, "ab") as file:
                    file.write(self._unwritten_labels)
                self._unwritten_labels = b""

    def close(self) -> None:
        try:
            self._log.close()
        finally:
            self._lock.release()


def store_imported(
    study: Study, header: SessionHeader, signals: Iterable[Signal], events: Sequence[Event]
) -> Session:
    """Write a whole session at once. It appears in the study only when it is complete."""
    study.refuse_withdrawn([header.participant])
    draft = _draft(study, header)
    try:
        writer = XdfWriter(draft / f"{files.SIGNALS}.xdf")
        for signal in signals:
            writer.write_signal(signal)
        writer.close()
        append_synced(draft / files.EVENTS, b"".join(map(event_line, events)))
    except OSError:
        shutil.rmtree(draft)
        raise
    return Session(_publish(draft, study.session_path(header.participant)))


def add_note(session: Path, note: Note) -> None:
    log = EventLog(session / files.NOTES)
    log.write(note)
    log.close()


def _draft(study: Study, header: SessionHeader) -> Path:
    make_folder(study.sessions_folder)
    # Readable by its owner only, and hidden from listings by the dot.
    draft = Path(tempfile.mkdtemp(prefix=".", dir=study.sessions_folder))
    append_synced(draft / files.HEADER, header.model_dump_json(indent=2).encode())
    append_synced(draft / files.LABELS, _LABEL_HEADER)
    return draft


def _publish(draft: Path, wanted: Path) -> Path:
    while True:
        path = unused_path(wanted.parent, wanted.name)
        try:
            return draft.rename(path)
        except OSError:
            # Another copy of the app may have taken the name in the same instant.
            if not path.exists():
                raise


def rename_session(study: Study, session: Session) -> Session:
    """Give its folder and its labels.csv the code that it has been corrected to."""
    rows = [_label_rows(session, session.events[:n]) for n in range(1, len(session.events) + 1)]
    with suppress(OSError):
        replace_whole(session.path / files.LABELS, b"".join([_LABEL_HEADER, *rows]))
    return Session(_publish(session.path, study.session_path(session.participant)))


def _label_rows(session: Session, events: Sequence[Event]) -> bytes:
    """The line for labels.csv, if the last event has just given a segment its label."""
    header, last = session.header, events[-1]
    if not isinstance(last, Offset if header.labels.conditions else Answer):
        return b""
    step = last.about if isinstance(last, Answer) else last.step
    rows = []
    for s in [s for s in find_segments(events) if s.step == step][-1:]:
        what = [session.participant, s.step, s.condition, s.stimulus, s.exposure]
        label = [s.answer.value if s.answer else None, header.labels.label(s), header.provenance]
        rows.append([*what, round(s.start, 3), round(s.end, 3), *label])
    return csv_bytes(rows)
