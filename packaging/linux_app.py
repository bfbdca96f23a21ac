"""The Linux app's folder, which a copy of the Python interpreter runs.

PyInstaller's own launcher needs Python's shared library, and some builds of Python, conda-forge's
among them, have none. So here PyInstaller only finds the files.
"""

import shutil
import sys
from collections.abc import Iterable
from pathlib import Path

from parts import Entry

INTERPRETER = str(Path(sys.executable).resolve())
_LAUNCHER = """\
#!/bin/sh
inside=$(dirname "$(readlink -f "$0")")/_internal
export LD_LIBRARY_PATH_ORIG="${LD_LIBRARY_PATH:-}"
export LD_LIBRARY_PATH="$inside${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
export QT_PLUGIN_PATH="$inside/PySide6/Qt/plugins"
exec "$inside/python" -B -m physiolab "$@"
"""


def assemble(entries: Iterable[Entry], folder: Path) -> None:
    inside = folder / "_internal"
    for name, source, kind in entries:
        path = inside / ("python" if source == INTERPRETER else name)
        path.parent.mkdir(parents=True, exist_ok=True)
        if kind == "SYMLINK":
            path.symlink_to(source)
        else:
            shutil.copyfile(source, path)
    # This file makes Python look nowhere else, whatever the environment says.
    extensions = f"python{sys.version_info.major}.{sys.version_info.minor}/lib-dynload"
    (inside / "python._pth").write_text(f"base_library.zip\n{extensions}\n.\n", "utf-8")
    (folder / "physiolab").write_text(_LAUNCHER, "utf-8")
    for program in (folder / "physiolab", inside / "python"):
        program.chmod(0o755)
