"""A study with one of each sort of session, for the exports."""

import shutil
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from physiolab.signals import Signal
from physiolab.store.curation import Correction, Demographics, Exclusion, decide
from physiolab.store.events import Note
from physiolab.store.session_writer import add_note
from tests.support.sessions import EEG, GSR, Bench, noise, store

DAY = 86_400
ADDRESS = "00:55:DA:B3:12:34"
FORMULA = '=HYPERLINK("x")\tnext'


def mixed_study(study, wrist_session):
    """Returns the EEG of its real session, which runs 0.4% slow and has a gap from 20 to 23 s."""
    stream = replace(EEG, name=f"Muse ({ADDRESS})")
    eeg = noise(stream, 60)
    eeg = Signal(stream, eeg.times * 1.004, eeg.values).without([(20, 23)])
    real = store(
        study, "실험-1", [eeg, noise(GSR, 58, start=1.5)], [("rest", 2, 19), (FORMULA, 50, 59)]
    )
    decide(real.path, Exclusion(scope="stretch", reason=FORMULA, start=5, end=6))
    decide(
        real.path, Correction(participant="실험-1", demographics=Demographics(age=31, sex="female"))
    )
    add_note(real.path, Note(t=3.0, text=FORMULA))
    store(study, "1", [noise(GSR, 5)], [("rest", 0, 4)])
    for code, ending in (("P02", "interrupted"), ("P03", "withdrawn")):
        bench = Bench(study, code)
        bench.run_until("clip")
        bench.runner.pause("a question")
        bench.runner.stop(ending)
        bench.finish()
    shutil.copytree(wrist_session.path, study.sessions_folder / wrist_session.path.name)
    return eeg


def resumed_a_day_later(study, participant):
    bench = Bench(study, participant)
    bench.run_until("clip")
    bench.wait(3)
    bench.runner.stop("interrupted")
    first = bench.finish()
    header = first.header.model_copy(update={"started": datetime.now(UTC) - timedelta(seconds=DAY)})
    (first.path / "session.json").write_text(header.model_dump_json(), "utf-8")
    return Bench(study, resume=first.path).finish()
