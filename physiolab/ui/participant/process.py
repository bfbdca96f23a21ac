"""The participant's window in a process of its own, where no plot can make its timers late."""

import gc
import sys
import traceback
from multiprocessing.connection import Connection

from physiolab.acquisition.recorder_process import RemoteRecorder
from physiolab.acquisition.sensors import Sensors
from physiolab.core.clock import Clock
from physiolab.core.explaining import explain
from physiolab.core.processes import Child, Link
from physiolab.protocol.journal import Setup
from physiolab.protocol.runner import Runner
from physiolab.ui.application import application
from physiolab.ui.participant.window import ParticipantWindow
from physiolab.ui.readiness import Placement
from physiolab.workflows.session.participant_side import ParticipantSide


def launch(setup: Setup, sensors: Sensors, placement: Placement, autopilot: bool = False) -> Child:
    arguments = (sensors.runner_end, setup, sensors.clock, placement, autopilot)
    return Child("physiolab participant", _main, *arguments)


def open_window(
    operator: Link,
    recorder: Connection,
    setup: Setup,
    clock: Clock,
    placement: Placement,
    autopilot: bool = False,
) -> ParticipantWindow:
    runner = Runner(setup, clock, RemoteRecorder(recorder))
    return ParticipantWindow(ParticipantSide(runner, operator, autopilot), placement)


def _main(
    operator: Link,
    recorder: Connection,
    setup: Setup,
    clock: Clock,
    placement: Placement,
    autopilot: bool,
) -> None:
    app = application()
    app.setQuitOnLastWindowClosed(False)
    window = open_window(operator, recorder, setup, clock, placement, autopilot)
    window.done.connect(app.quit)
    # An error in a slot would leave the participant before a dead screen, and nobody told.
    sys.excepthook = lambda kind, error, trace: _give_up(window, error)
    # A collection over everything that was imported would stall a timer.
    gc.freeze()
    app.exec()


def _give_up(window: ParticipantWindow, error: BaseException) -> None:
    traceback.print_exception(error)
    window.runner.stop("interrupted", explain(error))
    window.side.report()
    application().exit(1)
