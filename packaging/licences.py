"""The licence of everything that the app carries, found from the files that went into it."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

from parts import Entry, vlc_binaries

HERE = Path(__file__).parent
Part = tuple[str, str, str, list[Path]]
"""Name, version, the licences' names, and their texts."""


def collect(entries: list[Entry], ffmpeg: Path | None, folder: Path) -> Path:
    """`ffmpeg` is the source of the one that was compiled for the app."""
    sources = {Path(source).resolve() for _, source, _ in entries}
    python = Path(sysconfig.get_path("stdlib"), "LICENSE.txt")
    parts: list[Part] = [
        ("physiolab", metadata.version("physiolab"), "MIT", [HERE.parent / "LICENSE"]),
        ("Python", sys.version.split()[0], "PSF-2.0", [python, Path(sys.base_prefix, python.name)]),
        *_python_packages(sources),
        *(_debian_packages(sources) if sys.platform == "linux" else _vlc()),
    ]
    # A Python that does not come from the system's packages brings libraries of its own.
    home = Path(sys.base_prefix, "lib").resolve()
    for library in sorted(source for source in sources if source.parent == home):
        name, _, version = library.name.partition(".so")
        parts.append((name, version.strip("."), "as shipped with the build machine's Python", []))
    if ffmpeg:
        version = (ffmpeg / "debian/changelog").read_text("utf-8").split()[1].strip("()")
        texts = [ffmpeg / "LICENSE.md", ffmpeg / "COPYING.LGPLv2.1", HERE / "ffmpeg.py"]
        origin = f"{version} (Debian source package ffmpeg)"
        parts.append(("FFmpeg", origin, "LGPL-2.1-or-later", texts))
    shutil.rmtree(folder, ignore_errors=True)
    for name, _, _, texts in parts:
        (folder / name).mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(filter(Path.is_file, texts), 1):
            shutil.copyfile(text, folder / name / f"{number}-{text.name}")
    shutil.copytree(HERE / "common-licences", folder / "common-licences")
    listed = "".join(f"{name} {version}: {terms}\n" for name, version, terms, _ in sorted(parts))
    notice = (HERE / "NOTICE.txt").read_text("utf-8")
    (folder / "README.txt").write_text(f"{notice}\n{listed}", "utf-8")
    return folder


def _python_packages(sources: set[Path]) -> Iterator[Part]:
    for package in metadata.distributions():
        files = [Path(str(file.locate())).resolve() for file in package.files or ()]
        if package.name == "physiolab" or sources.isdisjoint(files):
            continue
        facts = package.metadata.json
        classes = [c.rpartition(":: ")[2] for c in facts.get("classifier", ()) if "License" in c]
        terms = facts.get("license_expression") or ", ".join(classes) or facts.get("license", "")
        named = re.compile("licen[cs]e|copying|notice", re.IGNORECASE)
        texts = [f for f in files if named.match(f.name) and f.suffix not in (".py", ".pyc")]
        # Some have no file of their own, and state their terms here alone.
        texts = texts or [f for f in files if f.name == "METADATA"]
        yield package.name, package.version, str(terms).partition("\n")[0], texts


def _debian_packages(sources: set[Path]) -> Iterator[Part]:
    """With each one's source package, which is what the GPL obliges a distributor to offer."""
    names = set()
    for listing in Path("/var/lib/dpkg/info").glob("*.list"):
        paths = listing.read_text("utf-8").splitlines()
        if not sources.isdisjoint(Path(path).resolve() for path in paths if ".so" in path):
            names.add(listing.stem)
    form = "${Package} ${Version} ${source:Package}\n"
    query = subprocess.check_output(["dpkg-query", "-W", "-f", form, *names], text=True)
    for name, version, source in map(str.split, query.splitlines()):
        text = Path("/usr/share/doc", name, "copyright")
        if not text.is_file():
            raise OSError(f"{text} is missing. Reinstall {name} with its documentation.")
        found = re.findall(r"\bL?GPL\b", text.read_text("utf-8", "replace"))
        terms = " and ".join(sorted(set(found)))
        terms = f"its text names the {terms}" if terms else "see its text"
        yield name, f"{version} (Debian source package {source})", terms, [text]


def _vlc() -> Iterator[Part]:
    home = vlc_binaries()[0][0].parent
    yield "VLC", "3", "LGPL-2.1-or-later; some plugins GPL-2.0-or-later", [*home.glob("COPYING*")]
