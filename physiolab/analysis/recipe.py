"""A recipe: every choice between a study's signals and its score."""

import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, model_validator

from physiolab import documents
from physiolab.documents import Section
from physiolab.errors import PhysiolabError
from physiolab.resources import shipped
from physiolab.signals import Kind
from physiolab.store.segments import LabelRule


class Window(Section):
    seconds: float = Field(7.0, ge=2.0, le=3600.0)
    placement: Literal["last", "sliding"] = "last"
    overlap: float = Field(0.5, ge=0.0, le=0.95)


class Features(Section):
    left: tuple[str, ...] = Field(("AF7", "Fp1"), min_length=1)
    right: tuple[str, ...] = Field(("AF8", "Fp2"), min_length=1)
    minmax: Literal["window", "participant"] = "window"


class Quality(Section):
    exclude: bool = True
    max_loss: float = Field(0.1, ge=0.0, le=1.0)


class Classifier(Section):
    name: str = "logistic"
    options: dict[str, Any] = Field(default_factory=dict)


class Method(Section):
    method: Literal["none"] = "none"


class Validation(Section):
    scheme: Literal["participants", "kfold"] | None = None
    """Unset means by participant wherever rows name one."""
    repeats: int = Field(1, ge=1, le=10_000)


class Recipe(Section):
    name: str = "table"
    measures: str = "state"
    """What the ratings are of, for headings such as "Estimated boredom"."""
    signals: tuple[Kind, ...] = Field((Kind.EEG, Kind.GSR), min_length=1)
    seed: int = Field(1, ge=0)
    labels: LabelRule = LabelRule()
    """Empty means the rule of each session's protocol."""
    window: Window = Window()
    features: Features = Features()
    quality: Quality = Quality()
    selection: Method = Method()
    classifier: Classifier = Classifier()
    search: Method = Method()
    validation: Validation = Validation()

    @model_validator(mode="after")
    def _signals_once(self) -> Self:
        if len(set(self.signals)) < len(self.signals):
            raise ValueError("signals names one signal twice. Remove the second.")
        return self

    @property
    def causal(self) -> bool:
        """Whether a window's features use nothing that comes after it."""
        return self.features.minmax == "window"


def shipped_recipes() -> dict[str, Path]:
    return {path.stem: path for path in sorted(shipped("protocols").glob("*/recipes/*.toml"))}


def load_recipe(name_or_path: str | None, settings: Sequence[str] = ()) -> Recipe:
    """A shipped recipe, a file, or with None the bare defaults; then each `KEY=VALUE`."""
    data: dict[str, Any] = {}
    source = "The recipe"
    if name_or_path is not None:
        path = shipped_recipes().get(name_or_path, Path(name_or_path))
        if not path.is_file():
            raise PhysiolabError(
                f"There is no recipe {name_or_path!r}. Give a TOML file, or one of: "
                f"{', '.join(shipped_recipes())}."
            )
        source = str(path)
        data = {"name": path.stem, **documents.parse(documents.read_text(path), path)}
    documents.validate(Recipe, data, source)
    # A recipe's options were chosen for its own classifier, so another one starts afresh.
    for setting in sorted(settings, key=lambda s: not s.startswith("classifier.name")):
        _apply(data, setting)
    return documents.validate(Recipe, data, "--set")


def _apply(data: dict[str, Any], setting: str) -> None:
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not equals or not key:
        raise PhysiolabError(f"--set {setting} needs the form KEY=VALUE, as in window.seconds=5.")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        # Also takes a list whose quotes a shell has eaten.
        words = [word.strip() for word in text[1:-1].split(",")]
        value = words if text.startswith("[") and text.endswith("]") else text
    *tables, last = key.split(".")
    for table in tables:
        data = data.setdefault(table, {})
        if not isinstance(data, dict):
            raise PhysiolabError(f"--set: {table} is a single value, so there is no key {key}.")
    if key == "classifier.name" and value != data.get("name"):
        data.pop("options", None)
    data[last] = value
