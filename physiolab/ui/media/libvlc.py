"""Finds and starts libVLC."""

import ctypes
import functools
import logging
import os
import sys
from pathlib import Path
from typing import Any

from physiolab.core.resources import BUNDLED, shipped
from physiolab.errors import PhysiolabError

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3
_HOW_TO_INSTALL = {
    "linux": "Install it with: sudo apt-get install libvlc5 vlc-plugin-base",
    "win32": "Install the 64-bit VLC media player.",
    "darwin": "Install VLC in the Applications folder.",
}


def has_sound() -> bool:
    """Only Linux is asked, where VLC without a device floods the terminal and is slow to stop."""
    if os.environ.get("PHYSIOLAB_SILENT"):
        return False
    if sys.platform != "linux" or os.environ.get("PULSE_SERVER"):
        return True
    server = Path(os.environ.get("XDG_RUNTIME_DIR", "/run"), "pulse")
    return server.exists() or any(Path("/dev/snd").glob("pcm*p"))


@functools.cache
def libvlc() -> tuple[Any, Any]:
    """The `vlc` module, and this process's instance of the library."""
    _prefer_bundled()
    _return_frames_to_the_system()
    options = ["--quiet", "--no-video-title-show", "--no-osd", "--no-spu", "--avcodec-hw=none"]
    # No subtitles or cover art are looked for, on disk or on the network.
    options += ["--no-sub-autodetect-file", "--no-metadata-network-access"]
    # It logs what the error below says better.
    logging.getLogger("vlc").disabled = True
    try:
        # Without the library python-vlc may raise, exit, or import well and fail at first use.
        import vlc

        instance = vlc.Instance(options if has_sound() else [*options, "--aout=adummy"])
    except OSError, NameError, AttributeError, NotImplementedError, SystemExit:
        instance = None
    if instance is None:
        advice = _HOW_TO_INSTALL.get(sys.platform, "Install VLC.")
        raise PhysiolabError(f"Videos need libVLC, which cannot be loaded. {advice}")
    return vlc, instance


def return_freed_memory() -> None:
    """glibc keeps what a clip's threads have freed, tens of megabytes, unless it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _return_frames_to_the_system() -> None:
    """glibc learns to keep frame-sized blocks in each thread's heap, and each clip has new ones.

    That adds up to hundreds of megabytes. Fixed thresholds undo the learning.
    """
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 2**18)
        mallopt(_M_TRIM_THRESHOLD, 2**19)


def _prefer_bundled() -> None:
    folder = shipped("vlc")
    if BUNDLED and folder.is_dir():
        # The plugins and libvlc find the core among the libraries that are loaded already.
        ctypes.CDLL(str(next(folder.glob("libvlccore*"))))
        os.environ["PYTHON_VLC_LIB_PATH"] = str(next(folder.glob("libvlc.*")))
        os.environ["VLC_PLUGIN_PATH"] = str(folder / "plugins")
