"""The session's events as an LSL stream, for LabRecorder or PsychoPy."""

import os

from physiolab.acquisition import lsl_network
from physiolab.acquisition.device import Surroundings

STREAM_NAME = "physiolab"


class MarkerOutlet:
    """Made only when the operator asks, because an outlet listens on every address."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._clock = surroundings.clock
        self._lsl = lsl_network.library(surroundings.lab_network)
        source = f"{STREAM_NAME}-{os.getppid()}"
        info = self._lsl.StreamInfo(STREAM_NAME, "Markers", 1, 0.0, "string", source)
        self._outlet = self._lsl.StreamOutlet(info)

    def publish(self, time: float, text: str) -> None:
        """Stamped with when the event happened, and not with when it got here."""
        self._outlet.push_sample([text], time - self._clock() + self._lsl.local_clock())
