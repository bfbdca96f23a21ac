"""Decisions about a session after the fact. They are only added to, and no raw file changes."""

from collections.abc import Iterable
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Literal
from uuid import uuid4

from pydantic import Field, TypeAdapter

from physiolab.store.events import Record, read_records
from physiolab.store.files import append_synced

FILE = "curation.jsonl"


class Demographics(Record):
    age: int | None = Field(None, ge=1, le=120)
    sex: Literal["female", "male", "other"] | None = None
    handedness: Literal["left", "right", "ambidextrous"] | None = None


class _Decision(Record):
    id: str = Field(default_factory=lambda: uuid4().hex[:12])
    decided: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Exclusion(_Decision):
    decision: Literal["exclude"] = "exclude"
    scope: Literal["stretch", "segment", "session", "person"]
    reason: str = Field(min_length=1)
    start: float = 0.0
    end: float = 0.0
    """Of a stretch or a segment."""


class Restoration(_Decision):
    decision: Literal["restore"] = "restore"
    exclusion: str


class Correction(_Decision):
    decision: Literal["correct"] = "correct"
    participant: str
    demographics: Demographics = Demographics()


Decision = Exclusion | Restoration | Correction
_DECISION: TypeAdapter[Decision] = TypeAdapter(Annotated[Decision, Field(discriminator="decision")])


def decide(session: Path, decision: Decision) -> None:
    # On a line of its own even after one that a crash cut short.
    append_synced(session / FILE, b"\n" + decision.model_dump_json().encode())


def read_decisions(session: Path) -> list[Decision]:
    return list(read_records(session / FILE, _DECISION))


def standing(decisions: Iterable[Decision]) -> list[Exclusion]:
    exclusions: dict[str, Exclusion] = {}
    for decision in decisions:
        if isinstance(decision, Exclusion):
            exclusions[decision.id] = decision
        elif isinstance(decision, Restoration):
            exclusions.pop(decision.exclusion, None)
    return list(exclusions.values())
