"""Publishing over LSL opens ports on every address, so it needs the study's network consent."""

from PySide6.QtWidgets import QCheckBox

from physiolab.ui.operator.dialogs import message
from physiolab.ui.operator.lab import Lab

_TITLE = "Publish over LSL"
_REASON = (
    "LSL cannot publish to this computer alone: any computer on the network can then read the "
    "stream. So publishing needs the lab network, which is off."
)


def tie_to_network(box: QCheckBox, lab: Lab) -> None:
    """The box stays ticked only while the lab network is on. Ticking it asks for that."""

    def agree() -> None:
        lab.use_lab_network(True)
        box.setChecked(True)

    def follow() -> None:
        if not lab.settings.lab_network:
            box.setChecked(False)

    def ask(ticked: bool) -> None:
        if ticked and not lab.settings.lab_network:
            follow()
            if lab.running:
                message(box, _TITLE, f"{_REASON} It cannot be turned on during a session.")
            else:
                message(box, _TITLE, _REASON, "Use the lab network", agree)

    box.toggled.connect(ask)
    lab.network_changed.connect(follow)
