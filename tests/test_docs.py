import re
import shlex
from pathlib import Path

from tests.test_cli import physiolab

ROOT = Path(__file__).parents[1]


def test_the_rehearsal_in_the_manual_runs(tmp_path, monkeypatch):
    (script,) = re.findall(
        r"```sh\n(.*?)```", (ROOT / "docs/command-line.md").read_text("utf-8"), re.S
    )
    monkeypatch.chdir(tmp_path)
    for line in script.splitlines():
        done = physiolab(*shlex.split(line)[1:])
        assert done.returncode == 0, done.stderr
    assert len(list(tmp_path.glob("exported/*.xdf"))) == 3


def test_every_link_leads_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([^)#:]+)[)#]", page.read_text("utf-8")):
            assert (page.parent / target).exists(), (page.name, target)
