"""Where the shipped protocols, stimuli and firmware are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
ICON = _PACKAGE / "icon.svg"
BUNDLED = (_PACKAGE / "licences").is_dir()
"""Whether this is the installed app, which carries its libraries and their terms."""


def shipped(folder: str) -> Path:
    """A wheel or bundle carries the folder inside the package; a checkout keeps it beside it."""
    inside = _PACKAGE / folder
    return inside if inside.is_dir() else _PACKAGE.parent / folder
