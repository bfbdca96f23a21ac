"""A one-folder app: `pyinstaller packaging/physiolab.spec`."""

import sys
import sysconfig
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules, copy_metadata, get_package_paths

ROOT = Path(SPECPATH).parent
MEDIA = (".md", ".jpg", ".mp4")
# Those that play local files into memory, with sound. None that reaches a network is among them.
VLC_PLUGINS = """
filesystem cache_read cache_block prefetch skiptags
mp4 mkv avi ts ps es ogg
avcodec faad mpg123 opus vorbis araw
packetizer_h264 packetizer_hevc packetizer_mpeg4audio packetizer_mpeg4video packetizer_mpegaudio
packetizer_mpegvideo packetizer_copy
vmem swscale chain i420_rgb scale yuvp transform deinterlace
adummy alsa pulse audio_format float_mixer integer_mixer samplerate ugly_resampler scaletempo
simple_channel_mixer trivial_channel_mixer
""".split()  # noqa: SIM905


def vlc_binaries():
    """On Linux, the build machine's libVLC. Elsewhere the app uses the installed VLC."""
    if sys.platform != "linux":
        return []
    libraries = Path("/usr/lib", sysconfig.get_config_var("MULTIARCH"))
    found = [(libraries / name, "physiolab/vlc") for name in ("libvlc.so.5", "libvlccore.so.9")]
    for name in VLC_PLUGINS:
        plugins = libraries.glob(f"vlc/plugins/*/lib{name}_plugin.so")
        found += [(plugin, "physiolab/vlc/plugins") for plugin in plugins]
    return found


lsl = Path(get_package_paths("pylsl")[1], "lib")
analysis = Analysis(
    [str(ROOT / "physiolab" / "__main__.py")],
    pathex=[str(ROOT)],
    binaries=[*vlc_binaries(), *collect_dynamic_libs("xgboost"), *((path, "pylsl/lib") for path in lsl.glob("*lsl.*"))],
    datas=[
        (ROOT / "protocols", "physiolab/protocols"),
        *collect_data_files("xgboost", includes=["VERSION"]),
        *(file for name in ("numpy", "scipy", "scikit-learn", "numba", "optuna") for file in copy_metadata(name)),
        (ROOT / "firmware", "physiolab/firmware"),
        *((p, "physiolab/stimuli") for p in (ROOT / "stimuli").iterdir() if p.suffix in MEDIA),
    ],
    # These are imported by name at run time.
    hiddenimports=[
        *collect_submodules("wakepy.methods"),
        *collect_submodules("physiolab.analysis.classifiers"),
        *collect_submodules("physiolab.store.exporters"),
    ],
    excludes=["tkinter", "pytest", "hypothesis", "mypy", "distributed", "dask", "mne", "matplotlib"],
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="physiolab")
COLLECT(program, analysis.binaries, analysis.datas, name="physiolab")
