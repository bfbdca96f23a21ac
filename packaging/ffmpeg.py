"""The build machine's own FFmpeg, compiled again with only the decoders that clips need.

Debian's build links to every encoder, and to an SVG renderer: 130 MB that the app never calls.
"""

import getpass
import os
import subprocess
from pathlib import Path

_DECODERS = "h264,hevc,mpeg1video,mpeg2video,mpeg4,msmpeg4v3,mjpeg,vp8,vp9,aac,ac3,mp3,flac"
_OPTIONS = """--enable-shared --disable-static --disable-autodetect --disable-everything
--disable-programs --disable-doc --disable-debug --disable-network --disable-avdevice
--disable-avformat --disable-avfilter --disable-swresample --disable-postproc"""


def build(folder: Path) -> Path:
    """Returns the source's folder. The libraries are in `folder / "lib"`."""
    (folder / "lists/partial").mkdir(parents=True)
    form = "deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)"
    query = ["apt-get", "indextargets", "--format", form, "Identifier: Packages"]
    sources = subprocess.check_output(query, text=True).splitlines()
    (folder / "sources.list").write_text("\n".join(dict.fromkeys(sources)), "utf-8")
    # With lists of its own, apt needs no root and changes nothing on the machine.
    apt = ["apt-get", "-qq", "-oDir::Etc::SourceParts=-", f"-oDir::Cache={folder}"]
    apt += [f"-oDir::Etc::SourceList={folder}/sources.list", f"-oDir::State::Lists={folder}/lists"]
    apt += [f"-oAPT::Sandbox::User={getpass.getuser()}"]
    _run(folder, *apt, "update")
    _run(folder, *apt, "source", "ffmpeg")
    (source,) = (path.parent for path in folder.glob("ffmpeg-*/configure"))
    options = (f"--prefix={folder}", *_OPTIONS.split(), f"--enable-decoder={_DECODERS}")
    _run(source, "./configure", *options, "--extra-cflags=-w")
    _run(source, "make", f"-j{os.cpu_count()}", "install-libs")
    return source


def _run(folder: Path, *command: str) -> None:
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)
