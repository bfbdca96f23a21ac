"""TOML files that people edit, checked with messages that name the file, the key and the fix."""

import difflib
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from physiolab.errors import PhysiolabError

MAX_BYTES = 1_000_000


class Section(BaseModel):
    """A TOML table. Unknown keys are errors, so that a misspelt setting cannot go unnoticed."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


def read_text(path: Path) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise PhysiolabError(f"{path} is larger than 1 MB, so it is no protocol or recipe.")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise PhysiolabError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None


def parse(text: str, source: object) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise PhysiolabError(
            f"{source} is not valid TOML: {error}. Check the quotes and brackets there; "
            "write a Windows path in 'single quotes'."
        ) from None


def validate[S: Section](model: type[S], data: Mapping[str, Any], source: object) -> S:
    try:
        return model.model_validate(data)
    except ValidationError as error:
        # A misspelt key is also a missing one; the first of the two messages says it all.
        problems = sorted(error.errors(), key=lambda p: p["type"] != "extra_forbidden")
        raise PhysiolabError(f"{source}: {_describe(problems[0], model, data)}") from None


def _describe(problem: Mapping[str, Any], model: type[Section], data: Any) -> str:
    key = _key(problem["loc"], data)
    match problem["type"]:
        case "missing":
            return f"the key {key} is missing. Add it."
        case "extra_forbidden":
            near = difflib.get_close_matches(str(problem["loc"][-1]), set(_known_keys(model)), 1)
            fix = f"Did you mean {near[0]}?" if near else "Remove it."
            return f"{key} is not a key that belongs there. {fix}"
        case "union_tag_not_found":
            return f"the key {key}.type is missing. Add it."
        case "union_tag_invalid":
            found, known = problem["ctx"]["tag"], problem["ctx"]["expected_tags"]
            return f"{key}.type is {found!r}. Use one of {known}."
        case "value_error":
            return f"{key}: {problem['ctx']['error']}" if key else str(problem["ctx"]["error"])
        case _:
            rule = problem["msg"].replace("Input", "It", 1)
            return f"{key} is {problem['input']!r:.80}. {rule}."


def _key(location: tuple[str | int, ...], data: Any) -> str:
    """The dotted key as the file spells it, counting from 1 and without pydantic's union tags."""
    key = ""
    for position, part in enumerate(location):
        if isinstance(part, int) and isinstance(data, list):
            key, data = f"{key}[{part + 1}]", data[part]
        elif isinstance(data, dict) and position and isinstance(location[position - 1], int):
            if part != data.get("type"):
                key, data = f"{key}.{part}", data.get(part)
        elif isinstance(data, dict):
            key, data = f"{key}.{part}", data.get(part)
    return key.lstrip(".")


def _known_keys(annotation: Any) -> Iterator[str]:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        for name, field in annotation.model_fields.items():
            yield name
            yield from _known_keys(field.annotation)
    for argument in get_args(annotation):
        yield from _known_keys(argument)
