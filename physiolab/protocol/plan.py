"""The steps that one participant gets: a pure function of the protocol and their number."""

import hashlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from physiolab.protocol.schema import Design, Protocol
from physiolab.protocol.steps import Step
from physiolab.protocol.steps.base import locate
from physiolab.store.session import PlannedStep, Provenance, Session


def make_plan(design: Design, number: int) -> list[Step]:
    """Participant 1 gets the protocol as written. Every order meets every alternative in turn."""
    blocks = list(dict.fromkeys(step.block for step in design.steps if step.block))
    orders = williams_square(len(blocks)) if design.order == "counterbalanced" else []
    turn, row = divmod(number - 1, len(orders) or 1)
    place = {blocks[b]: i for i, b in enumerate(orders[row] if orders else range(len(blocks)))}
    steps: list[Step] = []
    for _, run in groupby(design.steps, key=lambda step: step.block is None):
        steps += sorted(run, key=lambda step: place.get(step.block or "", 0))
    # Questions in a row are asked in the order in which their clips were seen.
    seen = {step.id: position for position, step in enumerate(steps)}
    plan: list[Step] = []
    for _, run in groupby(steps, key=lambda step: step.rates is None):
        plan += sorted(run, key=lambda step: seen.get(step.rates or "", 0))
    return [step.variant(turn) for step in plan]


def williams_square(count: int) -> list[list[int]]:
    """Orders in which each item takes each place, and follows each other item, equally often."""
    first = [(i + 1) // 2 if i % 2 else (count - i // 2) % count for i in range(count)]
    rows = [[first.index((item + shift) % count) for item in first] for shift in range(count)]
    return rows + [row[::-1] for row in rows] if count % 2 and count > 1 else rows


def describe_plan(protocol: Protocol, plan: list[Step]) -> tuple[PlannedStep, ...]:
    """The plan as a session stores it, with a hash of each stimulus."""
    return tuple(
        PlannedStep(
            id=step.id,
            type=step.type,
            condition=step.condition,
            stimulus=step.stimulus,
            about=step.rates,
            sha256=next((file_hash(locate(protocol.folder, f)) for f in step.files.values()), None),
        )
        for step in plan
    )


def design_hash(protocol: Protocol) -> str:
    """Of every word, number and file that the protocol could show. Comments do not count."""
    parts = [
        protocol.design.model_dump_json(exclude={"name"}, exclude_defaults=True),
        *map(file_hash, protocol.media()),
    ]
    return hashlib.sha256(" ".join(parts).encode()).hexdigest()


def version_of(design: str, sessions: Iterable[Session], provenance: Provenance = "real") -> int:
    """That of the earlier sessions with this design, or else the next. Pilots make no version."""
    headers = (
        s.header for s in sessions if s.header.provenance == provenance and not s.header.pilot
    )
    known = {header.design: header.version for header in headers if header.version}
    return known.get(design, max(known.values(), default=0) + 1)


def file_hash(path: Path) -> str:
    facts = path.stat()
    return _hash(path, facts.st_size, facts.st_mtime_ns)


@lru_cache(maxsize=1024)
def _hash(path: Path, size: int, modified: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
