"""Ways of writing a file that survive a crash."""

import glob
import os
from collections.abc import Container, Iterator
from pathlib import Path
from typing import IO


def private_opener(name: str, flags: int) -> int:
    return os.open(name, flags, 0o600)


def open_private(path: Path, mode: str, buffering: int = -1) -> IO[bytes]:
    """A file that is made by this is readable by its owner only."""
    return open(path, mode, buffering, opener=private_opener)


def make_private(path: Path) -> None:
    path.chmod(0o600)


def make_folder(path: Path) -> None:
    """It and any parents that are missing, for their owner only."""
    for folder in reversed([path, *path.parents]):
        if not folder.is_dir():
            folder.mkdir(0o700, exist_ok=True)


class AppendOnlyFile:
    """Unbuffered, so that what was appended outlives a killed process."""

    def __init__(self, path: Path, *, new: bool = False) -> None:
        self._file = open_private(path, "xb" if new else "ab", buffering=0)
        self._failure: OSError | None = None

    def append(self, data: bytes) -> None:
        """After one failure every call fails: what followed a cut record could not be read."""
        if self._failure:
            raise self._failure
        rest = memoryview(data)
        try:
            # A filling disk takes part of a write without complaint; the next attempt raises.
            while rest:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._failure = error
            raise

    def sync(self) -> None:
        """Make what was appended outlive a power cut too."""
        os.fsync(self._file.fileno())

    def close(self) -> None:
        with self._file:
            self.sync()


def append_synced(path: Path, data: bytes, *, new: bool = False) -> None:
    file = AppendOnlyFile(path, new=new)
    try:
        file.append(data)
    finally:
        file.close()


def replace_whole(path: Path, data: bytes) -> None:
    """Readers see the old content or the new, never a part."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        append_synced(draft, data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def drafts_of(path: Path) -> list[Path]:
    """What `replace_whole` leaves of this file when it is killed."""
    found = path.parent.glob(f".{glob.escape(path.name)}.*")
    return [draft for draft in found if draft.suffix[1:].isdigit()]


def walk(root: Path) -> Iterator[Path]:
    """Everything below a folder, through links too. A link back to a folder above is passed."""

    def below(folder: Path, above: tuple[Path, ...]) -> Iterator[Path]:
        if (real := folder.resolve()) not in above:
            for path in sorted(folder.iterdir()):
                yield path
                if path.is_dir():
                    yield from below(path, (*above, real))

    return below(root, tuple(root.resolve().parents))


def unused_path(folder: Path, stem: str, suffix: str = "", taken: Container[Path] = ()) -> Path:
    """`stem`, or `stem.2`, `stem.3`, ... where that is taken."""
    path, number = folder / f"{stem}{suffix}", 1
    while path.exists() or path in taken:
        number += 1
        path = folder / f"{stem}.{number}{suffix}"
    return path
