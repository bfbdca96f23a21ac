"""The items of the checklist that only the windows can judge: media, sound and screens."""

from dataclasses import dataclass

from PySide6.QtGui import QGuiApplication

from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError
from physiolab.protocol.schema import Protocol
from physiolab.ui.media.libvlc import has_sound
from physiolab.ui.media.player import check_media
from physiolab.workflows.session.checklist import Check, Level

OPERATOR_KEYS = "Ctrl+Shift+O"


@dataclass(frozen=True)
class Placement:
    """Where the participant's window goes: full screen on a monitor, or with None in a window."""

    monitor: int | None


def default_placement(operator_monitor: int = 0) -> Placement:
    others = [n for n in range(len(QGuiApplication.screens())) if n != operator_monitor]
    return Placement(others[0] if others else operator_monitor)


def check_stimuli(protocol: Protocol) -> list[Check]:
    """Takes a moment, since it decodes every file."""
    try:
        needs_sound = check_media(protocol)
    except (PhysiolabError, OSError) as error:
        return [Check("Media", Level.FAILED, explain(error))]
    checks = [Check("Media", Level.PASSED, f"All {len(protocol.media())} files decode.")]
    if needs_sound and not has_sound():
        checks.append(Check("Sound", Level.WARNING, "No sound device: clips will be silent."))
    return checks


def check_screen(placement: Placement, operator_monitor: int) -> Check:
    if placement.monitor is None:
        return Check("Screen", Level.WARNING, "In a window, a participant could see the signals.")
    if placement.monitor == operator_monitor:
        text = f"Covers this window and its alarms. {OPERATOR_KEYS} pauses and brings it back."
        return Check("Screen", Level.NOTE, text)
    return Check("Screen", Level.PASSED, f"Full screen on monitor {placement.monitor + 1}.")
