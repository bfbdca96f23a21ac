"""What a study keeps of withdrawals: receipts, and enough to finish one and to keep it in force."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field, ValidationError

from physiolab.errors import PhysiolabError
from physiolab.store.files import append_synced, make_folder, replace_whole, unused_path


class Unfinished(BaseModel):
    """A withdrawal that has begun. It is stored first, so that a second try can take it up."""

    participant: str
    receipt: str
    """The name of its file."""
    codes: set[str] = Field(default_factory=set)
    """Each that their sessions ever had, in lower case."""
    sessions: set[str] = Field(default_factory=set)
    """Their `identity`."""
    fingerprints: set[str] = Field(default_factory=set)
    erased: list[str] = Field(default_factory=list)
    models: list[str] = Field(default_factory=list)
    copies: list[str] = Field(default_factory=list)
    sources: list[str] = Field(default_factory=list)
    """These four are lines of the receipt."""


@dataclass(frozen=True)
class Withdrawals:
    folder: Path

    def codes(self) -> list[str]:
        names = [path.name for path in self.folder.glob("withdrawal-*")]
        return sorted({name.removeprefix("withdrawal-").partition(".")[0] for name in names})

    def receipts_of(self, code: str) -> list[Path]:
        """Oldest first."""
        found = self.folder.glob(f"withdrawal-{code}.*txt", case_sensitive=False)
        return sorted(found, key=lambda path: (len(path.name), path.name))

    def fingerprints(self) -> set[str]:
        """Of the erased recordings. Nothing of a recording can be had from its fingerprint."""
        path = self._fingerprints
        return set(path.read_text("ascii", "replace").split()) if path.exists() else set()

    def unfinished(self) -> list[Unfinished]:
        found = []
        for path in sorted(self.folder.glob("withdrawal-*.json")):
            try:
                found.append(Unfinished.model_validate_json(path.read_bytes()))
            except ValidationError:
                raise PhysiolabError(
                    f"{path} is damaged. Delete it, and withdraw that participant again."
                ) from None
        return found

    def begin(self, code: str) -> Unfinished:
        """Or take up the one that was begun."""
        begun = (w for w in self.unfinished() if w.participant.casefold() == code.casefold())
        receipt = unused_path(self.folder, f"withdrawal-{code}", ".txt")
        return next(begun, Unfinished(participant=code, receipt=receipt.name))

    def save(self, withdrawal: Unfinished) -> None:
        make_folder(self.folder)
        replace_whole(self._state(withdrawal), withdrawal.model_dump_json().encode())
        if new := withdrawal.fingerprints - self.fingerprints():
            append_synced(self._fingerprints, "".join(f"\n{line}" for line in new).encode())

    def finish(self, withdrawal: Unfinished) -> None:
        self._state(withdrawal).unlink()

    @property
    def _fingerprints(self) -> Path:
        return self.folder / "fingerprints"

    def _state(self, withdrawal: Unfinished) -> Path:
        return self.folder / f"withdrawal-{withdrawal.participant}.json"
