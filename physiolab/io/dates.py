"""A column of dates and times, however they are spelt."""

import re
import warnings
from datetime import datetime, timedelta

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from physiolab.errors import PhysiolabError
from physiolab.io.tables import Table
from physiolab.signals import Array

_FRACTION = r"(?<=:\d\d)[.,]\d+"
_EPOCH = datetime(1970, 1, 1)
# Clocks change on a whole quarter of an hour, and by half an hour at least.
_QUARTER_HOUR = 900
REPEATED_HOUR = (
    "which came twice on the night when the clocks went back. Add its offset from UTC to each "
    "time, as in 2024-10-27 02:30:00+02:00"
)


def unix_seconds(table: Table, column: str) -> Array:
    """Of rows in the order of time, which settles the hour that repeats when summer time ends."""
    earlier, later = possible_seconds(table, column)
    times, settled = earlier.copy(), earlier == later
    edges = np.flatnonzero(np.diff(settled, prepend=True, append=True))
    for first, end in edges.reshape(-1, 2):
        back = first + 1 + np.flatnonzero(np.diff(earlier[first:end]) < -_QUARTER_HOUR)
        runs_into = first > 0 and abs(earlier[first] - earlier[first - 1]) < _QUARTER_HOUR
        runs_out = end < len(times) and abs(later[end] - later[end - 1]) < _QUARTER_HOUR
        if len(back) == 1:
            change = back[0]
        elif not len(back) and runs_into != runs_out:
            change = end if runs_into else first
        else:
            continue
        times[change:end], settled[first:end] = later[change:end], True
    table.require(column, settled, REPEATED_HOUR)
    return times


def local_seconds(moment: datetime) -> tuple[float, float]:
    """Unix seconds by the offsets before and after a change of this computer's clocks.

    They are equal on most days, rise in a repeated hour, and fall in one that was skipped.
    """
    return moment.replace(fold=0).timestamp(), moment.replace(fold=1).timestamp()


def possible_seconds(table: Table, column: str) -> tuple[Array, Array]:
    """The earlier and later reading of each cell. Without a zone, it is in this computer's."""
    cells = pd.Series(table.text(column))
    table.require(
        column,
        cells.str.contains(r"\d[-/. ]\w+[-/. ,]+\d.*\d:\d\d:\d\d").to_numpy(),
        "which is no date with a time to the second. If a spreadsheet cut it, import the original",
    )
    fractions = cells.str.extract(f"({_FRACTION})")[0].str.replace(",", ".").astype(float).fillna(0)
    numbers, whole = pd.factorize(cells.str.replace(_FRACTION, "", regex=True))
    with warnings.catch_warnings():
        # It remarks on a day that can only stand first, or only second.
        warnings.simplefilter("ignore", UserWarning)
        # pandas can guess a 12-hour clock only from a morning.
        example = re.sub(r"(?i)\d?\d(:\d\d:\d\d\s*)[ap]m", r"09\1AM", whole[0])
        guesses = {guess_datetime_format(example, dayfirst=first) or "" for first in (False, True)}
    readings = [
        pd.to_datetime(whole, format=guess, errors="coerce", utc="%z" in guess.lower())
        for guess in sorted(guesses)
        if guess and not guess.startswith(("%Y-%d", "%Y/%d", "%Y.%d")) and "%m.%d.%" not in guess
    ]
    readings = [reading for reading in readings if not reading.hasnans] or readings[:1]
    known = np.asarray(readings[0].notna())[numbers] if readings else np.zeros(len(cells), bool)
    table.require(column, known, "which cannot be read as a date. Write all as 2024-12-31 23:59:59")
    if not readings[0].equals(readings[-1]):
        raise PhysiolabError(
            f"{table.path.name}: {whole[0]} could have the day or the month first. Write dates as "
            "2024-12-31."
        )
    shown = readings[0].tz_localize(None).to_numpy("datetime64[s]").astype(float)
    seconds = shown[numbers] + fractions.to_numpy()
    if readings[0].tz:
        return seconds, seconds
    quarters, places = np.unique(shown // _QUARTER_HOUR * _QUARTER_HOUR, return_inverse=True)
    try:
        unix = np.array([local_seconds(_EPOCH + timedelta(seconds=start)) for start in quarters])
    except ValueError, OSError, OverflowError:
        raise PhysiolabError(
            f"{table.path.name}: {table.spelling[column]} has a year that this computer's clock "
            "cannot count. Correct the dates."
        ) from None
    earlier, later = seconds + (unix.T - quarters)[:, places[numbers]]
    table.require(
        column,
        earlier <= later,
        "which the clocks skipped in this computer's time zone. If it was recorded in another, "
        "add its offset from UTC to each time, as in 2024-03-31 02:30:00+00:00",
    )
    return earlier, later
