"""A dataset as a CSV file, out and in."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path

import numpy as np

from physiolab.analysis.dataset import Dataset, LeftOut, Origin
from physiolab.errors import PhysiolabError
from physiolab.store.files import replace_whole
from physiolab.store.session import Provenance
from physiolab.store.spreadsheet import csv_bytes
from physiolab.store.tables import read_table

_ABOUT_ROW = ("participant", "label", "provenance", *(field.name for field in fields(Origin)))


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


def write_features(dataset: Dataset, path: Path) -> None:
    """As ARFF where the name ends so, and else as CSV."""
    arff = path.suffix.lower() == ".arff"
    replace_whole(path, _arff(dataset) if arff else csv_bytes(feature_rows(dataset)))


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


def read_features(path: Path) -> Dataset:
    """A `label` column, optionally `participant`, and numeric features."""
    text = ("label", "participant", "provenance")
    table = read_table(path, lambda names: "label" in names, "a label column", text)
    # In a file that `write_features` wrote, these say where a row is from, and would give away
    # its label. In anyone else's, a column named `start` may well be a feature.
    ours = set(_ABOUT_ROW) <= set(table.spelling)
    columns = [c for c in table.spelling if c not in (_ABOUT_ROW if ours else text[:2])]
    words = [column for column in columns if not table.has_numbers(column)]
    columns = [column for column in columns if column not in words]
    if not columns:
        raise PhysiolabError(f"{path.name} has no feature column beside its label.")
    values = np.column_stack([table.numbers(column) for column in columns])
    for column, numbers in zip(columns, values.T, strict=True):
        table.require(column, ~np.isinf(numbers), "but a feature must be finite or empty")
    labels = _one_spelling(table.text("label"))
    people = _one_spelling(table.text("participant")) if "participant" in table.spelling else None
    return Dataset(
        names=tuple(table.spelling[column] for column in columns),
        values=values,
        labels=np.array(labels),
        classes=tuple(dict.fromkeys(labels)),
        participants=None if people is None else np.array(people),
        provenance=_provenance(path, set(table.text("provenance"))) if ours else "real",
        left_out=[
            LeftOut(
                session=path.name, segment=table.spelling[c], reason="the column holds no numbers"
            )
            for c in words
        ],
    )


def _one_spelling(cells: list[str]) -> list[str]:
    first: dict[str, str] = {}
    return [first.setdefault(cell.casefold(), cell) for cell in cells]


def _provenance(path: Path, found: set[str]) -> Provenance:
    if len(found) > 1:
        raise PhysiolabError(
            f"{path.name} mixes {' and '.join(sorted(found))} rows. Keep one sort."
        )
    return "simulated" if "simulated" in found else "rehearsal" if "rehearsal" in found else "real"
