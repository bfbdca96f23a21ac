"""Keeps an edit that is not yet a sound protocol in a file of its own, beside the protocol."""

import hashlib
from pathlib import Path

from physiolab.core import documents
from physiolab.errors import PhysiolabError
from physiolab.store.files import replace_whole, unused_path


class UnfinishedEdit:
    def __init__(self, protocol: Path) -> None:
        self.path = protocol.with_name(f"{protocol.name}.draft")

    def keep(self, text: str, saved: str) -> None:
        """`saved` is the protocol's text, which the edit started from."""
        replace_whole(self.path, (_first_line(saved) + text).encode())

    def read(self, saved: str) -> str | None:
        """None if the protocol has changed since, so that the edit would undo that change."""
        try:
            text = documents.read_text(self.path)
            documents.parse(text, self.path)
        except PhysiolabError:
            return None
        first = _first_line(saved)
        return text.removeprefix(first) if text.startswith(first) else None

    def set_aside(self) -> Path:
        return self.path.rename(unused_path(self.path.parent, "unfinished-edit", ".txt"))

    def discard(self) -> None:
        self.path.unlink(missing_ok=True)


def _first_line(saved: str) -> str:
    return f"# An unfinished edit of the protocol {hashlib.sha256(saved.encode()).hexdigest()}\n"
