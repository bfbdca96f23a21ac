"""A dataset as a CSV file, out and in."""

import re
from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import get_args

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.io.tables import Table, read_table
from physiolab.learning.data.dataset import Dataset, LeftOut, Origin
from physiolab.learning.data.normalisation import by_person
from physiolab.learning.order import timing
from physiolab.learning.recipe import Recipe
from physiolab.measures.codebook import codebook
from physiolab.measures.feature_sets import feature_kind
from physiolab.signals import Array
from physiolab.store.copies import FEATURE_TABLE, copying
from physiolab.store.files import replace_whole
from physiolab.store.session import Provenance
from physiolab.store.spreadsheet import csv_bytes
from physiolab.store.study import Study

_ABOUT_ROW = ("participant", "label", "provenance", *(field.name for field in fields(Origin)))
_BOOKKEEPING = re.compile(r"time|timestamp|index|row|unnamed: \d+")


def feature_rows(dataset: Dataset) -> Iterator[list[object]]:
    """The columns' names, and then each row."""
    assert dataset.participants is not None
    yield [*_ABOUT_ROW, *dataset.names]
    rows = zip(dataset.participants, dataset.labels, dataset.origins, dataset.values, strict=True)
    for person, label, origin, values in rows:
        yield [
            str(person),
            str(label),
            dataset.provenance,
            *vars(origin).values(),
            *values.tolist(),
        ]


def write_features(study: Study, recipe: Recipe, dataset: Dataset, path: Path) -> None:
    """As ARFF where the name ends so, and else as CSV. Its codebook goes beside it."""
    assert dataset.participants is not None
    arff = path.suffix.lower() == ".arff"
    with copying(study, FEATURE_TABLE, path, dataset.participants.tolist()):
        replace_whole(path, _arff(dataset) if arff else csv_bytes(feature_rows(dataset)))
    entries = codebook(recipe, dataset.names).items()
    replace_whole(path.with_suffix(".codebook.csv"), csv_bytes([("column", "meaning"), *entries]))


def _arff(dataset: Dataset) -> bytes:
    """Without the participant, which Weka would learn from. A comment on each row names them."""

    def quoted(text: str) -> str:
        return "'" + " ".join(text.replace("\\", "\\\\").replace("'", "\\'").split()) + "'"

    assert dataset.participants is not None
    lines = [f"@relation {quoted(f'physiolab, {dataset.provenance} data')}"]
    lines += [f"@attribute {name} numeric" for name in dataset.names]
    lines += [f"@attribute label {{{','.join(map(quoted, dataset.classes))}}}", "@data"]
    for person, label, row in zip(
        dataset.participants, dataset.labels, dataset.values, strict=True
    ):
        cells = ("?" if value != value else repr(value) for value in row.tolist())
        lines += [f"% {person}", ",".join([*cells, quoted(label)])]
    return "".join(f"{line}\n" for line in lines).encode()


def read_features(path: Path, recipe: Recipe) -> Dataset:
    """A `label` column, optionally `participant`, and numeric features."""
    if recipe.features.normalise == "running":
        raise PhysiolabError(
            "features.normalise is running, which needs the signals. Save the study's features "
            "with it, and train on that table with features.normalise=none."
        )
    text = ("label", "participant", "provenance", "session")
    table = read_table(path, lambda names: "label" in names, "a label column", text)
    columns, left_out = _feature_columns(table, recipe)
    if not columns:
        raise PhysiolabError(f"{path.name} has no feature column beside its label.")
    values = np.column_stack([table.numbers(column) for column in columns])
    for column, numbers in zip(columns, values.T, strict=True):
        table.require(column, ~np.isinf(numbers), "but a feature must be finite or empty")
    labels = _one_spelling(table.text("label"))
    people = None
    if "participant" in table.spelling:
        people = np.array(_one_spelling(table.text("participant")))
    data = Dataset(
        names=tuple(table.spelling[column] for column in columns),
        values=values,
        labels=np.array(labels),
        classes=tuple(dict.fromkeys(labels)),
        participants=people,
        provenance=_provenance(table),
        left_out=left_out,
        timing=_timing(table, people),
    )
    return by_person(data, recipe)


def _feature_columns(table: Table, recipe: Recipe) -> tuple[list[str], list[LeftOut]]:
    """Columns that say where or when a row is from would give away its label."""
    ours = len(set(_ABOUT_ROW) & set(table.spelling)) > len(_ABOUT_ROW) / 2
    kinds = {feature_kind(title) for title in table.spelling.values()} - {None}
    # The bare defaults name signals too, which nobody has asked for.
    unwanted = kinds - set(recipe.signals) if "signals" in recipe.model_fields_set else set()
    columns, left_out = [], []
    for column, title in table.spelling.items():
        if column in _ABOUT_ROW[:3] or (ours and column in _ABOUT_ROW):
            continue
        if feature_kind(title) in unwanted and unwanted != kinds:
            continue
        if not table.has_numbers(column):
            reason = "the column holds no numbers"
        elif column in _ABOUT_ROW or _BOOKKEEPING.fullmatch(column):
            reason = "the column says where or when a row is from. Rename it if it is a feature"
        else:
            columns.append(column)
            continue
        left_out.append(LeftOut(session=table.path.name, segment=title, reason=reason))
    return columns, left_out


def _timing(table: Table, people: Array | None) -> Array | None:
    """Where the table says when its rows were recorded. Sessions count in the table's order."""
    rows = len(table.frame)
    clocks = (c for c in ("end", "start", "time", "timestamp") if c in table.spelling)
    ends = next((table.numbers(column) for column in clocks if table.has_numbers(column)), None)
    if ends is None or np.isnan(ends).any():
        return None
    sessions = table.frame["session"].fillna("") if "session" in table.spelling else [""] * rows
    whose = np.zeros(rows) if people is None else people
    return timing(whose, np.array(sessions, str), np.zeros(rows), ends)


def _one_spelling(cells: list[str]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(cell.casefold(), cell) for cell in cells]


def _provenance(table: Table) -> Provenance:
    if "provenance" not in table.spelling:
        return "real"
    words = {str(cell).strip().casefold() for cell in table.frame["provenance"].unique()}
    found = [provenance for provenance in get_args(Provenance) if provenance in words]
    if len(found) > 1:
        raise PhysiolabError(f"{table.path.name} mixes {' and '.join(found)} rows. Keep one sort.")
    return found[0] if found else "real"
