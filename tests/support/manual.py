"""What the manual tells its readers to type."""

import re
from pathlib import Path

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language="sh"):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.S)


def commands(page, start=""):
    lines = "".join(blocks(page)).replace("\\\n", "").splitlines()
    return [line.partition(" #")[0].strip() for line in lines if line and line.startswith(start)]
