"""Faults that the user can mend. Their messages are shown as they are, without a traceback."""

from physiolab import log


class PhysiolabError(Exception):
    """Says what failed, what was found and what to do."""


class DeviceError(PhysiolabError):
    """A sensor cannot be found, opened or read."""


def explain(error: BaseException) -> str:
    """The sentence to show for an error. An unexpected one is logged as well."""
    if isinstance(error, PhysiolabError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    log.record(error)
    return f"Unexpected error ({type(error).__name__}): {error}"
