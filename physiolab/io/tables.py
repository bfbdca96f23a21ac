"""Tables as people save them: any common separator, a title line, empty rows, decimal commas."""

import contextlib
import csv
import re
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from physiolab.errors import PhysiolabError
from physiolab.io.table_rows import check_rows
from physiolab.signals import Array

MAX_BYTES = 2_000_000_000
_HEAD_BYTES = 300_000
_THREADED_BYTES = 100_000_000
_HEADER_WITHIN_LINES = 50
SEPARATORS = ",;\t|"
_MISSING = ["", "?", "NA", "N/A", "n/a", "#N/A", "NaN", "nan", "NULL", "null"]


@dataclass(frozen=True)
class Table:
    """Columns are asked for in lower case. The frame's index is the line number in the file."""

    path: Path
    frame: pd.DataFrame
    spelling: dict[str, str]
    decimal: str

    def text(self, column: str) -> list[str]:
        cells = self.frame[column].fillna("").astype(str).str.strip()
        self.require(column, (cells != "").to_numpy(), "but it must be filled in")
        return cells.tolist()

    def has_numbers(self, column: str) -> bool:
        """False for a column of remarks, in which no cell begins like a number."""
        cells = self.frame[column]
        if pd.api.types.is_numeric_dtype(cells):
            return True
        return bool(cells.astype("string").str.match(r"\s*[-+−(]?[.,]?\d").any())

    def numbers(self, column: str) -> Array:
        """A column as floats, with NaN for an empty cell."""
        cells = self.frame[column]
        if pd.api.types.is_numeric_dtype(cells):
            return cells.to_numpy(float)
        text = cells.astype("string").str.strip().str.replace("−", "-")
        text = text.mask(text.isin(_MISSING))
        if self.decimal == ",":
            self.require(
                column,
                ~text.str.contains(".", regex=False).fillna(False).to_numpy(bool),
                "but other numbers have a decimal comma. Save them all in one way, without "
                "thousands separators",
            )
            text = text.str.replace(",", ".")
        values = pd.to_numeric(text, errors="coerce").to_numpy(float, na_value=np.nan)
        self.require(column, ~np.isnan(values) | text.isna().to_numpy(), "which is no plain number")
        return values

    def matrix(self, columns: Sequence[str]) -> Array:
        values = np.empty((len(columns), len(self.frame)))
        for row, column in zip(values, columns, strict=True):
            row[:] = self.numbers(column)
        return values.T

    def require(self, column: str, holds: Array, complaint: str) -> None:
        """Refuse the table at the first row for which `holds` is false."""
        if not holds.all():
            row = int(np.argmin(holds))
            cell = self.frame[column].iloc[row]
            found = "empty" if pd.isna(cell) else f"'{str(cell)[:40]}'"
            raise PhysiolabError(
                f"{self.path.name}, line {self.frame.index[row]}: {self.spelling[column]} is "
                f"{found}, {complaint}."
            )


def read_table(
    path: Path,
    is_header: Callable[[list[str]], bool],
    expected: str,
    text: Sequence[str] = (),
    appended: str = "",
) -> Table:
    """Read from the first line whose lower-case names satisfy `is_header`.

    `expected` describes that line for the error message. Columns named in `text` are never read
    as numbers, so that the code 007 stays 007. `appended` names a last column that the header may
    lack, in a file that has only decimal numbers otherwise.
    """
    head = _head(path)
    try:
        if not (header := _find_header(head, is_header)):
            raise PhysiolabError(f"{path.name} has no header line with {expected}.")
        line, separator, titles = header
        _names(path, titles)
        decimal = decimal_mark("\n".join(head[line + 1 :]), separator)
        frame, titles = _read_rows(path, line, separator, decimal, titles, text, appended)
        spelling = _names(path, titles)
    except UnicodeDecodeError:
        raise _not_text(path) from None
    except (pd.errors.ParserError, csv.Error) as error:
        raise PhysiolabError(f"{path.name} cannot be read as a table: {error}") from None
    frame = frame[list(spelling)]
    if frame.iloc[:, 0].hasnans:
        frame = frame.dropna(how="all")
    if frame.empty:
        raise PhysiolabError(f"{path.name} has a header but no rows.")
    return Table(path, frame, spelling, decimal)


def decimal_mark(rows: str, separator: str) -> str:
    return "," if re.search(r'"-?\d+,\d+"' if separator == "," else r"\d,\d", rows) else "."


def has_header(path: Path, is_header: Callable[[list[str]], bool]) -> bool:
    try:
        return _find_header(_head(path), is_header) is not None
    except csv.Error:
        return False


def first_header(path: Path) -> list[str]:
    """The titles of the first line that has several, and as many as the lines below it."""
    lines = [line for line in _head(path)[:_HEADER_WITHIN_LINES] if line.strip(",;\t| ")]
    for line, separator in product(lines, SEPARATORS):
        row, last = (next(csv.reader([text], delimiter=separator)) for text in (line, lines[-1]))
        if len(titles := [cell.strip() for cell in row if cell.strip()]) > 1 and len(row) == len(
            last
        ):
            return titles
    return []


def _head(path: Path) -> list[str]:
    if path.stat().st_size > MAX_BYTES:
        raise PhysiolabError(f"{path.name} is larger than 2 GB. Split it into shorter files.")
    try:
        with path.open(encoding="utf-8-sig") as file:
            return file.read(_HEAD_BYTES).split("\n", _HEADER_WITHIN_LINES)
    except UnicodeDecodeError:
        raise _not_text(path) from None


def _not_text(path: Path) -> PhysiolabError:
    return PhysiolabError(f"{path.name} is not UTF-8 text. Save it as CSV UTF-8.")


def _find_header(
    lines: list[str], is_header: Callable[[list[str]], bool]
) -> tuple[int, str, list[str]] | None:
    for number, line in enumerate(lines[:_HEADER_WITHIN_LINES]):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            titles = [cell.strip() for cell in cells]
            if len(titles) > 1 and is_header([title.casefold() for title in titles]):
                return number, separator, titles
    return None


def _names(path: Path, titles: list[str]) -> dict[str, str]:
    """Columns without a title are a spreadsheet's padding or a saved row index."""
    spelling: dict[str, str] = {}
    for title in filter(None, titles):
        if title.casefold() in spelling:
            raise PhysiolabError(f"{path.name} has two columns named {title}. Rename one.")
        spelling[title.casefold()] = title
    return spelling


def _read_rows(
    path: Path,
    line: int,
    separator: str,
    decimal: str,
    titles: list[str],
    text: Sequence[str],
    appended: str,
) -> tuple[pd.DataFrame, list[str]]:
    """With the titles, which `appended` may have joined."""

    def parse(source: str | TextIO, titles: list[str], **options: Any) -> pd.DataFrame:
        names = [title.casefold() or f"untitled {i}" for i, title in enumerate(titles)]
        return pd.read_csv(
            source,
            index_col=False,
            sep=separator,
            decimal=decimal,
            names=names,
            dtype=dict.fromkeys(text, str),
            skipinitialspace=True,
            skip_blank_lines=False,
            keep_default_na=False,
            na_values={name: [""] if name in text else _MISSING for name in names},
            compression=None,
            **options,
        )

    with warnings.catch_warnings(), path.open(encoding="utf-8-sig") as file:
        # A column of mixed content is reported by `Table.numbers`, with its line.
        warnings.simplefilter("ignore", pd.errors.DtypeWarning)
        warnings.simplefilter("error", pd.errors.ParserWarning)
        for _ in range(line + 1):
            file.readline()
        body = file.tell()
        with contextlib.suppress(pd.errors.ParserError, pd.errors.ParserWarning):
            # pandas uses several threads only on a path, and holds the whole text for them.
            if not line and path.stat().st_size < _THREADED_BYTES:
                frame = parse(str(path.absolute()), titles, header=0)
            else:
                frame = parse(file, titles, header=None)
            if not _has_line_breaks(frame):
                return frame.set_axis(frame.index + line + 2), titles
        # Some row is wider than the header or runs over several lines, so each is looked at.
        file.seek(body)
        may_append = bool(appended) and appended.casefold() not in map(str.casefold, titles)
        rows = check_rows(path, file, line + 2, separator, decimal, titles, may_append)
        titles = [*titles, appended] if rows.appended else titles
        file.seek(body)
        frame = parse(file, [*titles, *[""] * (rows.width - len(titles))], header=None)
        return frame.set_axis(pd.Index(rows.lines)), titles


def _has_line_breaks(frame: pd.DataFrame) -> bool:
    words = [name for name, dtype in frame.dtypes.items() if dtype.kind == "O"]
    return any(frame[name].astype("string").str.contains("[\r\n]").any() for name in words)
