"""What goes into the app besides the modules that PyInstaller finds, and what stays out."""

import importlib
import os
import re
import sys
import sysconfig
from pathlib import Path, PurePath

from PyInstaller.depend.bindepend import get_imports
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from physiolab.core.resources import ICON

Entry = tuple[str, str, str]
"""PyInstaller's: the name in the app, the source's path, and the kind."""

# Other libraries import these where they are installed. readline is under the GPL besides.
UNUSED_MODULES = """
tkinter readline curses pytest _pytest hypothesis mypy pydantic.mypy pydantic.v1 setuptools
distributed dask mne sqlalchemy alembic fsspec yaml rich pygments
psutil requests tornado optuna.visualization PySide6.QtNetwork PySide6.QtTest pydoc_data
sklearn.cluster sklearn.datasets sklearn.ensemble sklearn.manifold
scipy.cluster scipy.io scipy.signal charset_normalizer
""".split()  # noqa: SIM905
# Those that play local files into memory, with sound. None that reaches a network is among them.
_VLC_PLUGINS = """
filesystem cache_read cache_block prefetch skiptags
mp4 mkv avi ts ps es ogg
avcodec dav1d faad mpg123 opus vorbis araw
packetizer_h264 packetizer_hevc packetizer_mpeg4audio packetizer_mpeg4video packetizer_mpegaudio
packetizer_mpegvideo packetizer_av1 packetizer_a52 packetizer_flac packetizer_copy
vmem swscale chain i420_rgb scale yuvp transform deinterlace
adummy alsa pulse mmdevice wasapi directsound auhal
audio_format float_mixer integer_mixer samplerate ugly_resampler scaletempo
simple_channel_mixer trivial_channel_mixer
""".split()  # noqa: SIM905
_UNUSED_FILES = re.compile(
    r"Qt/translations|PySide6/translations|opengl32sw|pyqtgraph/icons/peegee"
    r"|plugins/(egldeviceintegrations|generic|networkinformation|tls|platformthemes/libqgtk3"
    r"|imageformats/(lib)?q(pdf|tiff|webp|tga|wbmp|icns)"
    r"|platforms/libq(eglfs|linuxfb|minimal|vkkhr|vnc)|platforminputcontexts/libqtvirtual)"
)
# These must match the computer's graphics driver, sound settings and fonts, so its own are used.
_THE_SYSTEMS = re.compile(r"lib(stdc\+\+|gcc_s|asound|fontconfig|freetype|X11|X11-xcb)\.so")


def vlc_binaries() -> list[tuple[Path, str]]:
    """The build machine's libVLC."""
    if sys.platform == "win32":
        home = Path(os.environ["PROGRAMFILES"], "VideoLAN", "VLC")
        libraries, plugins = [home / "libvlc.dll", home / "libvlccore.dll"], home / "plugins"
    elif sys.platform == "darwin":
        home = Path("/Applications/VLC.app/Contents/MacOS")
        libraries = [home / "lib/libvlc.5.dylib", home / "lib/libvlccore.9.dylib"]
        plugins = home / "plugins"
    else:
        home = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"))
        libraries, plugins = [home / "libvlc.so.5", home / "libvlccore.so.9"], home / "vlc/plugins"
    found = [path for name in _VLC_PLUGINS for path in plugins.rglob(f"lib{name}_plugin.*")]
    return [
        *((library, "physiolab/vlc") for library in libraries),
        *((plugin, "physiolab/vlc/plugins") for plugin in found),
    ]


def scikit_learn_modules() -> list[str]:
    """Its compiled modules import others, which only loading them shows."""
    for name in ("linear_model", "metrics", "svm", "tree"):
        importlib.import_module(f"sklearn.{name}")
    return [name for name in sys.modules if name.startswith("sklearn.")]


def trimmed(binaries: list[Entry], datas: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """Without unused plugins, nor on Linux the libraries that only they needed."""
    binaries, datas = (
        [entry for entry in entries if not _UNUSED_FILES.search(PurePath(entry[0]).as_posix())]
        for entries in (binaries, datas)
    )
    if sys.platform != "linux":
        return binaries, datas
    binaries = [
        (name, (kind == "BINARY" and _pythons_own(name)) or source, kind)
        for name, source, kind in binaries
    ]
    optional = {
        PurePath(name).name: source
        for name, source, kind in binaries
        if kind == "BINARY" and re.fullmatch(r"(PySide6/Qt/lib/)?lib(?!python)[^/]*", name)
    }
    needed = {
        PurePath(library).name
        for name, source, kind in binaries
        if kind != "SYMLINK" and PurePath(name).name not in optional
        for library, _ in get_imports(source)
    }
    dropped = {name for name in optional if name not in needed or _THE_SYSTEMS.match(name)}

    def kept(entry: Entry) -> bool:
        # libVLC is loaded by its path, so no other file names it.
        return entry[0].startswith("physiolab/") or PurePath(entry[0]).name not in dropped

    return list(filter(kept, binaries)), list(filter(kept, datas))


def _pythons_own(name: str) -> str | None:
    """Where a Python brings a library that the system has too, its modules need the newer one."""
    own = Path(sys.base_prefix, "lib", name)
    return str(own.resolve()) if name.startswith("lib") and own.is_file() else None


def icon(folder: Path, system: str = sys.platform) -> str | None:
    """In the format that the system wants. Linux takes the SVG as it is."""
    if not (suffix := {"win32": "ico", "darwin": "icns"}.get(system)):
        return None
    (reader := QImageReader(str(ICON))).setScaledSize(QSize(256, 256))
    if not reader.read().save(path := str(folder / f"physiolab.{suffix}")):
        raise OSError(f"{path} cannot be written.")
    return path
