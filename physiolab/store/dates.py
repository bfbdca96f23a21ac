"""A column of dates and times, however they are spelt."""

import re
import warnings
from datetime import datetime

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from physiolab.errors import PhysiolabError
from physiolab.signals import Array
from physiolab.store.tables import Table

_FRACTION = r"(?<=:\d\d)[.,]\d+"


def unix_seconds(table: Table, column: str) -> Array:
    """A time without a zone is taken to be in this computer's."""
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
        pd.to_datetime(whole, format=guess, errors="coerce")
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
    # From the first stamp's zone, so that a change to summer time makes no gap of an hour.
    first: datetime = readings[0][0].to_pydatetime()
    since = (readings[0] - readings[0][0]).total_seconds().to_numpy()
    return first.timestamp() + since[numbers] + fractions.to_numpy()
