"""Looking through a study for what is left of somebody."""

import zipfile


def traces_of(code, folder):
    """The files, but for receipts, that have the code in their name or their content."""
    found = []
    for path in folder.rglob("*", recurse_symlinks=True):
        if path.parent.name == "withdrawals" and path.suffix == ".txt":
            continue
        parts = [str(path.relative_to(folder)).encode()]
        if path.is_file() and zipfile.is_zipfile(path):
            with zipfile.ZipFile(path) as archive:
                parts += map(archive.read, archive.namelist())
        elif path.is_file():
            parts.append(path.read_bytes())
        if any(code.encode() in part for part in parts):
            found.append(path)
    return found
