"""Builds this system's installers: `python packaging/build.py [FOLDER]`, by default into dist."""

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import parts

from physiolab import __version__
from physiolab.core.resources import ICON

HERE = Path(__file__).resolve().parent
_CONTROL = """\
Package: physiolab
Version: {version}
Architecture: {architecture}
Maintainer: physiolab contributors
Installed-Size: {kilobytes}
Depends: libc6 (>= {glibc}), libstdc++6, libgl1, libegl1, libfontconfig1, libx11-xcb1, \
libasound2t64 | libasound2
Recommends: fonts-noto-cjk, xdg-utils
Section: science
Priority: optional
Description: psychophysiology experiments, from protocol to trained model
 Takes a participant through a protocol while EEG, GSR and heart signals are
 recorded, and trains models that are scored on people they have not seen.
"""


def run(*command: object) -> None:
    subprocess.run([*map(str, command)], check=True)


def shrink(app: Path) -> None:
    """Strips each library, and keeps one copy of those that several packages carry."""
    libraries = [path for path in sorted(app.rglob("*.so*")) if not path.is_symlink()]
    # It would break those that wheels carry in their .libs folders.
    stripped = [path for path in libraries if path.parent.suffix != ".libs"]
    run("strip", "--strip-unneeded", app / "_internal/python", *stripped)
    first: dict[bytes, Path] = {}
    for path in libraries:
        if (same := first.setdefault(hashlib.sha256(path.read_bytes()).digest(), path)) != path:
            path.unlink()
            path.symlink_to(os.path.relpath(same, path.parent))


def linux(built: Path, out: Path) -> None:
    app, root = built / "physiolab", built / "root"
    shrink(app)
    archive = out / f"physiolab-{__version__}-linux-{platform.machine()}.tar.zst"
    owner = ("--owner=0", "--group=0", "--mode=a+rX,go-w")
    run("tar", *owner, "-I", "zstd -T0 -6", "-cf", archive, "-C", built, app.name)
    for source, place in (
        (HERE / "physiolab.desktop", "applications/physiolab.desktop"),
        (ICON, "icons/hicolor/scalable/apps/physiolab.svg"),
        (app / "_internal/physiolab/licences/README.txt", "doc/physiolab/copyright"),
    ):
        (root / "usr/share" / place).parent.mkdir(parents=True)
        shutil.copyfile(source, root / "usr/share" / place)
    for folder in ("opt", "usr/bin", "DEBIAN"):
        (root / folder).mkdir()
    app.rename(root / "opt/physiolab")
    (root / "usr/bin/physiolab").symlink_to("/opt/physiolab/physiolab")
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    control = _CONTROL.format(
        version=__version__,
        architecture=architecture,
        kilobytes=sum(path.lstat().st_size for path in root.rglob("*")) // 1024,
        glibc=platform.libc_ver()[1],
    )
    (root / "DEBIAN/control").write_text(control, "utf-8")
    run("chmod", "-R", "a+rX,go-w", root)
    package = out / f"physiolab_{__version__}_{architecture}.deb"
    run("dpkg-deb", "--root-owner-group", "-Zzstd", "-z6", "--build", root, package)


def windows(built: Path, out: Path) -> None:
    names = {
        "VERSION": __version__,
        "APP": built / "physiolab",
        "ICON": parts.icon(built, "win32"),
        "OUT": out / f"physiolab-{__version__}-setup.exe",
    }
    makensis = shutil.which("makensis") or r"C:\Program Files (x86)\NSIS\makensis.exe"
    defined = (f"-D{name}={value}" for name, value in names.items())
    run(makensis, "-V2", "-WX", *defined, HERE / "physiolab.nsi")


def macos(built: Path, out: Path) -> None:
    (disk := built / "disk").mkdir()
    (built / "physiolab.app").rename(disk / "physiolab.app")
    (disk / "Applications").symlink_to("/Applications")
    image = out / f"physiolab-{__version__}-{platform.machine()}.dmg"
    run("hdiutil", "create", "-ov", "-volname", "physiolab", "-srcfolder", disk, image)


if __name__ == "__main__":
    out = Path(sys.argv[1] if sys.argv[1:] else HERE.parent / "dist").resolve()
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out) as scratch:
        built = Path(scratch, "built")
        folders = ("--distpath", built, "--workpath", Path(scratch, "work"))
        spec = HERE / "physiolab.spec"
        run(sys.executable, "-m", "PyInstaller", "--log-level", "WARN", *folders, spec)
        {"win32": windows, "darwin": macos}.get(sys.platform, linux)(built, out)
    print(*sorted(out.glob("physiolab*")), sep="\n")
