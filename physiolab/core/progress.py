"""How long work says how far it has come."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done, and the share of it that is finished."""


def no_progress(stage: str, share: float) -> None:
    """For callers that have nowhere to show it."""
