"""A study's own protocol while it is edited. Its comments and layout stay as they were."""

import shutil
from collections.abc import Sequence
from filecmp import cmp
from pathlib import Path, PureWindowsPath
from typing import Any

import tomlkit

from physiolab.core import documents
from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.protocol.schema import Design, Protocol
from physiolab.protocol.steps.base import locate
from physiolab.protocol.unfinished import UnfinishedEdit
from physiolab.store.files import make_folder, make_private, replace_whole, unused_path

Key = Sequence[str | int]
NEW_STEPS: dict[str, dict[str, Any]] = {
    "text": {"title": "Title", "text": "What the participant reads."},
    "image": {"file": "shipped:cloud.jpg", "seconds": 30},
    "video": {"condition": "clip", "clips": [{"file": "shipped:chase.mp4", "name": "the clip"}]},
    "question": {"about": "", "text": "How was it?", "scale": ["1", "2", "3", "4", "5"]},
    "n-back": {"condition": "load", "n": 2},
    "task": {"condition": "load", "task": "pursuit", "level": "medium"},
    "tlx": {"about": ""},
}
_MEDIA = "media"
_FORMER_ID = "former_id"
"""What questions call a step that is being renamed, until every step has a name of its own."""


class Draft:
    """Each change that leaves a sound protocol is saved at once. `problem` says why one was not.

    Such a change is kept beside the protocol, and comes back when the protocol is next opened.
    """

    def __init__(self, path: Path) -> None:
        self.path, self.problem = path, ""
        self._saved = documents.read_text(path)
        documents.parse(self._saved, path)
        self._document, self._history = tomlkit.parse(self._saved), list[str]()
        self.protocol: Protocol | None = None
        """As last saved."""
        self.at_risk = False
        """Whether the latest change could not be written anywhere."""
        self.notice = ""
        self._names: dict[str, str] = {}
        self._unfinished = UnfinishedEdit(path)
        self._check()
        if self._unfinished.path.exists():
            self._take_up_unfinished()

    @classmethod
    def copy_of(cls, protocol: Protocol, path: Path) -> Draft:
        """With a lab's own media and recipe brought along."""
        if path.exists():
            raise PhysiolabError(f"The study has a protocol already: {path}.")
        make_folder(path.parent)
        replace_whole(path, protocol.text.encode())
        draft = cls(path)
        draft._put(["name"], protocol.name)
        if (recipe := Path(protocol.recipe)).is_file():
            draft._put(["recipe"], draft.take_in(recipe, ""))
        for number, step in enumerate(protocol.design.steps):
            for key, file in step.files.items():
                if not file.startswith("shipped:"):
                    place = [
                        int(p) - 1 if p.isdigit() else p
                        for p in key.replace("]", "").replace("[", ".").split(".")
                    ]
                    draft._put(
                        ["steps", number, *place], draft.take_in(locate(protocol.folder, file))
                    )
        draft._save()
        return draft

    @property
    def stale(self) -> bool:
        """Whether something else has changed the file."""
        return not self.path.is_file() or documents.read_text(self.path) != self._saved

    @property
    def can_undo(self) -> bool:
        return bool(self._history)

    def get(self, key: Key) -> Any:
        """None where the file does not have it."""
        found: Any = self._document.unwrap()
        try:
            for part in key:
                found = found[part]
        except LookupError, TypeError:
            return None
        return found

    def set(self, key: Key, value: Any) -> None:
        """None removes the key. Questions follow a renamed step, and a name follows its file."""
        if (old := self.get(key)) == value:
            return
        self._remember()
        if tuple(key[::2]) == ("steps", "id"):
            self._begin_renaming(key[:-1])
            # An empty name keeps the key's place in the file.
            value = value or ""
        elif key[0] == "steps" and key[-1] == "file":
            self._name_after_file([*key[:-1], "name"], old or "", value or "")
        self._put(key, value)
        self._save()

    def add_step(self, kind: str, place: int) -> None:
        steps: list[dict[str, Any]] = self.get(["steps"]) or []
        ids, before = {step.get("id") for step in steps}, steps[:place]
        name = next(n for i in range(1, len(ids) + 2) if (n := f"{kind}-{i}") not in ids)
        step = {"id": name, "type": kind, **NEW_STEPS[kind]}
        if "about" in step:
            step["about"] = next((_known_as(s) for s in reversed(before) if "condition" in s), "")
        if (
            before
            and "block" in before[-1]
            and before[-1]["block"] == [*steps, dict[str, Any]()][place].get("block")
        ):
            step["block"] = before[-1]["block"]
        self._remember()
        self._steps.insert(place, _table(step))
        self._save()

    def remove_step(self, place: int) -> None:
        self._remember()
        del self._steps[place]
        self._save()

    def move_step(self, place: int, to: int) -> None:
        self._remember()
        self._steps.insert(to, self._steps.pop(place))
        self._save()

    def undo(self) -> None:
        if self._history:
            self._document = tomlkit.parse(self._history.pop())
            self._save()

    def take_in(self, file: Path, folder: str = _MEDIA) -> str:
        """Copy a file beside the protocol, so that a backup has it. None is ever replaced."""
        make_folder(home := self.path.parent / folder)
        copy = home / file.name
        if not (copy.exists() and cmp(file, copy, shallow=False)):
            copy = unused_path(home, file.stem, file.suffix)
            shutil.copyfile(file, copy)
            make_private(copy)
        return copy.relative_to(self.path.parent).as_posix()

    @property
    def _steps(self) -> Any:
        return self._document.setdefault("steps", tomlkit.aot())

    def _take_up_unfinished(self) -> None:
        if (text := self._unfinished.read(self._saved)) is None:
            self.notice = (
                f"{self.path.name} was changed while an edit here was unfinished. That edit is "
                f"kept in {self._unfinished.set_aside()}."
            )
        else:
            self._remember()
            self._document = tomlkit.parse(text)
            self._save()

    def _begin_renaming(self, step: Key) -> None:
        name = _known_as(self.get(step))
        if [_known_as(other) for other in self.get(["steps"])].count(name) == 1:
            self._put([*step, _FORMER_ID], name)

    def _finish_renaming(self) -> None:
        """Not while a name is empty or taken, when a question would go to the wrong step."""
        steps = self.get(["steps"]) or []
        ids = [step.get("id") for step in steps]
        if not all(ids) or any(ids.count(name) > 1 for name in ids):
            return
        renamed = {step[_FORMER_ID]: step["id"] for step in steps if _FORMER_ID in step}
        for number, step in enumerate(steps):
            if step.get("about") in renamed:
                self._put(["steps", number, "about"], renamed[step["about"]])
            self._put(["steps", number, _FORMER_ID], None)

    def _name_after_file(self, key: Key, old: str, new: str) -> None:
        """The name goes into the data and into questions, so it must not outlive its stimulus."""
        if (name := self.get(key)) is None:
            return
        # Remembered, for a path that is cleared and typed again.
        self._names[old] = name
        if not self._same_stimulus(old, new):
            self._put(key, self._names.get(new) or _as_path(new).stem or "unnamed")

    def _same_stimulus(self, old: str, new: str) -> bool:
        before, after = (locate(self.path.parent, file) for file in (old, new))
        try:
            return cmp(before, after, shallow=False)
        except OSError, ValueError:
            # The path of a file that had gone missing is being corrected.
            return _as_path(old).name == _as_path(new).name and not before.exists()

    def _remember(self) -> None:
        self._history.append(tomlkit.dumps(self._document))

    def _put(self, key: Key, value: Any) -> None:
        table: Any = self._document
        for part in key[:-1]:
            table = table[part] if isinstance(part, int) else table.setdefault(part, {})
        if value is None:
            table.pop(key[-1], None)
        else:
            table[key[-1]] = _item(value)

    def _check(self) -> bool:
        text = tomlkit.dumps(self._document)
        try:
            content = documents.parse(text, "It")
            for step in _being_renamed(content):
                del step[_FORMER_ID]
            design = documents.validate(Design, content, "Not saved")
        except PhysiolabError as error:
            self.problem = str(error)
            return False
        self.protocol, self.problem = Protocol(design, text, self.path, self.path.parent), ""
        return True

    def _save(self) -> None:
        if _being_renamed(self._document.unwrap()):
            self._finish_renaming()
        try:
            if self._check() and self.protocol:
                replace_whole(self.path, self.protocol.text.encode())
                self._saved = documents.read_text(self.path)
                self._unfinished.discard()
            else:
                self._unfinished.keep(tomlkit.dumps(self._document), self._saved)
            self.at_risk = False
        except OSError as error:
            self.problem, self.at_risk = f"Not saved: {explain(error)}", True


def _known_as(step: dict[str, Any]) -> Any:
    """The name by which questions refer to a step."""
    return step.get(_FORMER_ID, step.get("id", ""))


def _being_renamed(content: dict[str, Any]) -> list[dict[str, Any]]:
    steps = content.get("steps")
    if not isinstance(steps, list):
        return []
    return [step for step in steps if isinstance(step, dict) and _FORMER_ID in step]


def _as_path(file: str) -> PureWindowsPath:
    """This kind of path splits at either slash."""
    return PureWindowsPath(file.removeprefix("shipped:"))


def _item(value: Any) -> Any:
    if isinstance(value, str) and "\n" in value:
        return tomlkit.string(value, multiline=True)
    if isinstance(value, list) and value and isinstance(value[0], dict):
        array = tomlkit.array().multiline(len(value) > 1)
        for entry in value:
            (inline := tomlkit.inline_table()).update(entry)
            array.append(inline)
        return array
    return value


def _table(step: dict[str, Any]) -> Any:
    table = tomlkit.table()
    table.update({key: _item(value) for key, value in step.items()})
    return table.add(tomlkit.nl())
