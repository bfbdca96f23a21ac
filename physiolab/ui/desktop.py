"""Handing a file to the desktop's own programs."""

import os
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

from physiolab.core.resources import BUNDLED

_LIBRARY_PATH = "LD_LIBRARY_PATH"


def open_in_desktop(path: Path) -> bool:
    ours = os.environ.get(_LIBRARY_PATH) if BUNDLED else None
    if ours:
        # A browser would crash on the libraries that the installed app carries.
        os.environ[_LIBRARY_PATH] = os.environ.get(f"{_LIBRARY_PATH}_ORIG", "")
    try:
        return QDesktopServices.openUrl(QUrl.fromLocalFile(path.absolute()))
    finally:
        if ours:
            os.environ[_LIBRARY_PATH] = ours
