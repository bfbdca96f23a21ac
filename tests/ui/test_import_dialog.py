import numpy as np
import pytest
from PySide6.QtWidgets import QWidget

from physiolab.io.importing import import_files
from physiolab.signals.units import microsiemens, microvolts
from physiolab.ui.operator.sessions.import_dialog import ImportDialog
from tests.io.recordings import brain, write_edf


def test_units_can_be_given_for_a_file_in_a_known_format(qtbot, study, tmp_path):
    channels = ("Fp1", "", brain(2560)[:, 0] / 1e6), ("EXG1", "", np.linspace(200, 201, 2560))
    path, results = write_edf(tmp_path / "a.edf", *channels), []
    qtbot.addWidget(parent := QWidget())
    dialog = ImportDialog(
        parent, [path], [], lambda naming: results.extend(import_files(study, [path], naming))
    )
    dialog.units["eeg"].setCurrentText("volts")
    dialog.channels.setText("EXG1=gsr:kOhm")
    dialog.confirm.click()
    eeg, skin = results[0].session.signals
    assert microvolts(eeg).std() == pytest.approx(10, rel=0.05)
    assert microsiemens(skin)[0] == pytest.approx(5)
