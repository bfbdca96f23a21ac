"""A study in formats that other programs read. None carries a device's, host's or user's name."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from physiolab.core.explaining import explain
from physiolab.core.registry import Entry, Registry
from physiolab.errors import PhysiolabError
from physiolab.store.copies import note_copy
from physiolab.store.files import make_folder, unused_path
from physiolab.store.session import Session
from physiolab.store.study import Study, have_left

WRITERS = Registry[Callable[[Iterable[Session], Path], None]](
    "writers",
    {
        "csv": Entry("Tables with a codebook (CSV)", f"{__name__}.csv:write"),
        "xdf": Entry("XDF with markers", f"{__name__}.xdf:write"),
        "bids": Entry("BIDS", f"{__name__}.bids:write"),
    },
)
"""Each takes the sessions, and an empty folder to write them in."""


@dataclass(frozen=True)
class Exported:
    folder: Path
    sessions: int
    problems: list[str]
    withheld: list[str]


def export_study(study: Study, form: str, folder: Path) -> Exported:
    """An earlier export is never overwritten. A damaged session does not stop the others."""
    write = WRITERS[form]
    with study.require().lock():
        listing = study.listing()
        left, problems, done = have_left(listing.sessions), listing.problems, list[Session]()
        wanted = [s for s in listing.sessions if s.participant.casefold() not in left]
        if not wanted:
            raise PhysiolabError(" ".join([f"{study.path} holds no session to export.", *problems]))
        if form != "xdf" and folder.exists() and any(folder.iterdir()):
            folder = unused_path(folder, form)

        def readable() -> Iterator[Session]:
            for listed in wanted:
                try:
                    # A fresh snapshot, so that only one session's signals are in memory at a time.
                    session = Session(listed.path).loaded()
                except (PhysiolabError, OSError) as error:
                    problems.append(explain(error))
                    continue
                done.append(listed)
                yield session

        what, identities = f"{form} export", [session.identity for session in wanted]
        with _appearing_whole(study, what, folder, identities) as draft:
            write(readable(), draft)
    withheld = [
        f"{session.name}: the participant left the study."
        for session in listing.sessions
        if session not in wanted
    ]
    return Exported(folder, len(done), problems, withheld)


@contextmanager
def _appearing_whole(study: Study, what: str, folder: Path, held: list[str]) -> Iterator[Path]:
    """A hidden folder to write in. Its content moves into `folder` only if all goes well."""
    make_folder(folder)
    try:
        with tempfile.TemporaryDirectory(prefix=".export-", dir=folder) as scratch:
            # Listed before each step, so that a withdrawal finds what a kill leaves.
            note_copy(study, what, folder, held, [Path(scratch).name])
            yield Path(scratch)
            written = sorted(Path(scratch).iterdir())
            places = _free_places(folder, written)
            note_copy(study, what, folder, held, [place.name for place in places])
            for path, place in zip(written, places, strict=True):
                path.rename(place)
    except OSError as error:
        raise PhysiolabError(f"Nothing was exported to {folder}: {explain(error)}") from None


def _free_places(folder: Path, files: list[Path]) -> list[Path]:
    places: list[Path] = []
    for file in files:
        places.append(unused_path(folder, file.stem, file.suffix, taken=places))
    return places
