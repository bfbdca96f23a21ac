"""A protocol's TOML file, and the checks that keep a broken one away from a participant."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self

from pydantic import Field, model_validator

from physiolab.core import documents
from physiolab.core.documents import Section
from physiolab.core.resources import shipped
from physiolab.errors import PhysiolabError
from physiolab.protocol.steps import Step
from physiolab.protocol.steps.base import locate
from physiolab.protocol.steps.question import QuestionStep
from physiolab.protocol.steps.workload import WorkloadStep
from physiolab.protocol.words import Consent, Words
from physiolab.store.moves import places_of
from physiolab.store.segments import LabelRule
from physiolab.store.session import PROTOCOL, Session


class Design(Section):
    format: Literal[1] = 1
    name: str | None = None
    """For sessions and exports. By default its folder's or file's."""
    title: str
    recipe: str
    """Says which signals a session needs, and by which rules its segments are usable."""
    order: Literal["counterbalanced", "fixed"] = "counterbalanced"
    seed: int = 1
    """With the participant's number, it makes the tasks' items."""
    labels: LabelRule = LabelRule()
    consent: Consent
    words: Words = Words()
    steps: tuple[Step, ...] = Field(min_length=1)

    @model_validator(mode="after")
    def _steps_fit_together(self) -> Self:
        earlier: dict[str, Step] = {}
        rated: set[tuple[str, str]] = set()
        for number, step in enumerate(self.steps, 1):
            if step.id in earlier:
                raise ValueError(f"steps[{number}].id repeats {step.id!r}. Give each step its own.")
            if isinstance(step, QuestionStep | WorkloadStep):
                self._check_question(f"steps[{number}]", step, earlier, rated)
                rated.add((step.type, step.about))
            earlier[step.id] = step
        conditions = {step.condition.casefold() for step in self.steps if step.condition}
        if unknown := [c for c in self.labels.conditions if c.casefold() not in conditions]:
            raise ValueError(f"labels.conditions has {unknown[0]!r}, but no step does. Remove it.")
        return self

    def _check_question(
        self,
        key: str,
        step: QuestionStep | WorkloadStep,
        earlier: dict[str, Step],
        rated: set[tuple[str, str]],
    ) -> None:
        about = earlier.get(step.about)
        if about is None or not about.condition:
            known = ", ".join(other.id for other in earlier.values() if other.condition)
            raise ValueError(
                f"{key}.about is {step.about!r}. Name an earlier step that has a condition: "
                f"{known}."
            )
        if (step.type, step.about) in rated:
            raise ValueError(f"{key}.about: {step.about!r} is rated already. Keep one question.")
        if step.block and about.block and step.block != about.block:
            raise ValueError(f"{key}.block could put it before {about.id!r}. Use {about.block!r}.")
        if isinstance(step, WorkloadStep):
            return
        if "{stimulus}" in step.text and not about.stimulus:
            raise ValueError(f"{key}.text has {{stimulus}}, so step {about.id!r} needs a name.")
        points = range(1, len(step.scale) + 1)
        values = [value for group in self.labels.answers.values() for value in group]
        if beyond := [value for value in values if value not in points]:
            raise ValueError(
                f"labels.answers has {beyond[0]}, but {key}.scale runs from 1 to {len(points)}. "
                "Make them agree."
            )


@dataclass(frozen=True)
class Protocol:
    design: Design
    text: str
    path: Path
    folder: Path
    """Where media are looked for."""

    @property
    def name(self) -> str:
        return self.design.name or (
            self.folder.name if self.path.name == PROTOCOL else self.path.stem
        )

    @property
    def recipe(self) -> str:
        """A file beside the protocol, or else a shipped recipe's name."""
        beside = self.folder / self.design.recipe
        return str(beside) if beside.is_file() else self.design.recipe

    def media(self) -> list[Path]:
        """Every file that any participant may be shown. Raises if one is missing."""
        paths = []
        for number, step in enumerate(self.design.steps, 1):
            for key, file in step.files.items():
                paths.append(locate(self.folder, file))
                if not paths[-1].is_file():
                    raise PhysiolabError(
                        f"{self.path}: steps[{number}].{key} names {paths[-1]}, which is missing. "
                        "Put the file there, or correct the path."
                    )
        return list(dict.fromkeys(paths))


def shipped_protocols() -> dict[str, Path]:
    return {path.parent.name: path for path in sorted(shipped("protocols").glob(f"*/{PROTOCOL}"))}


def load_protocol(name_or_path: str | Path) -> Protocol:
    """A shipped protocol's name, a TOML file, or a folder with protocol.toml in it."""
    path = shipped_protocols().get(str(name_or_path), Path(name_or_path)).absolute()
    path = path / PROTOCOL if path.is_dir() else path
    if not path.is_file():
        raise PhysiolabError(
            f"There is no protocol {str(name_or_path)!r}. Give a TOML file, or one of: "
            f"{', '.join(shipped_protocols())}."
        )
    return _read(path, path.parent)


def protocol_of(session: Session) -> Protocol:
    """The copy that a session keeps, so that later edits do not change how it resumes."""
    if session.header.protocol_folder is None:
        raise PhysiolabError(f"{session.path.name} was imported, so it has no protocol to resume.")
    protocol = _read(session.path / PROTOCOL, Path(session.header.protocol_folder))
    needed = [file for step in protocol.design.steps for file in step.files.values()]
    if session.header.recipe not in (None, protocol.design.recipe):
        needed.append(protocol.design.recipe)
    for folder in places_of(session.header.protocol_folder, session.path):
        if folder.is_dir() and all(locate(folder, file).is_file() for file in needed):
            return replace(protocol, folder=folder)
    return protocol


def _read(path: Path, folder: Path) -> Protocol:
    text = documents.read_text(path)
    return Protocol(
        documents.validate(Design, documents.parse(text, path), path), text, path, folder
    )
