"""Readers of other programs' recordings."""

from collections.abc import Callable
from pathlib import Path

from physiolab.errors import PhysiolabError
from physiolab.signals import Signal
from physiolab.store.importers.muselsl import read_muselsl

READERS: dict[str, tuple[str, Callable[[Path], list[Signal]]]] = {
    ".csv": ("muselsl", read_muselsl),
}


def read_recording(path: Path) -> tuple[str, list[Signal]]:
    """A file's format, and its signals on the file's own clock, in seconds."""
    suffix = ".csv" if path.suffix.lower() in (".tsv", ".txt") else path.suffix.lower()
    if path.exists() and suffix not in READERS:
        formats = ", ".join(f"{name} {ending}" for ending, (name, _) in READERS.items())
        raise PhysiolabError(f"{path.name} is in no format that can be imported ({formats}).")
    name, read = READERS.get(suffix, READERS[".csv"])
    return name, read(path)
