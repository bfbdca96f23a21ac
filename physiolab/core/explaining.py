"""Turning any error into the sentence that the user is shown."""

from physiolab.core import log
from physiolab.errors import PhysiolabError


def explain(error: BaseException) -> str:
    """The sentence to show for an error. An unexpected one is logged as well."""
    if isinstance(error, PhysiolabError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    log.record(error)
    return f"Unexpected error ({type(error).__name__}): {error}"
