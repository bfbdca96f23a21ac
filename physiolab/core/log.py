"""The log of unexpected errors. It says where each arose, but never its message.

A message can quote a participant's code, a path or a typed note, and the log is sent to others.
"""

import contextlib
import functools
import logging
import traceback
from collections.abc import Iterator
from pathlib import Path, PurePath
lazy from logging.handlers import RotatingFileHandler

lazy from platformdirs import user_log_path

from physiolab import __version__

_LARGEST = 1_000_000


def log_path() -> Path:

    return user_log_path("physiolab", appauthor=False) / "errors.log"


def record(error: BaseException) -> None:
    # The error must still be shown where the disk is full or read-only.
    with contextlib.suppress(OSError):
        _logger(log_path()).error("\n".join(_lines(error)))


def _lines(error: BaseException) -> Iterator[str]:
    yield type(error).__name__
    for frame in traceback.extract_tb(error.__traceback__, limit=-40):
        yield f"  {'/'.join(PurePath(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}"


@functools.cache
def _logger(path: Path) -> logging.Logger:

    path.parent.mkdir(parents=True, exist_ok=True)
    handler = RotatingFileHandler(path, maxBytes=_LARGEST, backupCount=1, encoding="utf-8")
    handler.setFormatter(logging.Formatter(f"%(asctime)s {__version__} %(message)s"))
    (logger := logging.Logger("physiolab")).addHandler(handler)
    return logger
