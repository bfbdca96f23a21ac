"""Readers of other programs' recordings. A file's format is told from what is in it."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from physiolab.errors import PhysiolabError
from physiolab.store.importers.cogload import is_cogload, read_cogload
from physiolab.store.importers.empatica import is_empatica, read_empatica
from physiolab.store.importers.muselsl import is_muselsl, read_muselsl
from physiolab.store.importers.recording import Recording
from physiolab.store.tables import has_header

TABLES = (".csv", ".tsv", ".txt")
SEARCHED = (".csv", ".zip")
"""The endings that are looked for in a folder."""


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[Path], bool]
    read: Callable[[Path], Recording]


def _table_with(is_header: Callable[[list[str]], bool]) -> Callable[[Path], bool]:
    return lambda path: path.suffix.lower() in TABLES and has_header(path, is_header)


FORMATS = (
    Format("Empatica E4", is_empatica, read_empatica),
    Format("muselsl", _table_with(is_muselsl), read_muselsl),
    Format("CogLoad", _table_with(is_cogload), read_cogload),
)


def read_recording(path: Path) -> tuple[str, Recording]:
    """With the name of its format."""
    path.stat()
    try:
        for known in FORMATS:
            if known.recognises(path):
                return known.name, known.read(path)
    except (zipfile.BadZipFile, zlib.error, EOFError):
        raise PhysiolabError(f"{path.name} is a damaged ZIP file. Copy it again.") from None
    hint = " A table needs a header line with that format's columns." * (
        path.suffix.lower() in TABLES
    )
    formats = ", ".join(known.name for known in FORMATS)
    raise PhysiolabError(f"{path.name} is in no format that can be imported ({formats}).{hint}")
