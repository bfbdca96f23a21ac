"""The study's list of what has been written from it, so that a withdrawal can name every copy."""

import errno
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

from pydantic import TypeAdapter

from physiolab.store.events import Record, read_records
from physiolab.store.files import append_synced, replace_whole
from physiolab.store.study import Study

FILE = "copies.jsonl"
FEATURE_TABLE = "feature table"


class Copy(Record):
    what: str
    path: Path
    written: datetime
    sessions: tuple[str, ...]
    """Their `identity`."""
    parts: tuple[str, ...] = ()
    """What was written into `path`, where that is a folder inside the study."""


_COPY = TypeAdapter(Copy)


@contextmanager
def copying(
    study: Study, what: str, path: Path, people: Iterable[str], whole_study: bool = True
) -> Iterator[None]:
    """Around the writing of a file that was computed from these people's data.

    It is listed first, since a kill can leave a part of it. Someone who has withdrawn while it was
    computed stops it.
    """
    people = set(people)
    with study.lock():
        study.refuse_withdrawn(people)
        sessions = [s for s in study.sessions() if whole_study or s.participant in people]
        note_copy(study, what, path, [session.identity for session in sessions])
        yield


def note_copy(
    study: Study, what: str, path: Path, identities: Iterable[str], parts: Iterable[str] = ()
) -> None:
    place = place_in(study, path)
    copy = Copy(
        what=what,
        path=place,
        written=datetime.now(UTC),
        sessions=tuple(identities),
        parts=() if place.is_absolute() else tuple(parts),
    )
    try:
        append_synced(study.path / FILE, b"\n" + copy.model_dump_json().encode())
    except OSError as error:
        # A read-only study is an archive, which nobody can be withdrawn from either.
        if error.errno not in (errno.EROFS, errno.EACCES):
            raise


def place_in(study: Study, path: Path) -> Path:
    """Relative inside the study, so that a moved or restored study finds its own."""
    home, path = study.path.resolve(), path.resolve()
    return path.relative_to(home) if path.is_relative_to(home) else path


def copies(study: Study) -> list[Copy]:
    return list(read_records(study.path / FILE, _COPY))


def replace_sessions(study: Study, changes: Mapping[str, Iterable[str]]) -> None:
    """In every copy, put these identities in the place of each of the keys."""
    listed = []
    for copy in copies(study):
        sessions = [new for old in copy.sessions for new in changes.get(old, [old])]
        listed.append(copy.model_copy(update={"sessions": tuple(sessions)}))
    _rewrite(study, listed)


def forget_sessions(study: Study, identities: set[str]) -> None:
    """Once they, and the study's own copies of them, are erased."""
    kept = [c for c in copies(study) if c.path.is_absolute() or identities.isdisjoint(c.sessions)]
    _rewrite(study, kept)
    replace_sessions(study, dict.fromkeys(identities, ()))


def _rewrite(study: Study, listed: list[Copy]) -> None:
    if (study.path / FILE).exists():
        replace_whole(study.path / FILE, "\n".join(c.model_dump_json() for c in listed).encode())
