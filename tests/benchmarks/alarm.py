"""From a headband's falling silent to the banner in the operator's window."""

import os
import random
import time
from functools import partial

from tests.benchmarks.stage import spread, write_protocol
from tests.support.senders import Outlet, counting_eeg, unique


def run(folder):
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from physiolab.acquisition.spec import DeviceSpec
    from physiolab.store.study import Study
    from physiolab.ui.application import application
    from physiolab.ui.operator.window import OperatorWindow
    from physiolab.ui.participant.process import launch

    app, name, delays = application(), unique("Muse"), []
    window = OperatorWindow(Study(folder / "study"), launcher=partial(launch, autopilot=True))
    window.show()
    space, before = window.workspace, window.workspace.run.before

    def until(condition):
        began = time.perf_counter()
        while not condition():
            app.processEvents()
            time.sleep(0.001)
        return time.perf_counter() - began

    with Outlet(name, counting_eeg()) as outlet:
        space.lab.change_devices(add=[DeviceSpec("lsl", name)])
        space.go_to(space.run)
        steps = [{"id": "wait", "type": "text", "text": "", "seconds": 600}]
        before.use_protocol(str(write_protocol(folder, steps)))
        before.reason.setText("benchmark")
        until(before.start_button.isEnabled)
        before.start_button.click()
        for _ in range(20):
            until(lambda: "No signal" not in space.alarm.text())
            again = time.perf_counter() + random.uniform(0.3, 0.6)
            until(lambda again=again: time.perf_counter() > again)
            outlet.silent = True
            delays.append(until(lambda: "No signal" in space.alarm.text()))
            outlet.silent = False
    space.release()
    print("Dropout to alarm:", spread(delays))
