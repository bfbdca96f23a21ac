"""Erasing a participant who withdraws: their sessions, and what the study derived from them.

It may be killed at any moment, and another program may hold a file open. So the study first notes
what is to go, the data is erased next, and the headers that say whose a folder is go last. A second
try then finds whatever is left.
"""

import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.store import copies, curation
from physiolab.store.copies import Copy
from physiolab.store.files import drafts_of, replace_whole
from physiolab.store.fingerprints import fingerprint
from physiolab.store.session import (
    HEADER,
    Session,
    folder_code,
    identity_of,
    is_recording,
    read_signals,
)
from physiolab.store.study import Study, participant_code
from physiolab.store.withdrawals import Unfinished
from physiolab.workflows.training.saved_models import MODEL_FILES, forget_people, model_folders

_WHOSE = (curation.FILE, HEADER)
"""The files that say whose a session is, in the order in which they are erased."""


@dataclass(frozen=True)
class _Folder:
    """Any folder among the sessions: a sound one, a damaged one, a copy, or a killed import."""

    path: Path
    codes: list[str]
    """Each that it has had, the present one last."""
    session: Session | None
    """None where the header is damaged."""

    @property
    def identity(self) -> str:
        return identity_of(self.path)

    @property
    def imported(self) -> str | None:
        """The fingerprint of the file that it came from."""
        source = self.session and self.session.header.source
        return source.fingerprint if source else None

    def was_known_as(self, identity: str) -> bool:
        """Before it was renamed or its header was damaged."""
        name, _, started = identity.rpartition(" ")
        if self.session is None:
            return name == self.path.name
        same_start = started == self.session.header.started.isoformat()
        return same_start and folder_code(Path(name)) in self.codes


def sessions_to_erase(study: Study, participant: str) -> int:
    """How many folders are theirs. Raises if the study knows nothing of them."""
    withdrawal = study.require().withdrawals.begin(participant_code(participant))
    found = _find(study, withdrawal)
    if not found and withdrawal.participant.casefold() not in map(str.casefold, study.withdrawn()):
        study.sessions_of(participant)
    return len(found)


def withdraw(study: Study, participant: str) -> Path:
    """Returns the receipt. Raises if anything is left, which the receipt then lists."""
    with study.require().lock():
        sessions_to_erase(study, participant)
        withdrawal = study.withdrawals.begin(participant_code(participant))
        folders = _find(study, withdrawal)
        if spelt := [f.codes[-1] for f in folders[:1] if f.codes and not withdrawal.codes]:
            withdrawal = study.withdrawals.begin(spelt[0])
        if not folders and not withdrawal.codes:
            return study.withdrawals.receipts_of(withdrawal.participant)[-1]
        if any(is_recording(folder.path) for folder in folders):
            raise PhysiolabError(f"{participant} is being recorded. End that session first.")
        eraser = _Eraser(study, withdrawal, folders)
        try:
            eraser.erase()
        except OSError as error:
            raise PhysiolabError(
                f"The withdrawal of {participant} is not finished: {explain(error)} Mend that, "
                "and withdraw them again."
            ) from None
    if eraser.remains:
        raise PhysiolabError(
            f"Not all of {participant}'s data could be erased:\n"
            + "".join(f"  {line}\n" for line in eraser.remains)
            + f"Close whatever has these open, and withdraw them again. See {eraser.receipt}."
        )
    return eraser.receipt


def _find(study: Study, withdrawal: Unfinished) -> list[_Folder]:
    """Those under their code, and any other import of the same recordings."""
    code = withdrawal.participant.casefold()
    folders = [_read_folder(path) for path in sorted(study.sessions_folder.glob("*/"))]
    own = [
        folder
        for folder in folders
        if folder.identity in withdrawal.sessions
        or (folder.session is None and folder.path.name in withdrawal.erased)
        or [known.casefold() for known in folder.codes[-1:]] == [code]
    ]
    recordings = withdrawal.fingerprints | set(filter(None, map(_fingerprint, own)))
    return own + [f for f in folders if f not in own and f.imported in recordings]


def _read_folder(path: Path) -> _Folder:
    session, codes = None, list(filter(None, [folder_code(path)]))
    with suppress(PhysiolabError, OSError):
        session = Session(path)
        codes = [session.header.participant]
    with suppress(PhysiolabError, OSError):
        for decision in curation.read_decisions(path):
            if isinstance(decision, curation.Correction):
                codes.append(decision.participant)
    return _Folder(path, codes, session)


def _fingerprint(folder: _Folder) -> str | None:
    if folder.imported:
        return folder.imported
    with suppress(PhysiolabError, OSError):
        if signals := [signal for signal in read_signals(folder.path) if len(signal)]:
            return fingerprint(signals)
    return None


class _Eraser:
    def __init__(self, study: Study, withdrawal: Unfinished, folders: list[_Folder]) -> None:
        self._study, self._withdrawal, self._folders = study, withdrawal, folders
        self.receipt = study.withdrawals.folder / withdrawal.receipt
        self.remains: list[str] = []
        self._unchecked: list[str] = []

    def erase(self) -> None:
        study, withdrawal = self._study, self._withdrawal
        inside = self._take_stock()
        # On a full disk this succeeds only once some of the data has gone.
        with suppress(OSError):
            study.withdrawals.save(withdrawal)
        for folder in self._folders:
            for path in sorted(folder.path.iterdir()):
                if path.name not in _WHOSE:
                    self._remove(path)
        study.withdrawals.save(withdrawal)
        for path in [*inside, study.unfinished_folder, *self._drafts()]:
            self._remove(path)
        for model in model_folders(study):
            self._forget_in(model)
        if not self.remains:
            for folder in self._folders:
                self._remove_emptied(folder.path)
        replace_whole(self.receipt, "".join(f"{line}\n" for line in self._lines()).encode())
        if not self.remains:
            copies.forget_sessions(study, withdrawal.sessions)
            study.withdrawals.finish(withdrawal)

    def _take_stock(self) -> list[Path]:
        """Note what is to go, while it can still be told. Returns the copies inside the study."""
        withdrawal, listed = self._withdrawal, copies.copies(self._study)
        withdrawal.codes.add(withdrawal.participant.casefold())
        for folder in self._folders:
            known = (identity for copy in listed for identity in copy.sessions)
            withdrawal.sessions.update([folder.identity, *filter(folder.was_known_as, known)])
            withdrawal.codes.update(code.casefold() for code in folder.codes)
            withdrawal.fingerprints.update(filter(None, [_fingerprint(folder)]))
            withdrawal.erased.append(folder.path.name)
            if folder.session and folder.session.header.source:
                withdrawal.sources.append(folder.session.header.source.file)
        holding = [copy for copy in listed if withdrawal.sessions.intersection(copy.sessions)]
        inside = [copy for copy in holding if not copy.path.is_absolute()]
        withdrawal.erased += [f"{copy.what}: {copy.path}" for copy in inside]
        withdrawal.copies += [_describe(copy) for copy in holding if copy not in inside]
        if any(copy.what == copies.FEATURE_TABLE for copy in holding):
            withdrawal.copies.append("any other model that was trained on a feature table")
        return [path for copy in inside for path in _written(self._study, copy)]

    def _drafts(self) -> Iterator[Path]:
        """What a kill has left of the files that name people."""
        study, withdrawals = self._study, self._study.withdrawals.folder
        yield from drafts_of(study.path / copies.FILE)
        yield from withdrawals.glob(".withdrawal-*")
        for folder in model_folders(study):
            yield from (draft for name in MODEL_FILES for draft in drafts_of(folder / name))

    def _forget_in(self, model: Path) -> None:
        name = model.relative_to(self._study.path).as_posix()

        def record(emptied: bool) -> None:
            held = " It held their windows' features, so it was emptied." if emptied else ""
            line = f"{name}: marked, and their scores removed.{held} Train it again without them."
            self._withdrawal.models.append(line)
            self._study.withdrawals.save(self._withdrawal)

        try:
            forget_people(model, self._withdrawal.codes, record)
        except PhysiolabError as error:
            self._unchecked.append(explain(error))
        except OSError as error:
            self.remains.append(f"{name}: {explain(error)}")

    def _remove_emptied(self, folder: Path) -> None:
        for path in [*(folder / name for name in _WHOSE), folder.resolve(), folder]:
            if not self.remains:
                self._remove(path)

    def _remove(self, path: Path) -> None:
        """As much of it as can be. What cannot is added to `remains`."""

        def failed(_: Callable[..., object], where: str | Path, error: BaseException) -> None:
            if not isinstance(error, FileNotFoundError):
                self.remains.append(f"{where}: {getattr(error, 'strerror', error)}")

        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path, onexc=failed)
            return
        try:
            path.unlink()
        except OSError as error:
            failed(path.unlink, path, error)

    def _lines(self) -> Iterator[str]:
        w = self._withdrawal
        theirs = [folder.path for folder in self._folders]
        nameless = [
            f"{path.name}: its header is damaged, and its name has no code"
            for path in sorted(self._study.sessions_folder.glob("[!.]*/"))
            if path not in theirs and not _read_folder(path).codes
        ]
        sections = {
            "NOT ERASED YET. Close whatever has these open, and withdraw them again": self.remains,
            "To be erased by then" if self.remains else "Erased": w.erased,
            "Models that were trained on them": w.models or ["None."],
            "Copies that hold them, which you must delete or replace yourself": w.copies
            or ["None that physiolab wrote."],
            "The files that they were imported from": w.sources,
            "Not checked, and may hold them": [*self._unchecked, *nameless],
        }
        yield f"Withdrawal of {w.participant}, {datetime.now(UTC):%Y-%m-%d %H:%M} UTC"
        for title, lines in sections.items():
            if lines:
                yield from ("", f"{title}:", *(f"  {line}" for line in dict.fromkeys(lines)))


def _written(study: Study, copy: Copy) -> Iterator[Path]:
    """Only what physiolab wrote there. The list is a file, and may have been edited."""
    home, sessions = study.path.resolve(), study.sessions_folder.resolve()
    for part in [copy.path / name for name in copy.parts] or [copy.path]:
        path = (home / part).resolve()
        if path == home or not path.is_relative_to(home) or path.is_relative_to(sessions):
            continue
        if copy.parts or not path.is_dir():
            yield from (path, *drafts_of(path))


def _describe(copy: Copy) -> str:
    gone = "" if copy.path.exists() else " (no longer there; it may have been moved)"
    return f"{copy.what} of {copy.written:%Y-%m-%d}: {copy.path}{gone}"
