"""The real operator's window, with a script where the operator's hands would be."""

import json
import os
import sys
from functools import partial
from pathlib import Path


def main(study, protocol, *devices):
    from physiolab.acquisition.spec import DeviceSpec
    from physiolab.store.study import Study
    from physiolab.ui.application import application
    from physiolab.ui.operator.window import OperatorWindow
    from physiolab.ui.participant.process import launch

    app = application()
    window = OperatorWindow(Study(Path(study)), launcher=partial(launch, autopilot=True))
    window.setGeometry(app.primaryScreen().geometry())
    window.show()
    space, lab = window.workspace, window.workspace.lab
    lab.change_devices(add=map(DeviceSpec.parse, devices))
    space.go_to(space.run)
    space.run.before.use_protocol(protocol)
    space.run.before.reason.setText("benchmark")
    told = None

    def act():
        nonlocal told
        experiment = lab.experiment
        if experiment is None:
            space.run.before.start_button.click()
        elif told is None and experiment.state.session:
            pids = {
                "operator": os.getpid(),
                "recorder": lab.sensors.pid,
                "participant": experiment.participant.pid,
            }
            print(json.dumps({"origin": experiment.state.origin, **pids}), flush=True)
            told = 0
        elif told is not None:
            for event in experiment.events[told:]:
                print(event.model_dump_json(), flush=True)
            told = len(experiment.events)
            if experiment.finished:
                window.close()

    lab.framed.connect(lambda: lab.experiment and act())
    lab.ticked.connect(act)
    app.exec()


if __name__ == "__main__":
    main(*sys.argv[1:])
