from functools import partial

import pytest
from PySide6.QtCore import QEvent, QSettings

from physiolab.ui.operator.window import OperatorWindow
from physiolab.ui.participant.process import launch
from tests.support.windows import Driver, InProcess


@pytest.fixture
def app(qtbot, qapp, study, tmp_path):
    """Opens the operator's window. `demo` connects simulated sensors.

    With `autopilot` the participant's window has its own process, as in the product.
    """
    QSettings.setPath(QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path))
    windows = []

    def open_app(study=study, demo=False, autopilot=False):
        windows.append(
            OperatorWindow(study, demo, partial(launch, autopilot=True) if autopilot else InProcess)
        )
        windows[-1].resize(1366, 768)
        windows[-1].show()
        return Driver(qtbot, windows[-1])

    yield open_app
    for window in windows:
        window.workspace.release()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
