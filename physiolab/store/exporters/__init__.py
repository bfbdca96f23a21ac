"""A study in formats that other programs read. None carries a device's, host's or user's name."""

import importlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from physiolab.errors import PhysiolabError, explain
from physiolab.store.copies import note_copy
from physiolab.store.files import make_folder, unused_path
from physiolab.store.session import Session
from physiolab.store.study import Study

EXPORTS = {"csv": "Tables with a codebook (CSV)", "xdf": "XDF with markers", "bids": "BIDS"}
"""Each has a module here, whose `write` takes the sessions and a folder."""


@dataclass(frozen=True)
class Exported:
    folder: Path
    sessions: int
    problems: list[str]
    withheld: list[str]


def export_study(study: Study, form: str, folder: Path) -> Exported:
    """An earlier export is never overwritten. A damaged session does not stop the others."""
    listing = study.require().listing()
    left = [s for s in listing.sessions if s.status == "withdrawn"]
    problems, done = list(listing.unreadable), []
    if len(left) == len(listing.sessions):
        raise PhysiolabError(" ".join([f"{study.path} holds no session to export.", *problems]))
    if form != "xdf" and folder.exists() and any(folder.iterdir()):
        folder = unused_path(folder, form)

    def readable() -> Iterator[Session]:
        for listed in (session for session in listing.sessions if session not in left):
            try:
                # A fresh snapshot, so that only one session's signals are in memory at a time.
                _ = (session := Session(listed.path)).signals, session.events
            except PhysiolabError as error:
                problems.append(explain(error))
                continue
            done.append(listed)
            yield session

    before = set(folder.glob("*"))
    make_folder(folder)
    try:
        importlib.import_module(f"{__name__}.{form}").write(readable(), folder)
    finally:
        note_copy(study, f"{form} export", folder, done, sorted(set(folder.glob("*")) - before))
    withheld = [f"{session.path.name}: the participant left the study." for session in left]
    return Exported(folder, len(done), problems, withheld)
