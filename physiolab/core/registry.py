"""The parts of one sort, such as devices or classifiers: physiolab's own, and installed packages'.

A package adds a part through an entry point in the group `physiolab.SORT`. A part is imported only
when it is used, so listing them loads no heavy library.
"""

from collections.abc import Mapping
from functools import cache, cached_property
from pkgutil import resolve_name
from typing import NamedTuple
lazy from importlib import metadata

from physiolab.errors import PhysiolabError


class Entry(NamedTuple):
    title: str
    target: str
    """Where the part is, as an entry point says it: `module:name`."""


class Registry[Part]:
    def __init__(self, sort: str, own: Mapping[str, Entry] | None = None) -> None:
        self._sort, self.own = sort, dict(own or {})

    @cached_property
    def added(self) -> dict[str, Entry]:
        """Those of installed packages. None can take the name of one of physiolab's own."""
        points = _entry_points().select(group=f"physiolab.{self._sort}")
        return {p.name: Entry(p.name, p.value) for p in points if p.name not in self.own}

    @property
    def titles(self) -> dict[str, str]:
        return {name: entry.title for name, entry in (self.own | self.added).items()}

    def __contains__(self, name: str) -> bool:
        return name in self.own or name in self.added

    def __getitem__(self, name: str) -> Part:
        if name in self.own:
            return resolve_name(self.own[name].target)
        if name not in self.added:
            raise PhysiolabError(
                f"{name!r} is not among the {self._sort}: {', '.join(self.titles)}. If a package "
                "adds it, install that package."
            )
        try:
            return resolve_name(self.added[name].target)
        except Exception as error:
            raise PhysiolabError(
                f"{name}, which {self.added[name].target} adds to the {self._sort}, cannot be "
                f"loaded ({error}). Update or uninstall that package."
            ) from error

    def parts(self) -> dict[str, Part]:
        return {name: self[name] for name in self.titles}


@cache
def _entry_points() -> metadata.EntryPoints:
    return metadata.entry_points()
