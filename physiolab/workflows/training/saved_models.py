"""A saved model's folder, with its results and report: writing it, and changing who is named."""

from collections.abc import Callable
from pathlib import Path

from pydantic import ValidationError

from physiolab.learning.classifiers import make_classifier
from physiolab.learning.results import RESULTS_FILE, Results
from physiolab.reporting.report import REPORT_FILE, write_report
from physiolab.store.files import make_folder, replace_whole, unused_path, walk
from physiolab.store.study import MODEL_FILE, Study
lazy from physiolab.learning.model import Model, read_card, replace_card

MODEL_FILES = (REPORT_FILE, RESULTS_FILE, MODEL_FILE)


def save_model(model: Model, folder: Path) -> None:
    """An earlier run in the same folder is moved aside, never overwritten."""
    make_folder(folder)
    if earlier := [folder / name for name in MODEL_FILES if (folder / name).exists()]:
        make_folder(aside := unused_path(folder, "earlier"))
        for path in earlier:
            path.rename(aside / path.name)
    _write_results(folder, model.card.results)
    write_report(folder / REPORT_FILE, model.card.results)
    model.save(folder / MODEL_FILE)


def saved_results(model: Path) -> Results | None:
    """The scores beside a model file, for showing without loading the model."""
    try:
        return Results.model_validate_json(model.with_name(RESULTS_FILE).read_bytes())
    except OSError, ValidationError:
        return None


def model_folders(study: Study) -> list[Path]:
    """Anywhere in the study, those too whose writing a kill cut short."""
    beginnings = (RESULTS_FILE, MODEL_FILE, f".{RESULTS_FILE}.")
    return sorted({path.parent for path in walk(study.path) if path.name.startswith(beginnings)})


def forget_people(folder: Path, codes: set[str], tell: Callable[[bool], None]) -> None:
    """Take these people out of the folder's files. `codes` are in lower case.

    If the model was trained on them, `tell` is called first, with whether it must be emptied.
    """

    def change(results: Results) -> tuple[Results, bool]:
        changed = results.recoded(dict.fromkeys(codes))
        if changed.withdrawn == results.withdrawn:
            return changed, False
        holds_rows = make_classifier(results.chosen.name, results.chosen.options).keeps_rows
        tell(holds_rows)
        return changed, holds_rows

    _rewrite(folder, change)


def rename_person(folder: Path, old: str, new: str) -> None:
    _rewrite(folder, lambda results: (results.recoded({old.casefold(): new}), False))


def _rewrite(folder: Path, change: Callable[[Results], tuple[Results, bool]]) -> None:
    """The file that is read comes last, so that after a kill the change is made again."""
    path = folder / MODEL_FILE
    card = read_card(path) if path.exists() else None
    if not (old := card.results if card else saved_results(path)):
        return
    results, emptied = change(old)
    if results == old:
        return
    write_report(folder / REPORT_FILE, results)
    _write_results(folder, results)
    if card:
        changes = {
            "results": results,
            "trained_on": tuple(results.by_participant),
            "emptied": card.emptied or emptied,
        }
        replace_card(path, card.model_copy(update=changes))


def _write_results(folder: Path, results: Results) -> None:
    replace_whole(folder / RESULTS_FILE, results.model_dump_json(indent=2).encode())
