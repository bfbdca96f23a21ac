"""What the user says of a file's columns or channels: the kind and unit of each."""

from collections.abc import Sequence
from dataclasses import dataclass

from physiolab.errors import PhysiolabError
from physiolab.signals import Kind, units

TIME, LEFT_OUT = "time", "none"
TIME_UNITS = {"s": 1.0, "ms": 1e3, "us": 1e6, "date": 1.0}
UNITS: dict[Kind, tuple[str, ...]] = {
    **units.UNITS,
    Kind.PPG: ("raw",),
    Kind.MOTION: ("g",),
    Kind.MARKERS: ("",),
    Kind.OTHER: ("",),
}
"""The first is a table's default."""
FASTEST = 50_000


@dataclass(frozen=True)
class Layout:
    columns: Sequence[str] = ()
    """Each `NAME=KIND`, or `NAME=KIND:UNIT`. The kind `time` marks a table's stamps."""
    rate: float | None = None
    """For a table without stamps."""
    calibration: int | None = None
    """For GSR in a Grove board's counts."""
    units: Sequence[str] = ()
    """Each `KIND=UNIT`, for all channels of that kind."""

    def roles(self) -> dict[str, tuple[str, str]]:
        """By name in lower case: the kind, and the unit if the user gave one."""
        roles, by_kind = {}, self.units_by_kind()
        for column in self.columns:
            name, _, role = column.rpartition("=")
            kind, _, unit = (part.strip() for part in role.partition(":"))
            kind = kind.casefold()
            if not name or kind not in (kinds := [TIME, *UNITS, LEFT_OUT]):
                raise PhysiolabError(
                    f"{column!r} needs the form NAME=KIND. The kinds are: {', '.join(kinds)}."
                )
            unit = self._unit(column, kind, unit) if unit else by_kind.get(kind, "")
            roles[name.strip().casefold()] = (kind, unit)
        if self.rate is not None and not 0 < self.rate <= FASTEST:
            raise PhysiolabError(f"The rate must be above 0, and {FASTEST} at most.")
        return roles

    def units_by_kind(self) -> dict[str, str]:
        found = {}
        for pair in self.units:
            kind, _, unit = (part.strip() for part in pair.casefold().partition("="))
            if kind not in units.UNITS or not unit:
                raise PhysiolabError(
                    f"{pair!r} needs the form KIND=UNIT, as in eeg=mV. The kinds are: "
                    f"{', '.join(units.UNITS)}."
                )
            found[kind] = self._unit(pair, kind, unit)
        return found

    def clocks(self) -> int:
        """In how many ways it gives a table's times. A table needs exactly one."""
        return sum(kind == TIME for kind, _ in self.roles().values()) + (self.rate is not None)

    def board(self, unit: str) -> tuple[int, int]:
        """The calibration and the bits of a stream in that unit."""
        return (self.calibration or 0, 10) if unit == units.COUNT else (0, 0)

    def _unit(self, given: str, kind: str, spelling: str) -> str:
        if kind in (Kind.OTHER, LEFT_OUT):
            return spelling
        known = tuple(TIME_UNITS) if kind == TIME else UNITS[Kind(kind)]
        unit = spelling.casefold().replace("μ", "u")
        if kind in units.UNITS:
            unit = units.unit_named(Kind(kind), spelling) or unit
        if unit not in known:
            raise PhysiolabError(
                f"{given!r}: the units of {kind} are {', '.join(filter(None, known)) or 'none'}."
            )
        if unit == units.COUNT and not 0 < (self.calibration or 0) < 1024:
            raise PhysiolabError(
                "GSR in counts needs the calibration: the board's reading with nobody attached, "
                "from 1 to 1023."
            )
        return unit
