"""Erasing a participant who withdraws: their sessions, and what the study derived from them."""

import shutil
from datetime import UTC, datetime
from pathlib import Path

from physiolab.analysis.model import forget_people
from physiolab.analysis.report import REPORT_FILE, write_report
from physiolab.analysis.results import RESULTS_FILE
from physiolab.errors import PhysiolabError, explain
from physiolab.store.copies import Copy, copies, forget_sessions
from physiolab.store.files import make_folder, replace_whole, unused_path
from physiolab.store.study import MODEL_FILE, Study


def withdraw(study: Study, participant: str) -> Path:
    """Returns the receipt. The sessions go last, so that a run that fails can be made again."""
    sessions = study.sessions_of(participant)
    if any(session.status == "recording" for session in sessions):
        raise PhysiolabError(f"{participant} is being recorded. End that session first.")
    code, identities = sessions[0].participant, {session.identity for session in sessions}
    codes = {name.casefold() for session in sessions for name in session.codes}
    holding = [copy for copy in copies(study) if identities & set(copy.sessions)]
    lines = [f"Withdrawal of {code}, {datetime.now(UTC):%Y-%m-%d %H:%M} UTC", "", "Erased:"]
    lines += [f"  {session.path.name}" for session in sessions]
    inside = [copy for copy in holding if not copy.path.is_absolute()]
    for copy in inside:
        _erase(study, copy)
        lines.append(f"  {copy.what}: {copy.path}")
    shutil.rmtree(study.unfinished_folder, ignore_errors=True)
    models = [
        line for file in sorted(study.path.rglob(MODEL_FILE)) for line in _mark(study, file, codes)
    ]
    lines += ["", "Models that were trained on them:", *(models or ["  None."])]
    outside = [_describe(copy) for copy in holding if copy not in inside]
    lines += ["", "Copies that hold them, which you must delete or replace yourself:"]
    lines += [*(dict.fromkeys(outside) or ["  None that physiolab wrote."])]
    if sources := [session.header.source.file for session in sessions if session.header.source]:
        lines += ["", "The files that they were imported from:", *(f"  {name}" for name in sources)]
    if unreadable := study.listing().unreadable:
        lines += [
            "",
            "Damaged sessions, which may be theirs:",
            *(f"  {text}" for text in unreadable),
        ]
    make_folder(study.receipts_folder)
    receipt = unused_path(study.receipts_folder, f"withdrawal-{code}", ".txt")
    replace_whole(receipt, "".join(f"{line}\n" for line in lines).encode())
    try:
        for session in sessions:
            shutil.rmtree(session.path)
    except OSError:
        receipt.unlink()
        raise
    forget_sessions(study, identities)
    return receipt


def _erase(study: Study, copy: Copy) -> None:
    """Only what physiolab wrote there. The list is a file, and may have been edited."""
    home, sessions = study.path.resolve(), study.sessions_folder.resolve()
    for part in [copy.path / name for name in copy.parts] or [copy.path]:
        path = (home / part).resolve()
        if path == home or not path.is_relative_to(home) or path.is_relative_to(sessions):
            continue
        if path.is_dir() and copy.parts:
            shutil.rmtree(path)
        elif path.is_file():
            path.unlink()


def _describe(copy: Copy) -> str:
    gone = "" if copy.path.exists() else " (no longer there; it may have been moved)"
    return f"  {copy.what} of {copy.written:%Y-%m-%d}: {copy.path}{gone}"


def _mark(study: Study, file: Path, codes: set[str]) -> list[str]:
    name = file.parent.relative_to(study.path).as_posix()
    try:
        card = forget_people(file, codes)
    except PhysiolabError as error:
        return [f"  {name}: not checked. {explain(error)}"]
    if card is None:
        return []
    replace_whole(file.with_name(RESULTS_FILE), card.results.model_dump_json(indent=2).encode())
    write_report(file.with_name(REPORT_FILE), card.results)
    if not card.results.withdrawn:
        return []
    emptied = " It held their windows' features, so it was emptied." * card.emptied
    return [f"  {name}: marked, and their scores removed.{emptied} Train it again without them."]
