"""The study's list of what has been written from it, so that a withdrawal can name every copy."""

import errno
from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from physiolab.store.events import Record, read_records
from physiolab.store.files import append_synced, replace_whole
from physiolab.store.session import Session
from physiolab.store.study import Study

FILE = "copies.jsonl"


class Copy(Record):
    what: str
    path: Path
    written: datetime
    sessions: tuple[str, ...]
    """Their `identity`."""
    parts: tuple[str, ...] = ()
    """What was written into `path`, where that is a folder inside the study."""


_COPY = TypeAdapter(Copy)


def note_copy(
    study: Study,
    what: str,
    path: Path,
    sessions: Iterable[Session] | None = None,
    parts: Iterable[Path] = (),
) -> None:
    """Of all the study's sessions, unless others are named."""
    held = tuple(s.identity for s in (study.sessions() if sessions is None else sessions))
    inside = path.resolve().is_relative_to(study.path.resolve())
    names = tuple(part.name for part in parts if inside)
    # Relative inside the study, so that a moved or restored study finds its own.
    place = path.resolve().relative_to(study.path.resolve()) if inside else path.resolve()
    copy = Copy(what=what, path=place, written=datetime.now(UTC), sessions=held, parts=names)
    try:
        append_synced(study.path / FILE, b"\n" + copy.model_dump_json().encode())
    except OSError as error:
        # A read-only study is an archive, which nobody can be withdrawn from either.
        if error.errno not in (errno.EROFS, errno.EACCES):
            raise


def copies(study: Study) -> list[Copy]:
    return list(read_records(study.path / FILE, _COPY))


def forget_sessions(study: Study, identities: set[str]) -> None:
    """Once they, and the study's own copies of them, are erased."""
    kept = (
        copy.model_copy(update={"sessions": tuple(s for s in copy.sessions if s not in identities)})
        for copy in copies(study)
        if copy.path.is_absolute() or identities.isdisjoint(copy.sessions)
    )
    replace_whole(study.path / FILE, "\n".join(copy.model_dump_json() for copy in kept).encode())
