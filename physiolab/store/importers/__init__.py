"""Readers of other programs' recordings."""

from collections.abc import Callable
from pathlib import Path

from physiolab.signals import Signal
from physiolab.store.importers.muselsl import read_muselsl

READERS: dict[str, tuple[str, Callable[[Path], list[Signal]]]] = {
    ".csv": ("muselsl", read_muselsl),
}


def read_recording(path: Path) -> tuple[str, list[Signal]]:
    """A file's format, and its signals on the file's own clock, in seconds."""
    name, read = READERS.get(path.suffix.lower(), READERS[".csv"])
    return name, read(path)
