"""What physiolab can send over LSL, for LabRecorder, PsychoPy or an adaptive application.

An outlet listens on every address, so none is made unless the study uses the lab network.
"""

import os
from collections.abc import Sequence

from physiolab.acquisition import lsl_network
from physiolab.acquisition.device import Surroundings
from physiolab.errors import DeviceError

OWN_NAMES = (_MARKERS, _STATE, _STATE_NAME) = (
    "physiolab",
    "physiolab-state",
    "physiolab-state-name",
)
NEEDS_NETWORK = "Publishing over LSL needs the lab network. Turn it on in the Devices tab."


class _Outlet:
    """Of text; or with `labels`, of a number for each."""

    def __init__(
        self, surroundings: Surroundings, name: str, kind: str, labels: Sequence[str] = ()
    ) -> None:
        if not surroundings.lab_network:
            raise DeviceError(NEEDS_NETWORK)
        self._clock, self._lsl = surroundings.clock, lsl_network.library(lab_network=True)
        shape = (len(labels), 0.0, "float32") if labels else (1, 0.0, "string")
        info = self._lsl.StreamInfo(name, kind, *shape, f"{name}-{os.getppid()}")
        if labels:
            info.set_channel_labels(list(labels))
        self._outlet = self._lsl.StreamOutlet(info)

    def publish(self, time: float, *values: str | float) -> None:
        """Stamped with when it happened, and not with when it got here."""
        self._outlet.push_sample(list(values), time - self._clock() + self._lsl.local_clock())


class MarkerOutlet(_Outlet):
    """The session's events."""

    def __init__(self, surroundings: Surroundings) -> None:
        super().__init__(surroundings, _MARKERS, "Markers")


class StateOutlet:
    """The live estimate: each class's probability, and apart from that the state's name."""

    def __init__(self, surroundings: Surroundings, classes: Sequence[str]) -> None:
        self._probabilities = _Outlet(surroundings, _STATE, "State", classes)
        self._name = _Outlet(surroundings, _STATE_NAME, "StateName")

    def publish(self, time: float, name: str, probabilities: Sequence[float]) -> None:
        self._name.publish(time, name)
        if probabilities:
            self._probabilities.publish(time, *probabilities)
