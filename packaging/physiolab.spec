"""The one-folder app, for all three systems. `build.py` runs this."""

import os
import sys
from pathlib import Path

from PyInstaller.depend import bindepend
from PyInstaller.utils.hooks import (
    collect_data_files,
    collect_dynamic_libs,
    collect_submodules,
    copy_metadata,
    get_package_paths,
)

sys.path.insert(0, SPECPATH)
import ffmpeg
import licences
import linux_app
import parts

from physiolab import __version__
from physiolab.reporting.methods import versions

ROOT, WORK = Path(SPECPATH).parent, Path(workpath)
PACKAGE = ROOT / "physiolab"
# numba finds its cache by a function's source file, so these stay files.
COMPILED = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in PACKAGE.rglob("*.py")
    if "from physiolab.core.compiling import" in path.read_text("utf-8")
]
REPORTED = [name for name in versions() if name not in ("physiolab", "Python")]
LINUX, decoders = sys.platform == "linux", None
if LINUX:
    # The interpreter takes the place of its shared library.
    bindepend.get_python_library_path = lambda: linux_app.INTERPRETER
    decoders = ffmpeg.build(WORK / "ffmpeg")
    # So that VLC's plugins are found to need these, and not the system's.
    os.environ["LD_LIBRARY_PATH"] = str(WORK / "ffmpeg/lib")
lsl = Path(get_package_paths("pylsl")[1], "lib")
analysis = Analysis(
    [str(PACKAGE / "__main__.py")],
    pathex=[str(ROOT)],
    binaries=[
        *parts.vlc_binaries(),
        *collect_dynamic_libs("xgboost"),
        *((path, "pylsl/lib") for path in lsl.glob("*lsl.*")),
    ],
    datas=[
        (ROOT / "protocols", "physiolab/protocols"),
        (ROOT / "firmware", "physiolab/firmware"),
        (ROOT / "docs", "physiolab/docs"),
        (PACKAGE / "icon.svg", "physiolab"),
        (PACKAGE / "reporting/report.html.jinja", "physiolab/reporting"),
        *(
            (path, "physiolab/stimuli")
            for path in (ROOT / "stimuli").iterdir()
            if path.suffix in (".md", ".jpg", ".mp4")
        ),
        *collect_data_files("xgboost", includes=["VERSION"]),
        # Its entry points name the replications' features.
        *copy_metadata("physiolab"),
        # Reports state these libraries' versions.
        *(file for name in REPORTED for file in copy_metadata(name)),
    ],
    # These are imported by name at run time.
    hiddenimports=[
        *collect_submodules("wakepy.methods"),
        *collect_submodules("physiolab"),
        *parts.scikit_learn_modules(),
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "svg", "pdf"]}},
    excludes=parts.UNUSED_MODULES,
    noarchive=LINUX,
    module_collection_mode=dict.fromkeys(COMPILED, "py"),
)
binaries, datas = parts.trimmed(analysis.binaries, analysis.datas)
notices = licences.collect([*analysis.graph.make_pure_toc(), *binaries], decoders, WORK / "licences")
datas += Tree(str(notices), "physiolab/licences")

if LINUX:
    linux_app.assemble([*binaries, *datas], Path(DISTPATH, "physiolab"))
else:
    archive, icon = PYZ(analysis.pure), parts.icon(WORK)
    # On Windows a program has either a console or none, so the menu entry gets one of its own.
    consoles = {"physiolab": sys.platform != "darwin"}
    consoles |= {"physiolab-app": False} if sys.platform == "win32" else {}
    programs = [
        EXE(archive, analysis.scripts, exclude_binaries=True, name=name, console=console, icon=icon)
        for name, console in consoles.items()
    ]
    folder = COLLECT(*programs, binaries, datas, name="physiolab")
    if sys.platform == "darwin":
        BUNDLE(
            folder,
            name="physiolab.app",
            icon=icon,
            version=__version__,
            bundle_identifier="physiolab",
            # macOS ends an app that uses these without having said why.
            info_plist={
                "NSBluetoothAlwaysUsageDescription": "To record from a heart-rate strap.",
                "NSLocalNetworkUsageDescription": "To find sensors, if you turn on the lab network.",
            },
        )
