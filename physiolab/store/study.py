"""A study: a folder of sessions and models, with the lab's sensor settings."""

import errno
import re
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from pydantic import ValidationError

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.store.events import Record
from physiolab.store.files import make_folder, replace_whole
from physiolab.store.session import LOCK, PROTOCOL, Session
from physiolab.store.withdrawals import Withdrawals

MODEL_FILE = "model.zip"
_PILOT = "PILOT"
_CODE = re.compile(r"[^\W_][\w-]{0,63}")


class StudySettings(Record):
    format: int = 1
    protocol: str | None = None
    devices: tuple[str, ...] = ()
    lab_network: bool = False
    publish_markers: bool = False


@dataclass(frozen=True)
class Listing:
    sessions: list[Session]
    unreadable: list[str]
    """Why each folder that is missing from `sessions` is."""

    @property
    def problems(self) -> list[str]:
        """Those too, and what is amiss in the sessions that could be opened."""
        return [*self.unreadable, *(fault for s in self.sessions for fault in s.faults)]


@dataclass(frozen=True)
class Study:
    """Nothing is created until there is something to store."""

    path: Path

    @property
    def sessions_folder(self) -> Path:
        return self.path / "sessions"

    @property
    def models_folder(self) -> Path:
        return self.path / "models"

    @property
    def unfinished_folder(self) -> Path:
        """The finished pieces of training runs that were stopped."""
        return self.models_folder / ".unfinished"

    @property
    def withdrawals(self) -> Withdrawals:
        return Withdrawals(self.path / "withdrawals")

    @property
    def protocol_path(self) -> Path:
        """The study's own protocol, if it has one."""
        return self.path / "protocol" / PROTOCOL

    def withdrawn(self) -> list[str]:
        return self.withdrawals.codes()

    def refuse_withdrawn(self, codes: Iterable[str]) -> None:
        """Raises for the code of someone who has withdrawn, so that they cannot come back."""
        withdrawn = {code.casefold() for code in self.withdrawn()}
        for code in codes:
            # Format 1 let such a code be given to somebody else, who keeps it.
            if code.casefold() in withdrawn and not self.sessions(code):
                raise PhysiolabError(
                    f"{code} has withdrawn from this study. Nothing more is stored under that code."
                )

    @contextmanager
    def lock(self) -> Iterator[None]:
        """Held to add, copy or erase people's data, so that none of these overtakes another."""
        with ExitStack() as stack:
            try:
                stack.enter_context(FileLock(self.path / LOCK, mode=0o600, is_singleton=True))
            except OSError as error:
                # A read-only study can be copied from, and nothing in it can change meanwhile.
                if error.errno not in (errno.EROFS, errno.EACCES):
                    raise
            yield

    def session_path(self, participant: str) -> Path:
        # The prefix keeps codes such as AUX or CON from being device names on Windows.
        return self.sessions_folder / f"session-{participant}"

    def require(self) -> Study:
        if not self.path.is_dir():
            raise PhysiolabError(f"There is no study at {self.path}. Check the folder's name.")
        return self

    def listing(self) -> Listing:
        """The sessions, oldest first. A damaged one does not hide the others."""
        unfinished = self.withdrawals.unfinished()
        erasing = {identity for withdrawal in unfinished for identity in withdrawal.sessions}
        unreadable = [
            f"The withdrawal of {withdrawal.participant} is not finished. Withdraw them again."
            for withdrawal in unfinished
        ]
        found: dict[str, Session] = {}
        # The original comes before its copies, whose names are longer.
        for folder in sorted(self._session_folders(), key=lambda f: (len(f.name), f.name)):
            try:
                session = Session(folder)
                if session.identity in erasing:
                    continue
                _ = session.status, session.participant
            except (PhysiolabError, OSError) as error:
                unreadable.append(explain(error))
                continue
            original = found.setdefault(session.header.model_dump_json(), session)
            if original is not session:
                unreadable.append(
                    f"{folder.name} is a copy of {original.path.name}, and is not counted. "
                    "Keep one of them."
                )
        return Listing(sorted(found.values(), key=_chronological), unreadable)

    def _session_folders(self) -> list[Path]:
        """Links count too, so that one which leads nowhere is reported."""
        folder = self.sessions_folder
        if folder.is_symlink() and not folder.exists():
            return [folder]
        return [path for path in folder.glob("[!.]*") if path.is_dir() or path.is_symlink()]

    def sessions(self, participant: str | None = None) -> list[Session]:
        wanted = participant and participant.casefold()
        return [s for s in self.listing().sessions if wanted in (None, s.participant.casefold())]

    def sessions_of(self, participant: str) -> list[Session]:
        """Raises where there is none."""
        if not (own := self.require().sessions(participant)):
            known = ", ".join(dict.fromkeys(session.participant for session in self.sessions()))
            raise PhysiolabError(
                f"The study has no participant {participant}. It has: {known or 'nobody'}."
            )
        return own

    def models(self) -> list[Path]:
        """The saved models, newest first."""
        found = self.models_folder.glob(f"*/{MODEL_FILE}")
        return sorted(found, key=lambda path: path.stat().st_mtime, reverse=True)

    def settings(self) -> StudySettings:
        path = self.path / "study.json"
        if not path.is_file():
            return StudySettings()
        try:
            return StudySettings.model_validate_json(path.read_bytes())
        except ValidationError:
            raise PhysiolabError(
                f"{path} is damaged. Delete it and choose the sensors again; no session is lost."
            ) from None

    def save_settings(self, settings: StudySettings) -> None:
        make_folder(self.path)
        replace_whole(self.path / "study.json", settings.model_dump_json(indent=2).encode())


def _chronological(session: Session) -> tuple[float, str]:
    return session.header.started.timestamp(), session.path.name


def study_around(path: Path) -> Study | None:
    """The study that a file or folder lies in."""
    studies = (Study(folder) for folder in path.resolve().parents)
    return next((study for study in studies if any(study.sessions_folder.glob("session-*"))), None)


def have_left(sessions: Iterable[Session]) -> set[str]:
    """The codes, in lower case, of those who chose "Leave the study" in any of their sessions."""
    return {s.participant.casefold() for s in sessions if s.status == "withdrawn"}


def known_spelling(code: str, sessions: list[Session]) -> str:
    """P01 and p01 are one person; told apart, they would be tested on each other."""
    known = (session.participant for session in sessions)
    return next((other for other in known if other.casefold() == code.casefold()), code)


def participant_code(text: str) -> str:
    code = unicodedata.normalize("NFC", text.strip())
    if not _CODE.fullmatch(code):
        raise PhysiolabError(
            f"{text!r} cannot be a participant code. Use up to 64 letters, digits, - and _, such "
            "as P07, and never a name."
        )
    return code


def participant_number(code: str, sessions: list[Session]) -> int:
    """The number in the code, or else the participant's place in the study."""
    digits = re.findall(r"\d+", code)
    return (
        int(digits[-1])
        if digits
        else len({s.participant for s in sessions if not s.header.pilot}) + 1
    )


def next_code(sessions: list[Session], retired: Iterable[str] = (), pilot: bool = False) -> str:
    """One more than the highest code so far: P08 after P07. Pilots are counted apart."""
    codes = [session.participant for session in sessions if session.header.pilot == pilot]
    codes += [code for code in retired if code.startswith(_PILOT) == pilot]
    found = (re.fullmatch(r"(.*?)(\d+)", code) for code in codes)
    last = max((match for match in found if match), key=lambda m: int(m[2]), default=None)
    first = f"{_PILOT}1" if pilot else "P01"
    return f"{last[1]}{int(last[2]) + 1:0{len(last[2])}}" if last else first
