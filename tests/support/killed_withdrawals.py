"""Kills a withdrawal at random file operations, each on a new copy of a study."""

import os
import random
import shutil
import signal
import sys
from pathlib import Path

from physiolab.learning import model  # noqa: F401
from physiolab.store.study import Study
from physiolab.workflows.withdrawal import withdraw
from tests.support.traces import traces_of

CHANGES = ("os.remove", "os.rename", "os.rmdir", "os.mkdir")


def killed(study, code, moment):
    """Whether it was killed, and did not finish first."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, -signal.SIGKILL)
        return status != 0
    seen = 0

    def count(event, arguments):
        nonlocal seen
        seen += event in CHANGES or (event == "open" and arguments[2] & os.O_CREAT > 0)
        if seen == moment and event != "os.kill":
            os.kill(os.getpid(), signal.SIGKILL)

    sys.addaudithook(count)
    withdraw(study, code)
    os._exit(0)


def main(original, code, outside):
    study, kills = Study(original.with_name("killed")), 0
    others = len(Study(original).sessions()) - len(Study(original).sessions(code))
    for moment in random.Random(0).sample(range(1, 90), 89):
        shutil.rmtree(study.path, ignore_errors=True)
        shutil.copytree(original, study.path, copy_function=shutil.copyfile)
        kills += killed(study, code, moment)
        for signals in study.sessions_folder.glob("*/signals.xdf"):
            assert signals.with_name("session.json").exists(), moment
        assert all(len(session.signals) == 2 for session in study.sessions()), moment
        receipt = withdraw(study, code).read_text()
        assert not traces_of(code, study.path), (moment, traces_of(code, study.path))
        assert outside in receipt and "marked" in receipt and "NOT" not in receipt, moment
        assert (len(study.sessions()), study.listing().problems) == (others, []), moment
    print(kills)


if __name__ == "__main__":
    main(Path(sys.argv[1]), *sys.argv[2:])
