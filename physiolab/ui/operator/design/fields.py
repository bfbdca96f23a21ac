"""A control for each key of a protocol, chosen by the key's type."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QCheckBox, QLineEdit, QPlainTextEdit, QWidget

from physiolab.core.documents import Section
from physiolab.core.explaining import explain
from physiolab.learning.recipe import shipped_recipes
from physiolab.protocol.editing import Draft, Key
from physiolab.ui.operator.dialogs import choose_files, message
from physiolab.ui.operator.widgets import button, column, combo, holder, row

_TITLES = {
    "id": "Name in the data",
    "block": "Counterbalanced block",
    "about": "About the step",
    "max_seconds": "Seconds at most",
    "scale": "Answers, one a line",
    "answers": "Classes from answers",
    "conditions": "Or from conditions",
    "clips": "Clips, one for each group",
    "n": "Steps back",
}
_HINTS = {
    "answers": "weak = 1, 2\nstrong = 3, 4, 5",
    "conditions": "One a line",
    "pictures": "house = Haus",
    "condition": "None: not a segment",
    "block": "None: stays in place",
    "seconds": "None: has a button",
    "max_seconds": "No limit",
    "name": "Optional",
}
_MEDIA = {
    "image": "Pictures (*.jpg *.jpeg *.png)",
    "video": "Clips (*.mp4 *.mkv *.avi *.mov *.webm)",
}
_TYPING_MS = 400


class Fields:
    """`changed` is told whether the form must be built again."""

    def __init__(self, draft: Draft, changed: Callable[[bool], None]) -> None:
        self._draft, self._changed = draft, changed
        self._typed: dict[QWidget, Callable[[], None]] = {}
        self._pause = QTimer(singleShot=True, interval=_TYPING_MS)
        self._pause.timeout.connect(self._take_typed)
        self.controls: dict[tuple[str | int, ...], QWidget] = {}

    def flush(self) -> None:
        """Take what is still being typed."""
        # An input method, as for Korean, holds back the syllable that is being composed.
        QGuiApplication.inputMethod().commit()
        self._take_typed()

    def _take_typed(self) -> None:
        self._pause.stop()
        typed, self._typed = self._typed, {}
        for take in typed.values():
            take()

    def of(
        self,
        section: type[Section],
        key: Key,
        skip: tuple[str, ...] = (),
        defaults: Section | None = None,
    ) -> Iterator[tuple[str, QWidget]]:
        for name, field in section.model_fields.items():
            kind, title = (
                _bare(field.annotation),
                _TITLES.get(name, name.replace("_", " ").capitalize()),
            )
            default = None if field.is_required() else field.get_default(call_default_factory=True)
            default = getattr(defaults, name) if defaults else default
            if name in skip:
                continue
            if isinstance(kind, type) and issubclass(kind, Section):
                inner = self.of(kind, [*key, name], defaults=default)
                yield from ((f"{title}: {words.lower()}", control) for words, control in inner)
            else:
                control = self.controls[*key, name] = self._control([*key, name], kind, default)
                control.setAccessibleName(title)
                yield title, control

    def _control(self, key: Key, kind: Any, default: Any) -> QWidget:
        name, value = key[-1], self._draft.get(key)
        value = default if value is None else value
        if name == "about":
            steps = self._draft.get(["steps"])[: key[1]]
            return self._choice(
                key, [s["id"] for s in steps if "condition" in s and s.get("id")], value
            )
        if name == "recipe":
            own = (p.name for p in self._draft.path.parent.glob("*.toml") if p != self._draft.path)
            return self._choice(key, [*shipped_recipes(), *own], value)
        if get_origin(kind) is Literal:
            return self._choice(key, get_args(kind), value)
        if name == "file":
            return self._file(key, "image")
        if name == "clips":
            return self._clips(key, value or [])
        if kind is bool:
            (box := QCheckBox()).setChecked(bool(value))
            box.toggled.connect(lambda on: self._set(key, on))
            return box
        if get_origin(kind) is tuple:
            return self._area(
                key, "\n".join(map(str, value or ())), lambda text: _lines(text) or None
            )
        if get_origin(kind) is dict:
            numbers = name == "answers"
            shown = (
                f"{k} = {', '.join(map(str, v)) if numbers else v}"
                for k, v in (value or {}).items()
            )
            return self._area(key, "\n".join(shown), lambda text: _pairs(text, numbers) or None)
        if name == "text":
            return self._area(key, str(value or "").strip(), str)
        return self._line(key, value, _number if kind in (int, float) else str)

    def _set(self, key: Key, value: Any, rebuild: bool = False) -> None:
        self._draft.set(key, value)
        name = (*key[:-1], "name")
        if key[-1] == "file" and isinstance(line := self.controls.get(name), QLineEdit):
            line.setText(self._draft.get(name) or "")
        self._changed(rebuild)

    def _choice(self, key: Key, options: Any, value: Any) -> QWidget:
        box = combo((str(option), option) for option in dict.fromkeys([*options, value]))
        box.setCurrentIndex(box.findData(value))
        box.activated.connect(lambda: self._set(key, box.currentData()))
        return box

    def _after_typing(self, widget: QWidget, action: Callable[[], None]) -> Callable[[], None]:
        def wait(*_: object) -> None:
            self._typed[widget] = action
            self._pause.start()

        return wait

    def _line(self, key: Key, value: Any, parse: Callable[[str], Any]) -> QWidget:
        text = "" if value is None else f"{value:g}" if isinstance(value, float) else str(value)
        line = QLineEdit(text, placeholderText=_HINTS.get(str(key[-1]), ""))
        line.setCursorPosition(0)
        line.textEdited.connect(
            self._after_typing(
                line,
                lambda: self._set(key, parse(line.text().strip()) if line.text().strip() else None),
            )
        )
        line.editingFinished.connect(self._take_typed)
        return line

    def _area(self, key: Key, text: str, parse: Callable[[str], Any]) -> QWidget:
        area = QPlainTextEdit(tabChangesFocus=True, placeholderText=_HINTS.get(str(key[-1]), ""))
        area.setPlainText(text)
        area.setFixedHeight(190 if len(text) > 120 else 110)
        area.textChanged.connect(
            self._after_typing(area, lambda: self._set(key, parse(area.toPlainText())))
        )
        return area

    def _file(self, key: Key, sort: str) -> QWidget:
        line = self._line(key, self._draft.get(key), str)
        line.setAccessibleName("File")

        def take(paths: list[Path]) -> None:
            self.flush()
            try:
                self._set(key, self._draft.take_in(paths[0]), rebuild=True)
            except OSError as error:
                message(line.window(), "The file cannot be copied", explain(error))

        def ask() -> None:
            choose_files(
                line.window(), "Choose a file", take, kinds=f"{_MEDIA[sort]};;All files (*)"
            )

        return holder(row((line, 1), button("Choose…", ask)))

    def _clips(self, key: Key, clips: list[Any]) -> QWidget:
        def change(edit: Callable[[list[Any]], list[Any]]) -> Callable[[], None]:
            def apply() -> None:
                self.flush()
                self._set(key, edit(self._draft.get(key) or []), rebuild=True)

            return apply

        rows = []
        for i in range(len(clips)):
            name = self._line([*key, i, "name"], self._draft.get([*key, i, "name"]), str)
            self.controls[*key, i, "name"] = name
            name.setToolTip("What a question calls it")
            remove = button("Remove", change(lambda old, i=i: old[:i] + old[i + 1 :]))  # type: ignore[misc]
            remove.setEnabled(len(clips) > 1)
            rows.append(row((name, 2), (self._file([*key, i, "file"], "video"), 3), remove))
        add = button("Add an alternative", change(lambda old: [*old, *old[-1:]]))
        return holder(column(*rows, row(add, None)))


def _bare(kind: Any) -> Any:
    """Without its constraints, and without None as a choice."""
    if get_origin(kind) is Annotated:
        return _bare(get_args(kind)[0])
    if get_origin(kind) in (Union, UnionType):
        return _bare(next(part for part in get_args(kind) if part is not NoneType))
    return kind


def _lines(text: str) -> list[str]:
    return [line.strip() for line in text.splitlines() if line.strip()]


def _number(text: str) -> Any:
    """Anything else stays text, which the protocol's check then names."""
    if re.fullmatch(r"-?\d{1,15}", text, re.ASCII):
        return int(text)
    return float(text.replace(",", ".")) if re.fullmatch(r"-?\d*[.,]\d+", text, re.ASCII) else text


def _pairs(text: str, numbers: bool) -> dict[str, Any]:
    pairs = (line.partition("=") for line in _lines(text))
    return {
        name.strip(): [_number(n) for n in rest.replace(",", " ").split()] or ""
        if numbers
        else rest.strip()
        for name, _, rest in pairs
    }
