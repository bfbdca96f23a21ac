"""A training run's progress and results, in a terminal."""

import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter

from physiolab.core.progress import Progress
from physiolab.learning.result_table import ResultTable
from physiolab.learning.results import Results


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """One line that changes; in a log, a new line now and then. A quick job shows nothing."""
    live, width = sys.stderr.isatty(), shutil.get_terminal_size().columns - 1
    due = perf_counter() + (0.0 if live else 3.0)

    def show(stage: str, share: float) -> None:
        nonlocal due
        if perf_counter() >= due or (live and stage.startswith("Loading")):
            due, line = perf_counter() + (0.2 if live else 10.0), f"{share:4.0%} {stage}"
            text = f"\r{line[:width]:<{width}}" if live else f"{line}\n"
            print(text, end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if live:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)


def describe(r: Results) -> Iterator[str]:
    if r.confounded:
        yield f"{r.verdict}\n"
    for exhibit in r.exhibits:
        if exhibit.headline:
            yield from _table(exhibit)
    counts = ", ".join(f"{count} {name}" for name, count in r.class_counts.items())
    yield f"{r.rows} rows ({counts}), {r.participants} people, {r.features} features"
    yield r.headline
    yield from filter(None, ("" if r.confounded else r.verdict, r.published, r.caveat))
    if r.live:
        yield str(r.live)
    yield f"Classifier: {r.chosen}"
    if r.selected_features is not None:
        yield f"Its features: {', '.join(r.selected_features) or 'none helps'}"
    if found := r.differing_features:
        more = f", and {len(found) - 8} more" if len(found) > 8 else ""
        yield f"Features that differ by themselves: {', '.join(found[:8])}{more}"


def _table(exhibit: ResultTable) -> Iterator[str]:
    lines = [exhibit.columns, *exhibit.texts()]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    yield exhibit.title
    for line in lines:
        yield "  " + "  ".join(map(str.ljust, line, widths, strict=False)).rstrip()
    yield f"  {exhibit.note}\n"
