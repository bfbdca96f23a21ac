"""Starts Qt, or says why it cannot."""

import ctypes.util
import os
import sys

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from physiolab.core.resources import BUNDLED, ICON
from physiolab.errors import PhysiolabError


def has_display() -> bool:
    names = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
    return sys.platform != "linux" or any(os.environ.get(name) for name in names)


def require_display() -> None:
    """Qt aborts the whole process where it cannot open a window, so this is asked first."""
    if not has_display():
        raise PhysiolabError("There is no display to open a window on. Start from a desktop.")
    x11_only = not any(os.environ.get(name) for name in ("QT_QPA_PLATFORM", "WAYLAND_DISPLAY"))
    bundled = BUNDLED
    if (
        sys.platform == "linux"
        and x11_only
        and not bundled
        and not ctypes.util.find_library("xcb-cursor")
    ):
        raise PhysiolabError("Qt needs a system library: sudo apt-get install libxcb-cursor0")


def application() -> QApplication:
    app = QApplication.instance()
    if not isinstance(app, QApplication):
        app = QApplication(["physiolab"])
        app.setStyle("Fusion")
        app.setDesktopFileName("physiolab")
        app.setWindowIcon(QIcon(str(ICON)))
    return app
