"""Whether each cell of an untidy table still stands under its own title."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from physiolab.errors import PhysiolabError


@dataclass
class Rows:
    width: int
    """The most cells in any row."""
    lines: list[int] = field(default_factory=list)
    """The line on which each row begins."""
    appended: bool = False
    """Whether some rows have a last cell that the header does not name."""


def check_rows(
    path: Path,
    text: Iterable[str],
    first_line: int,
    separator: str,
    decimal: str,
    titles: list[str],
    may_append: bool,
) -> Rows:
    """Refuses the first row that has several readings. Trailing separators have only one."""
    count = len(titles)
    rows, above = Rows(count), 0
    # By the width of a row: the first line that fills the last column, and whether any does not.
    fills_last: dict[int, int] = {}
    leaves_last: set[int] = set()
    for line, cells in _rows(path, text, first_line, separator, count):
        rows.lines.append(line)
        rows.width = max(rows.width, len(cells))
        if any(cell.strip() for cell in cells[count:]):
            # A number that a separator has cut in two leaves a cell without decimals.
            whole = len(cells) == above or all(decimal in cell for cell in cells[:count])
            if not (may_append and whole):
                raise _too_wide(path, line, len(cells), count, separator)
            rows.appended = True
        elif len(cells) >= count and cells[count - 1].strip():
            fills_last.setdefault(len(cells), line)
        elif any(cells):
            leaves_last.add(len(cells))
        above = len(cells)
    # Where the last column is often empty, a cell too many pushes only that emptiness out.
    for width, line in fills_last.items():
        if width > count and leaves_last and width > max(leaves_last):
            raise _too_wide(path, line, width, count, separator)
    return rows


def _rows(
    path: Path, text: Iterable[str], first_line: int, separator: str, count: int
) -> Iterator[tuple[int, list[str]]]:
    # An open quote swallows this last line too, which is how it shows.
    end = "\0end"
    reader = csv.reader(chain(text, [end]), delimiter=separator, skipinitialspace=True)
    line = first_line
    try:
        for cells in reader:
            if cells == [end]:
                return
            following = first_line + reader.line_num
            if following > line + 1 and any(
                "\n" in cell and cell.count(separator) >= count - 1 for cell in cells
            ):
                break
            if cells and cells[-1].endswith(end):
                break
            yield line, cells
            line = following
    except csv.Error:
        # The cell that the quote opened has outgrown the reader's limit.
        pass
    raise PhysiolabError(
        f'{path.name}, line {line}: a quote (") opens a cell and is not closed on that line, so '
        "the rows below would be lost in it. Remove the quote, or close it."
    )


def _too_wide(path: Path, line: int, width: int, count: int, separator: str) -> PhysiolabError:
    example = ", as in 150,000," if separator == "," else ""
    return PhysiolabError(
        f"{path.name}, line {line}: the row has {width} cells and the header {count}, so values "
        f"would land in the wrong column. If a value holds {separator!r}{example} take that out "
        "or put the value in quotes. Otherwise give each column a title."
    )
