"""A study of simulated participants with a trained model, to try the app on."""

from pathlib import Path

from platformdirs import user_data_path

from physiolab.errors import PhysiolabError
from physiolab.learning.recipe import load_recipe
from physiolab.protocol.schema import load_protocol
from physiolab.store.study import Study
from physiolab.workflows.session.rehearsal import rehearse
from physiolab.workflows.training.job import Request, train

PARTICIPANTS = 12


def demo_study(folder: Path | None = None) -> Study:
    """Adds only what is missing, so sessions run in the demo are there the next time."""
    study = Study(folder or user_data_path("physiolab", appauthor=False) / "demo")
    if folder and any(session.header.provenance == "real" for session in study.sessions()):
        raise PhysiolabError(f"{folder} holds real sessions. Give the demo a folder of its own.")
    protocol = load_protocol("boredom")
    for number in range(len(study.sessions()) + 1, PARTICIPANTS + 1):
        rehearse(study, protocol, f"SIM{number:02}", seed=number)
    if not study.models():
        # Without a search, which would keep a first start waiting for the compiler.
        plain = load_recipe(protocol.recipe, ["selection.method=none", "search.method=none"])
        train(Request(study, plain))
    return study
