"""Finding the folders that a session names, after its study has been moved."""

from collections.abc import Iterator
from pathlib import Path, PureWindowsPath

from physiolab.core.resources import shipped


def places_of(stored: str, session: Path) -> Iterator[Path]:
    """Where a folder may be now that the study has been moved, copied or restored."""
    folder, sessions = Path(stored), session.absolute().parent
    study = sessions.parent
    # A copy of a study uses its own files, even while the original is still there.
    for original in (folder, *folder.parents):
        if (original / sessions.name / session.name).is_dir():
            yield study / folder.relative_to(original)
    yield folder
    # This kind of path splits at either slash, and the study may come from another system.
    parts = PureWindowsPath(stored).parts
    for home in (study, study.parent, shipped("protocols")):
        yield from (home.joinpath(*parts[first:]) for first in range(1, len(parts)))
    yield study
