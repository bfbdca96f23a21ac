"""A study as one ZIP file under AES-256, which 7-Zip opens too, with a SHA-256 of each file."""

import hashlib
import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyzipper

from physiolab.errors import PhysiolabError
from physiolab.store.copies import note_copy
from physiolab.store.files import make_folder, open_private
from physiolab.store.study import Study

SHORTEST_PASSWORD = 8
_SUMS = "SHA256SUMS"
_BLOCK = 2**20


def back_up(study: Study, path: Path, password: str) -> int:
    """Returns the number of files. The archive gets its name only once it has been read back."""
    root = study.require().path.resolve()
    if len(password) < SHORTEST_PASSWORD:
        raise PhysiolabError(f"The password needs at least {SHORTEST_PASSWORD} characters.")
    if path.exists() or path.resolve().is_relative_to(root):
        raise PhysiolabError(f"{path} exists or is inside the study. Name a new file elsewhere.")
    names = (file.relative_to(root) for file in sorted(root.rglob("*")) if file.is_file())
    files = [name for name in names if not any(part.startswith(".") for part in name.parts)]
    make_folder(path.parent)
    draft, sums = path.with_name(f".{path.name}.part"), []
    try:
        options = {"compression": pyzipper.ZIP_DEFLATED, "compresslevel": 1}
        with (
            open_private(draft, "wb") as file,
            pyzipper.AESZipFile(file, "w", encryption=pyzipper.WZ_AES, **options) as archive,
        ):
            archive.setpassword(password.encode())
            for name in files:
                with (
                    (root / name).open("rb") as source,
                    archive.open(name.as_posix(), "w", force_zip64=True) as target,
                ):
                    sums.append(f"{_copy(source, target)}  {name.as_posix()}\n")
            archive.writestr(_SUMS, "".join(sums))
        _unpack(draft, password, None)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
    note_copy(study, "backup", path)
    return len(files)


def restore(path: Path, folder: Path, password: str) -> Study:
    """Into a folder that is new or empty. Nothing appears there unless every file is right."""
    if folder.exists() and any(folder.iterdir()):
        raise PhysiolabError(f"{folder} is not empty. Restore into a new folder.")
    make_folder(folder.parent)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        make_folder(draft := Path(scratch, "study"))
        _unpack(path, password, draft)
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    note_copy(Study(folder), "backup", path)
    return Study(folder)


def _unpack(path: Path, password: str, folder: Path | None) -> None:
    with _opened(path) as archive:
        archive.setpassword(password.encode())
        if folder and sum(m.file_size for m in archive.infolist()) > shutil.disk_usage(folder).free:
            raise PhysiolabError(f"{path.name} unpacks to more than the disk has room for.")
        for line in archive.read(_SUMS).decode().splitlines():
            expected, name = line.split("  ", 1)
            if folder and not (folder / name).resolve().is_relative_to(folder.resolve()):
                raise ValueError(name)
            with archive.open(name) as source:
                if folder:
                    make_folder((folder / name).parent)
                    with open_private(folder / name, "xb") as target:
                        found = _copy(source, target)
                else:
                    found = _copy(source, None)
            if found != expected:
                raise PhysiolabError(f"{name} in {path.name} is damaged. Use another backup.")


@contextmanager
def _opened(path: Path) -> Iterator[pyzipper.AESZipFile]:
    try:
        with pyzipper.AESZipFile(path) as archive:
            yield archive
    except RuntimeError:
        raise PhysiolabError(f"That is not the password of {path.name}.") from None
    except pyzipper.BadZipFile, zlib.error, EOFError, KeyError, ValueError:
        raise PhysiolabError(f"{path.name} is damaged, or is no physiolab backup.") from None


def _copy(source: IO[bytes], target: IO[bytes] | None) -> str:
    digest = hashlib.sha256()
    while block := source.read(_BLOCK):
        digest.update(block)
        if target:
            target.write(block)
    return digest.hexdigest()
