"""Any table, once the user has said which column is what."""

from collections import defaultdict
from pathlib import Path

import numpy as np

from physiolab.errors import PhysiolabError
from physiolab.io.dates import unix_seconds
from physiolab.io.layout import FASTEST, LEFT_OUT, TIME, TIME_UNITS, UNITS, Layout
from physiolab.io.markers import column_markers
from physiolab.io.recording import Recording
from physiolab.io.stamps import in_order, is_unix
from physiolab.io.tables import Table, read_table
from physiolab.signals import Array, Kind, Signal, Stream
from physiolab.signals.gaps import measured_rate


def read_any_table(path: Path, layout: Layout) -> Recording:
    roles = {name: role for name, role in layout.roles().items() if role[0] != LEFT_OUT}
    if layout.clocks() != 1:
        raise PhysiolabError("Mark one column as the time, or else give the rate.")
    words = [name for name, (kind, unit) in roles.items() if kind == Kind.MARKERS or unit == "date"]
    expected = f"the columns {', '.join(column.rpartition('=')[0] for column in layout.columns)}"
    table = read_table(path, lambda names: set(roles) <= set(names), expected, words)
    _refuse_split_title(table, set(roles))
    times = np.arange(len(table.frame)) / (layout.rate or 1.0)
    groups, signals = defaultdict(list), []
    notes: list[str] = []
    for name, (role, unit) in roles.items():
        if role == TIME:
            times, notes = in_order(table, name, _stamps(table, name, unit))
            _refuse_wrong_pace(table, name, unit, times, {kind for kind, _ in roles.values()})
        else:
            kind = Kind(role)
            alone = "" if kind in (Kind.EEG, Kind.MOTION) else name
            groups[kind, unit or UNITS[kind][0], alone].append(name)
    for (kind, unit, _), columns in groups.items():
        if kind == Kind.MARKERS:
            signals.append(column_markers(table, columns[0], times))
            continue
        values, labels = table.matrix(columns), tuple(table.spelling[name] for name in columns)
        # Signals of different rates leave each other's rows empty.
        filled = ~np.isnan(values).all(axis=1)
        own_times, values = (times, values) if filled.all() else (times[filled], values[filled])
        rate = (filled.all() and layout.rate) or _steady_rate(own_times)
        name = kind.words if len(labels) > 1 else labels[0]
        stream = Stream(name, kind, labels, unit, rate, "double64", *layout.board(unit))
        signals.append(Signal(stream, own_times, values))
    return Recording([signal for signal in signals if len(signal)], notes=notes)


def _refuse_split_title(table: Table, wanted: set[str]) -> None:
    """A title such as `Marker[a,b]` counts as two, and moves the titles after it."""
    names = list(table.spelling)
    for number, name in enumerate(names):
        opens = sum(map(name.count, "([{")) > sum(map(name.count, ")]}"))
        if opens and wanted & set(names[number:]) and table.frame[names[-1]].isna().all():
            raise PhysiolabError(
                f"{table.path.name}: the header has more cells than the rows, since a separator "
                f"splits the title that begins {table.spelling[name]}. Put that title in quotes."
            )


def _stamps(table: Table, column: str, unit: str) -> Array:
    if unit == "date" or table.frame[column].head(1).astype(str).str.contains(":").all():
        return unix_seconds(table, column)
    stamps = table.numbers(column) / TIME_UNITS[unit or "s"]
    steps, start = np.diff(stamps[:1000]), float(np.median(stamps[:25]))
    # No clock has counted 1e11 seconds.
    if start > 1e11 and unit:
        raise _wrong_unit(table, column, unit, "ms" if unit == "s" and start < 1e14 else "us")
    if start > 1e11 or (not unit and len(steps) and not (steps % 1).any()):
        raise PhysiolabError(
            f"{table.path.name}: {table.spelling[column]} could be in seconds, milliseconds or "
            "microseconds. Say which, as in time:ms."
        )
    return stamps


def _refuse_wrong_pace(table: Table, column: str, unit: str, times: Array, kinds: set[str]) -> None:
    """Stamps in the wrong unit make samples come a thousand times too seldom, or too often."""
    unit = unit or "s"
    if unit == "date" or is_unix(times[0]) or len(times) < 10 or times[-1] == times[0]:
        return
    step = 1 / measured_rate(times)
    if kinds & {Kind.EEG, Kind.PPG}:
        too_slow = step > 0.2
    else:
        of_body = kinds & {Kind.GSR, Kind.HEART, Kind.TEMPERATURE, Kind.MOTION}
        too_slow = bool(of_body) and (step > 90 or (step > 1.5 and times[-1] - times[0] > 21_600))
    if too_slow and unit != "us":
        likely = "us" if unit == "ms" or step > 3000 else "ms"
        raise _wrong_unit(table, column, unit, likely, f"a row every {step:.3g} s")
    was_unix = is_unix(times[0] * TIME_UNITS[unit]) and step * TIME_UNITS[unit] < 0.9
    if unit != "s" and (was_unix or step < 1 / FASTEST):
        likely = "s" if unit == "ms" or was_unix else "ms"
        raise _wrong_unit(table, column, unit, likely, f"{1 / step:.0f} rows a second")


def _wrong_unit(
    table: Table, column: str, unit: str, likely: str, outcome: str = "a date far in the future"
) -> PhysiolabError:
    words, name = (
        {"s": "seconds", "ms": "milliseconds", "us": "microseconds"},
        table.spelling[column],
    )
    return PhysiolabError(
        f"{table.path.name}: {name} in {words[unit]} would mean {outcome}. It looks like "
        f'{words[likely]}. If so, give --column "{name}=time:{likely}".'
    )


def _steady_rate(times: Array) -> float:
    """0 for samples that come when they come, such as beats."""
    rate, steps = measured_rate(times), np.diff(times)
    uneven = rate < 20 and len(steps) and np.median(np.abs(steps * rate - 1)) > 0.01
    return 0.0 if uneven else float(f"{rate:.4g}")
