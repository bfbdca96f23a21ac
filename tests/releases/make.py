"""Makes the archive of a new format: `python -m tests.releases.make FOLDER FILE.zip`.

Sessions record where their protocol was, so give a FOLDER whose path says nothing about you.
"""

import json
import shutil
import sys
from pathlib import Path

from physiolab import api
from physiolab.learning.classifiers import CLASSIFIERS
from physiolab.protocol.schema import load_protocol
from physiolab.store.curation import Correction, Demographics, Exclusion, decide
from physiolab.store.events import Note
from physiolab.store.session_writer import add_note
from physiolab.store.study import Study, StudySettings
from physiolab.workflows.session.rehearsal import rehearse
from physiolab.workflows.withdrawal import withdraw
from tests.releases.contents import answers, contents
from tests.support.sessions import protocol_of_steps, quick_protocol

REST = 'id = "{}", type = "text", condition = "rest", text = "Rest", seconds = 40'
TASKS = (
    REST.format("before"),
    'id = "memory", type = "n-back", condition = "load", n = 2, trials = 16',
    'id = "rate", type = "tlx", about = "memory"',
    'id = "search", type = "task", condition = "load", task = "scattered-xs", level = "low"',
    REST.format("after"),
)


def make(folder):
    boredom, load = Study(folder / "boredom"), Study(folder / "load")
    quick_protocol(boredom.protocol_path.parent, ("max_seconds = 600", "max_seconds = 9"))
    path = protocol_of_steps(load.protocol_path.parent, *TASKS)
    path.write_text(path.read_text().replace('["load"]', '["rest", "load"]'))
    for study in (boredom, load):
        study.save_settings(StudySettings(devices=("simulated:gsr",)))
        for number in range(1, 5):
            rehearse(study, load_protocol(study.protocol_path), f"S{number}", number)
        withdraw(study, "S4")
        first = study.sessions()[0].path
        decide(first, Exclusion(scope="stretch", reason="a cough", start=0.1, end=0.3))
        decide(first, Correction(participant="실험1", demographics=Demographics(age=31)))
        add_note(first, Note(t=1.0, text="A note"))
    api.train(load, settings={"window.seconds": 10, "classifier.options.centres": 20})
    api.train(boredom)
    for name in CLASSIFIERS.own:
        settings = {"classifier.name": name, "selection.method": "none", "search.method": "none"}
        settings |= {"window.placement": "sliding", "window.seconds": 2, "signals": ["gsr"]}
        made = api.train(boredom, None, settings, folder / "scratch").model
        (folder / "classifiers").mkdir(exist_ok=True)
        made.rename(folder / "classifiers" / f"{name}.zip")
    shutil.rmtree(folder / "scratch")
    expected = {study.path.name: contents(study) for study in (boredom, load)}
    expected["classifiers"] = answers(folder)
    (folder / "expected.json").write_text(json.dumps(expected))


if __name__ == "__main__":
    make(folder := Path(sys.argv[1]))
    shutil.make_archive(sys.argv[2].removesuffix(".zip"), "zip", folder)
