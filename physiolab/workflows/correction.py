"""Correcting a session's participant code, in everything that the study can still change."""

from physiolab.errors import PhysiolabError
from physiolab.store import copies
from physiolab.store.curation import Correction, Demographics, decide
from physiolab.store.session import Session, folder_code, is_recording
from physiolab.store.session_writer import rename_session
from physiolab.store.study import Study, known_spelling, participant_code
from physiolab.workflows.training.saved_models import model_folders, rename_person


def correct(study: Study, session: Session, code: str, demographics: Demographics) -> list[str]:
    """Returns the copies that were written under the old code, which physiolab does not change."""
    with study.lock():
        others = [other for other in study.sessions() if other.path != session.path]
        old, new = session.participant, known_spelling(participant_code(code), others)
        study.refuse_withdrawn([new])
        if new != old and is_recording(session.path):
            raise PhysiolabError(f"{old} is being recorded. End that session first.")
        decide(session.path, Correction(participant=new, demographics=demographics))
        if folder_code(session.path) == new or is_recording(session.path):
            return []
        holding = [copy for copy in copies.copies(study) if session.identity in copy.sessions]
        renamed = rename_session(study, Session(session.path))
        copies.replace_sessions(study, {session.identity: [renamed.identity]})
        # While another session has the old code, it is somebody's and stays in the reports.
        if old.casefold() not in (other.participant.casefold() for other in others):
            for folder in model_folders(study):
                rename_person(folder, old, new)
    return list(dict.fromkeys(f"{copy.what}: {copy.path}" for copy in holding))
