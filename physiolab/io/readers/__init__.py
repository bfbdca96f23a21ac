"""Readers of other programs' recordings. A file's format is told from what is in it."""

import zipfile
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from physiolab.core.registry import Registry
from physiolab.errors import PhysiolabError
from physiolab.io.channels import restate, settle
from physiolab.io.clocks import different_clocks
from physiolab.io.layout import LEFT_OUT, Layout
from physiolab.io.readers import cogload, edf, empatica, mind_monitor, muselsl, xdf
from physiolab.io.readers.any_table import read_any_table
from physiolab.io.recording import Recording
from physiolab.io.stamps import YEAR
from physiolab.io.tables import has_header

TABLES = (".csv", ".tsv", ".txt")


@dataclass(frozen=True)
class Format:
    name: str
    recognises: Callable[[Path], bool]
    read: Callable[[Path], Recording]
    endings: tuple[str, ...] = ()
    """Of the files that are offered to it from a folder, in lower case and with their dot."""


def _table_with(is_header: Callable[[list[str]], bool]) -> Callable[[Path], bool]:
    return lambda path: path.suffix.lower() in TABLES and has_header(path, is_header)


_OWN = (
    Format("Empatica E4", empatica.is_empatica, empatica.read_empatica),
    Format("XDF", xdf.is_xdf, xdf.read_any_xdf),
    Format("EDF", edf.is_edf, edf.read_edf),
    Format("Mind Monitor", mind_monitor.is_zipped_table, mind_monitor.read_zipped),
    Format("muselsl", _table_with(muselsl.is_muselsl), muselsl.read_muselsl),
    Format(
        "Mind Monitor", _table_with(mind_monitor.is_mind_monitor), mind_monitor.read_mind_monitor
    ),
    Format("CogLoad", _table_with(cogload.is_cogload), cogload.read_cogload),
)


READERS = Registry[Format]("readers")


def formats() -> list[Format]:
    """Installed packages' come first, since they may know one sort of table or archive better."""
    return [*READERS.parts().values(), *_OWN]


def endings() -> list[str]:
    """Those that are looked for in a folder."""
    added = (ending for known in formats() for ending in known.endings)
    return [".csv", ".tsv", ".zip", ".xdf", ".edf", ".bdf", *added]


def format_of(path: Path) -> Format | None:
    return next((known for known in formats() if known.recognises(path)), None)


def read_recording(path: Path, layout: Layout | None = None) -> tuple[str, Recording]:
    """With the name of its format. `layout` describes an unknown table, or corrects a file."""
    path.stat()
    layout = layout or Layout()
    try:
        name, recording = _read(path, layout)
    except zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, NotImplementedError:
        raise PhysiolabError(
            f"{path.name} is a damaged or locked ZIP file. Unpack it first."
        ) from None
    by_start = sorted(filter(len, recording.signals), key=lambda signal: signal.times[0])
    if by_start and by_start[-1].times[0] - by_start[0].times[0] > YEAR:
        raise different_clocks(path, by_start[-1], by_start[0])
    for signal in by_start:
        if signal.times[-1] - signal.times[0] > YEAR:
            raise PhysiolabError(
                f"{path.name}: the stamps of {signal.stream.name} span more than a year, from "
                f"{signal.times[0]:.0f} to {signal.times[-1]:.0f} s. Correct them, or leave it out "
                f'with --column "{signal.stream.name}=none".'
            )
    return name, settle(path, recording, layout)


def _read(path: Path, layout: Layout) -> tuple[str, Recording]:
    if known := format_of(path):
        if known.read is xdf.read_any_xdf:
            unwanted = [name for name, (kind, _) in layout.roles().items() if kind == LEFT_OUT]
            recording = xdf.read_any_xdf(path, unwanted)
        else:
            recording = known.read(path)
        return known.name, restate(path, recording, layout)
    table = path.suffix.lower() in TABLES
    if table and layout.columns:
        return "table", read_any_table(path, layout)
    hint = " Say which column is what, as in --column t=time:s --column EDA=gsr." if table else ""
    names = ", ".join(dict.fromkeys(known.name for known in formats()))
    raise PhysiolabError(f"{path.name} is in no format that can be imported ({names}).{hint}")
