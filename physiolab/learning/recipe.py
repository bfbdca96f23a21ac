"""A recipe: every choice between a study's signals and its score."""

import tomllib
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field

from physiolab.core import documents
from physiolab.core.documents import Section
from physiolab.core.resources import shipped
from physiolab.errors import PhysiolabError
from physiolab.measures.settings import Measuring, Seconds
from physiolab.store.segments import LabelRule


class Classifier(Section):
    name: str = ""
    """Empty leaves it to the search."""
    options: dict[str, Any] = Field(default_factory=dict)

    def __str__(self) -> str:
        options = ", ".join(
            f"{key} {value:.3g}" if isinstance(value, float) else f"{key} {str(value).lower()}"
            for key, value in self.options.items()
        )
        return f"{self.name} ({options})" if options else self.name


class Selection(Section):
    method: Literal["none", "forward", "best-first"] = "none"
    repeats: int = Field(5, ge=1, le=20)


class Search(Section):
    method: Literal["none", "finalists", "screen", "small-grid", "grid", "bayes"] = "none"
    runs: int = Field(10, ge=1, le=10_000)
    """Of 10-fold cross-validation, to choose among classifiers by."""
    trials: int = Field(300, ge=1, le=10_000)
    folds: int = Field(11, ge=2, le=50)
    """Of the Bayesian search."""
    bins: int = Field(256, ge=2, le=65_536)
    """Of the model that it chooses. Its trials use fewer, which is several times as fast."""


class Validation(Section):
    scheme: Literal["participants", "kfold"] | None = None
    """Unset means by participant wherever rows name one."""
    repeats: int = Field(1, ge=1, le=10_000)
    folds: int | None = Field(None, ge=2, le=1000)
    """Into how many groups people are dealt. Unset means one each, for up to 50."""
    permutations: int = Field(0, ge=0, le=100_000)
    test_group: tuple[str, ...] = ()
    """People whose scores are also shown apart."""


class Published(Section):
    """Also follow a paper in choosing on all rows. The held-out score nests a smaller search."""

    screen: bool = True
    nested: Literal["small", "full"] = "small"
    folds: int = Field(7, ge=2, le=1000)
    """Of the held-out score, where its search is small."""


class Compare(Section):
    signals: bool = False
    """Also each signal alone."""
    seconds: tuple[Seconds, ...] = Field((), max_length=20)
    """Also these lengths of window."""


class Recipe(Measuring):
    """What is measured, and how a model is chosen and scored."""

    seed: int = Field(1, ge=0)
    labels: LabelRule = LabelRule()
    """Empty means the rule of each session's protocol."""
    selection: Selection = Selection()
    classifier: Classifier = Classifier()
    search: Search = Search()
    validation: Validation = Validation()
    published: Published | None = None
    compare: Compare = Compare()

    def but(self, **sections: dict[str, Any]) -> Self:
        """A copy with some keys of some sections changed."""
        changed = {n: getattr(self, n).model_copy(update=keys) for n, keys in sections.items()}
        return self.model_copy(update=changed)


def shipped_recipes() -> dict[str, Path]:
    return dict(sorted((path.stem, path) for path in shipped("protocols").glob("*/recipes/*.toml")))


def load_recipe(
    name_or_path: str | None, settings: Sequence[str] | Mapping[str, Any] = ()
) -> Recipe:
    """A shipped recipe, a file, or with None the bare defaults; then each setting.

    Those are values by dotted key, or each a text `KEY=VALUE`.
    """
    data: dict[str, Any] = {}
    source = "The recipe"
    if name_or_path not in (None, "none"):
        assert name_or_path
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
    pairs = parse_settings(settings).items()
    for key, value in sorted(pairs, key=lambda pair: pair[0] != "classifier.name"):
        _apply(data, key, value)
    return documents.validate(Recipe, data, "--set")


def parse_settings(settings: Sequence[str] | Mapping[str, Any]) -> dict[str, Any]:
    return dict(settings if isinstance(settings, Mapping) else map(_parse, settings))


def _parse(setting: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in setting.partition("="))
    if not equals or not key:
        raise PhysiolabError(f"--set {setting} needs the form KEY=VALUE, as in window.seconds=5.")
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        # Also takes a list whose quotes a shell has eaten.
        words = [word.strip() for word in text[1:-1].split(",")]
        value = words if text.startswith("[") and text.endswith("]") else text
    return key, value


def _apply(data: dict[str, Any], key: str, value: Any) -> None:
    *tables, last = key.split(".")
    for table in tables:
        data = data.setdefault(table, {})
        if not isinstance(data, dict):
            raise PhysiolabError(f"--set: {table} is a single value, so there is no key {key}.")
    if key == "classifier.name" and value != data.get("name"):
        data.pop("options", None)
    data[last] = value
