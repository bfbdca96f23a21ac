"""A study as one ZIP file under AES-256, which 7-Zip opens too, with a SHA-256 of each file.

ZIP does not hide the names of its members, and a study's names hold the participants' codes. So
the only member is a tar archive of the study.
"""

import hashlib
import io
import os
import shutil
import tarfile
import tempfile
import zlib
from collections.abc import Buffer, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyzipper

from physiolab.errors import PhysiolabError
from physiolab.store.copies import note_copy
from physiolab.store.files import make_folder, open_private, private_opener, walk
from physiolab.store.session import identity_of
from physiolab.store.study import Study

SHORTEST_PASSWORD = 8
_MEMBER, _SUMS = "study.tar", "SHA256SUMS"
_BLOCK = 2**20


def back_up(study: Study, path: Path, password: str) -> int:
    """Returns the number of files. The archive gets its name only once it has been read back."""
    root = study.require().path.resolve()
    if len(password) < SHORTEST_PASSWORD:
        raise PhysiolabError(f"The password needs at least {SHORTEST_PASSWORD} characters.")
    homes = (root, study.sessions_folder.resolve())
    if path.exists() or any(path.resolve().is_relative_to(home) for home in homes):
        raise PhysiolabError(f"{path} exists or is inside the study. Name a new file elsewhere.")
    make_folder(path.parent)
    draft = path.with_name(f".{path.name}.part")
    with study.lock():
        names = _file_names(root)
        _note(study, path)
        try:
            with _Forbearing(draft) as file:
                _pack(root, names, file, password)
            _unpack(draft, password, None)
            draft.replace(path)
        except OSError as error:
            where = f" ({error.filename})" if error.filename else ""
            raise PhysiolabError(f"No backup was made: {error.strerror}{where}.") from None
        finally:
            draft.unlink(missing_ok=True)
    return len(names)


def restore(path: Path, folder: Path, password: str) -> Study:
    """Into a folder that is new or empty. Nothing appears there unless every file is right."""
    if folder.exists() and any(folder.iterdir()):
        raise PhysiolabError(f"{folder} is not empty. Restore into a new folder.")
    make_folder(folder.parent)
    with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch:
        make_folder(draft := Path(scratch, "study"))
        _unpack(path, password, draft)
        _note(Study(draft), path)
        if folder.exists():
            folder.rmdir()
        draft.rename(folder)
    return Study(folder)


def _note(study: Study, path: Path) -> None:
    """A backup holds the damaged sessions too."""
    note_copy(study, "backup", path, map(identity_of, study.sessions_folder.glob("[!.]*/")))


def _file_names(root: Path) -> list[str]:
    """Links are followed, since a study's sessions may be kept on another disk."""
    names = []
    for path in walk(root):
        name = path.relative_to(root)
        if any(part.startswith(".") for part in name.parts):
            continue
        if not path.exists():
            raise PhysiolabError(
                f"{path} is a link to {path.readlink()}, which is not there. Connect that disk, "
                "or remove the link."
            )
        if path.is_file():
            names.append(name.as_posix())
    return names


class _Hashing:
    """A file that is being read, with the hash of what has been."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self.digest = file, hashlib.sha256()

    def read(self, size: int = -1, /) -> bytes:
        block = self._file.read(size)
        self.digest.update(block)
        return block


class _Forbearing(io.FileIO):
    """A new file that keeps a failure for `check`. pyzipper cannot close after one is raised."""

    def __init__(self, path: Path) -> None:
        super().__init__(path, "wb", opener=private_opener)
        self._failure: OSError | None = None

    def write(self, data: Buffer, /) -> int:
        rest = whole = memoryview(data)
        try:
            while rest and not self._failure:
                rest = rest[super().write(rest) :]
        except OSError as error:
            self._failure = error
        return len(whole)

    def check(self) -> None:
        if self._failure:
            raise self._failure


def _pack(root: Path, names: list[str], file: _Forbearing, password: str) -> None:
    options = {"compression": pyzipper.ZIP_DEFLATED, "compresslevel": 1}
    with pyzipper.AESZipFile(file, "w", encryption=pyzipper.WZ_AES, **options) as archive:
        archive.setpassword(password.encode())
        with (
            archive.open(_MEMBER, "w", force_zip64=True) as member,
            tarfile.open(fileobj=member, mode="w|", bufsize=_BLOCK) as tar,
        ):
            tar.copybufsize, sums = _BLOCK, ""  # type: ignore[attr-defined]
            for name in names:
                with (root / name).open("rb") as source:
                    facts, hashing = (root / name).stat(), _Hashing(source)
                    tar.addfile(_entry(name, facts.st_size, facts.st_mtime), hashing)
                file.check()
                sums += f"{hashing.digest.hexdigest()}  {name}\n"
            tar.addfile(_entry(_SUMS, len(sums.encode()), 0), io.BytesIO(sums.encode()))
    file.check()
    os.fsync(file.fileno())


def _entry(name: str, size: int, modified: float) -> tarfile.TarInfo:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mtime, entry.mode = size, int(modified), 0o600
    return entry


def _unpack(path: Path, password: str, folder: Path | None) -> None:
    """Without a folder, it only checks."""
    found, sums = {}, None
    with _opened(path) as archive:
        archive.setpassword(password.encode())
        if folder and sum(m.file_size for m in archive.infolist()) > shutil.disk_usage(folder).free:
            raise PhysiolabError(f"{path.name} unpacks to more than the disk has room for.")
        for name, source in _files_in(archive):
            if name == _SUMS:
                sums = source.read().decode()
            else:
                found[name] = _extract(source, name, folder)
        if sums is None:
            raise KeyError(_SUMS)
        expected = {name: digest for digest, name in (s.split("  ", 1) for s in sums.splitlines())}
    if damaged := [name for name in expected | found if found.get(name) != expected.get(name)]:
        raise PhysiolabError(f"{damaged[0]} in {path.name} is damaged. Use another backup.")


def _files_in(archive: pyzipper.AESZipFile) -> Iterator[tuple[str, IO[bytes]]]:
    if archive.namelist() != [_MEMBER]:
        # Format 1 has each file as a member.
        for name in archive.namelist():
            with archive.open(name) as source:
                yield name, source
        return
    with (
        archive.open(_MEMBER) as member,
        tarfile.open(fileobj=member, mode="r|", bufsize=_BLOCK) as tar,
    ):
        for entry in tar:
            if not entry.isfile() or not (content := tar.extractfile(entry)):
                raise ValueError(entry.name)
            yield entry.name, content
        # The cipher's own check comes with the last byte.
        member.read()


def _extract(source: IO[bytes], name: str, folder: Path | None) -> str:
    """Returns the file's hash."""
    hashing = _Hashing(source)
    if folder is None:
        while hashing.read(_BLOCK):
            pass
    elif (folder / name).resolve().is_relative_to(folder.resolve()):
        make_folder((folder / name).parent)
        with open_private(folder / name, "xb") as target:
            shutil.copyfileobj(hashing, target, _BLOCK)
    else:
        raise ValueError(name)
    return hashing.digest.hexdigest()


@contextmanager
def _opened(path: Path) -> Iterator[pyzipper.AESZipFile]:
    try:
        with pyzipper.AESZipFile(path) as archive:
            yield archive
    except RuntimeError:
        raise PhysiolabError(f"That is not the password of {path.name}.") from None
    except pyzipper.BadZipFile, tarfile.TarError, zlib.error, EOFError, KeyError, ValueError:
        raise PhysiolabError(f"{path.name} is damaged, or is no physiolab backup.") from None
