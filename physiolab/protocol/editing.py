"""A study's own protocol while it is edited. Its comments and layout stay as they were."""

import shutil
from collections.abc import Sequence
from filecmp import cmp
from pathlib import Path
from typing import Any

import tomlkit

from physiolab import documents
from physiolab.errors import PhysiolabError, explain
from physiolab.protocol.schema import Design, Protocol
from physiolab.protocol.steps.base import locate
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


class Draft:
    """Each change that leaves a sound protocol is saved at once. `problem` says why one was not."""

    def __init__(self, path: Path) -> None:
        self.path, self.problem = path, ""
        self._saved = documents.read_text(path)
        documents.parse(self._saved, path)
        self._document, self._history = tomlkit.parse(self._saved), list[str]()
        self.protocol: Protocol | None = None
        """As last saved."""
        self._check()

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
        """None removes the key. Renaming a step keeps its questions with it."""
        if (old := self.get(key)) == value:
            return
        self._remember()
        if tuple(key[::2]) == ("steps", "id") and value:
            for number, step in enumerate(self.get(["steps"])):
                if step.get("about") == old:
                    self._put(["steps", number, "about"], value)
        self._put(key, value)
        self._save()

    def add_step(self, kind: str, place: int) -> None:
        steps: list[dict[str, Any]] = self.get(["steps"]) or []
        ids, before = {step.get("id") for step in steps}, steps[:place]
        name = next(n for i in range(1, len(ids) + 2) if (n := f"{kind}-{i}") not in ids)
        step = {"id": name, "type": kind, **NEW_STEPS[kind]}
        if "about" in step:
            step["about"] = next((s["id"] for s in reversed(before) if "condition" in s), "")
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
            design = documents.validate(Design, documents.parse(text, "It"), "Not saved")
        except PhysiolabError as error:
            self.problem = str(error)
            return False
        self.protocol, self.problem = Protocol(design, text, self.path, self.path.parent), ""
        return True

    def _save(self) -> None:
        if self._check() and self.protocol:
            try:
                replace_whole(self.path, self.protocol.text.encode())
                self._saved = documents.read_text(self.path)
            except OSError as error:
                self.problem = f"Not saved: {explain(error)}"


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
