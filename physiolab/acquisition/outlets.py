"""What physiolab can send over LSL, for LabRecorder, PsychoPy or an adaptive application.

An outlet is made only when the operator asks, because it listens on every address.
"""

import os
from collections.abc import Sequence

from physiolab.acquisition import lsl_network
from physiolab.acquisition.device import Surroundings

OWN_NAMES = (_MARKERS, _STATE) = ("physiolab", "physiolab-state")


class Outlet:
    """The session's events; or with `classes`, the live estimate's probability of each."""

    def __init__(self, surroundings: Surroundings, classes: Sequence[str] = ()) -> None:
        self._clock = surroundings.clock
        self._lsl = lsl_network.library(surroundings.lab_network)
        name = _STATE if classes else _MARKERS
        shape = (
            ("State", len(classes), 0.0, "float32") if classes else ("Markers", 1, 0.0, "string")
        )
        info = self._lsl.StreamInfo(name, *shape, f"{name}-{os.getppid()}")
        if classes:
            info.set_channel_labels(list(classes))
        self._outlet = self._lsl.StreamOutlet(info)

    def publish(self, time: float, *values: str | float) -> None:
        """Stamped with when it happened, and not with when it got here."""
        self._outlet.push_sample(list(values), time - self._clock() + self._lsl.local_clock())
