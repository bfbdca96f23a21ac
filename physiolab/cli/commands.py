"""One function a command, returning its exit status. Lazy imports keep `--help` instant."""

import importlib
import json
import os
import sys
from argparse import Namespace
from collections.abc import Callable, Iterable, Sequence
from getpass import getpass
from pathlib import Path

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
lazy from physiolab.cli.display import describe, terminal_progress
lazy from physiolab.io.importing import Naming, import_files
lazy from physiolab.io.layout import Layout
lazy from physiolab.io.writers import export_study
lazy from physiolab.learning.data.feature_table import write_features
lazy from physiolab.learning.data.from_study import build_dataset
lazy from physiolab.learning.data.study_defaults import recipe_for
lazy from physiolab.learning.model import load_model
lazy from physiolab.learning.recipe import load_recipe
lazy from physiolab.selftest import selftest
lazy from physiolab.store import backup
lazy from physiolab.store.backup import back_up
lazy from physiolab.store.files import make_folder
lazy from physiolab.store.session import Session, status_words
lazy from physiolab.store.study import Study
lazy from physiolab.store.summary import describe_scores, summarise
lazy from physiolab.ui.application import require_display
lazy from physiolab.ui.operator.window import run_app
lazy from physiolab.ui.terminal_run import RunRequest, run_session
lazy from physiolab.workflows import withdrawal
lazy from physiolab.workflows.demo import demo_study
lazy from physiolab.workflows.live.tables import write_predictions
lazy from physiolab.workflows.session.verdicts import session_verdicts
lazy from physiolab.workflows.training import job as training

_LISTED = 12


def _aside(lines: Iterable[object]) -> None:
    """For people, and never in the way of `--json`."""
    for line in lines:
        print(line, file=sys.stderr, flush=True)


def _tell_left_out(items: Sequence[object]) -> None:
    _aside(f"Left out: {item}" for item in items[:_LISTED])
    if len(items) > _LISTED:
        _aside([f"Left out: {len(items) - _LISTED} more, which --json lists."])


def _output_file(path: Path) -> Path:
    if path.is_dir() or (path.parent / "session.json").exists():
        raise PhysiolabError(f"{path} is a folder or inside a session. Name another file after -o.")

    make_folder(path.parent)
    return path


def _load_windows() -> None:
    try:
        importlib.import_module("physiolab.ui.application")
    except ImportError as error:
        raise PhysiolabError(
            f"Qt cannot be loaded ({error}). Install the system libraries that the README lists."
        ) from None


def open_app(options: Namespace) -> int:
    _load_windows()

    require_display()
    study = Study(options.study) if options.study else None
    if options.command == "demo":
        study = demo_study(options.study)

    return run_app(study, demo=options.command == "demo")


def run(options: Namespace) -> int:
    _load_windows()

    flags = {
        name: getattr(options, name)
        for name in ("simulate", "autopilot", "speed", "override", "resume", "pilot")
    }
    request = RunRequest(
        options.protocol, Study(options.study), options.participant, tuple(options.device), **flags
    )
    result = run_session(request, lambda line: _aside([line]))
    if result.session is None:
        print(f"The session did not begin ({result.outcome}). Nothing was stored.")
    else:
        session = Session(result.session)
        print(f"{session.path}: {status_words(session.status)}, {session.header.provenance}")
        for verdict in session_verdicts(session):
            segment = verdict.segment
            print(
                f"  {segment.condition:<14}{segment.viewed:6.1f} s  "
                f"{verdict.label or '-':<8}{verdict.text}"
            )
    if result.fault:
        raise PhysiolabError(result.fault)
    return 0


def import_recordings(options: Namespace) -> int:

    layout = Layout(options.column, options.rate, options.calibration, options.unit)
    names = (options.participant, options.condition, options.pattern, options.segments)
    naming = Naming(*names, options.marker, layout)
    imported = total = 0
    for result in import_files(Study(options.study), options.paths, naming):
        total += 1
        if session := result.session:
            imported += 1
            source = session.header.source
            unnamed = (
                ""
                if source and source.names_participant
                else " (without --participant or --pattern, it is left out of training)"
            )
            print(f"Imported {result.path.name} as {session.participant}{unnamed}")
            _aside(f"Note: {note}" for note in result.notes)
        else:
            _aside([f"Not imported: {result.problem}"])
    if not total:
        raise PhysiolabError("There is no recording in that folder.")
    print(f"Imported {imported} of {total} files.")
    return 0 if imported else 1


def sessions(options: Namespace) -> int:

    listing, summaries = Study(options.study).require().listing(), []
    problems = listing.problems
    for session in listing.sessions:
        try:
            summaries.append(summarise(Session(session.path)))
        except (PhysiolabError, OSError) as error:
            problems.append(explain(error))
    _aside(problems)
    if options.json:
        print(json.dumps([summary.model_dump() for summary in summaries], indent=2))
        return 0
    for s in summaries:
        pilot = ", pilot" if s.pilot else ""
        print(f"{s.participant}: {status_words(s.status)}, {s.provenance}{pilot}, in {s.path}")
        for stream in s.streams:
            print(
                f"  {stream.kind:<14}{stream.samples} samples, "
                f"{stream.rate:g} Hz, {stream.gaps} gaps"
            )
        for segment in s.segments:
            print(
                f"  {segment.condition:<14}{segment.seconds:.1f} s  {segment.label or ''}".rstrip()
                + f"  {describe_scores(segment.scores)}".rstrip()
            )
    if not summaries:
        print("The study has no sessions.")
    return 0


def features(options: Namespace) -> int:

    study, recipe = Study(options.study), load_recipe(options.recipe, options.set)
    dataset = build_dataset(study, recipe)
    write_features(study, recipe, dataset, _output_file(options.output))
    _tell_left_out(dataset.left_out)
    rows, columns = dataset.values.shape
    if options.json:
        facts = {
            "rows": rows,
            "features": columns,
            "seconds": dataset.seconds,
            "provenance": dataset.provenance,
        }
        print(json.dumps({**facts, "left_out": [item.model_dump() for item in dataset.left_out]}))
    else:
        print(f"{options.output}: {rows} rows of {columns} features, {dataset.provenance} data")
    return 0


def train(options: Namespace) -> int:

    if options.jobs == 0:
        raise PhysiolabError("--jobs must be 1 or more, or -1 for one a core.")
    source = Study(options.study) if options.study else options.table
    if options.study:
        recipe = recipe_for(source.sessions(), options.recipe, options.set)
    else:
        recipe = load_recipe(options.recipe, options.set)
    request = training.Request(source, recipe, options.out, options.jobs, options.cluster)
    with terminal_progress() as progress:
        trained = training.train(request, progress)
    r = trained.results
    _tell_left_out(r.left_out)
    if options.json:
        unset = ["published_accuracy"] if r.published_accuracy is None else []
        extra = {
            "model": trained.model and str(trained.model),
            "verdict": r.verdict,
            "simulated": r.provenance == "simulated",
        }
        print(json.dumps(r.model_dump(mode="json", exclude={"roc", *unset}) | extra, indent=2))
        return 0
    print(*describe(r), sep="\n")
    if trained.model:
        print(f"Model: {trained.model}")
    return 0


def predict(options: Namespace) -> int:

    model, study = load_model(options.model), Study(options.study)
    results, path = model.card.results, _output_file(options.output)
    count, named = write_predictions(model, study, options.participant, path)
    _aside(filter(None, [results.verdict if results.confounded else "", results.caveat]))
    print(f"Wrote {count} estimates to {path}, of which {named} name a state.")
    return 0


def export(options: Namespace) -> int:

    done = export_study(Study(options.study), options.format, options.output)
    _aside(f"Not exported: {reason}" for reason in (*done.problems, *done.withheld))
    print(f"Wrote {done.sessions} sessions to {done.folder}.")
    return 1 if done.problems else 0


def _password(twice: bool) -> str:
    if (given := os.environ.get("PHYSIOLAB_PASSWORD")) is not None:
        return given
    if not sys.stdin.isatty():
        raise PhysiolabError(
            "There is no terminal to ask for the password. Set PHYSIOLAB_PASSWORD."
        )
    password = getpass("Password: ")
    if twice and getpass("Again: ") != password:
        raise PhysiolabError("The two passwords differ.")
    return password


def save_backup(options: Namespace) -> int:

    count = back_up(Study(options.study).require(), options.output, _password(twice=True))
    print(f"Saved and verified {count} files in {options.output}.")
    return 0


def restore(options: Namespace) -> int:

    study = backup.restore(options.archive, options.study, _password(twice=False))
    print(f"Restored and verified {len(study.sessions())} sessions in {study.path}.")
    return 0


def withdraw(options: Namespace) -> int:

    study, code = Study(options.study), options.participant
    count = withdrawal.sessions_to_erase(study, code)
    question = f"This erases {count} sessions for good. Type {code} to go on: "
    if not options.yes and not (sys.stdin.isatty() and input(question).strip() == code):
        raise PhysiolabError("Nothing was erased. To do it without being asked, add --yes.")
    receipt = withdrawal.withdraw(study, code)
    print(f"{receipt.read_text(encoding='utf-8')}\nThis receipt is {receipt}.")
    return 0


def run_selftest(options: Namespace) -> int:
    _load_windows()

    return 0 if selftest(lambda line: print(line, flush=True)) else 1


COMMANDS: dict[str, Callable[[Namespace], int]] = {
    "open": open_app,
    "demo": open_app,
    "run": run,
    "import": import_recordings,
    "sessions": sessions,
    "features": features,
    "train": train,
    "predict": predict,
    "export": export,
    "backup": save_backup,
    "restore": restore,
    "withdraw": withdraw,
    "selftest": run_selftest,
}
