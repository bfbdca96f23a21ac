"""A model running on the connected sensors or on a replay, and where its estimates go."""

from collections import deque
from pathlib import Path

from physiolab.acquisition.devices.replay import Playback, read_signals
from physiolab.core.clock import real_clock
from physiolab.learning.model import load_model
from physiolab.learning.states import CANT_TELL
from physiolab.signals import Signal
from physiolab.store.session import Session
from physiolab.ui.operator.lab import Lab
from physiolab.workflows.live.estimator import INTERVAL, Estimate, LiveEstimator
from physiolab.workflows.live.tables import EstimateLog

_STALE_SECONDS = 3.5
# A stalled window must not pile up more than one frame can work off.
_LONGEST_FRAME = 0.1


class LiveFeed:
    def __init__(self, model: Path, source: Path | None, history: float) -> None:
        """Slow, so not for the window's thread."""
        self.estimator = LiveEstimator(load_model(model))
        self.playback = Playback(read_signals(source)) if source else None
        self.session = Session(source) if source and source.is_dir() else None
        self.estimates: deque[Estimate] = deque(maxlen=int(history / INTERVAL) + 1)
        self._name = model.parent.name if model.stem == "model" else model.stem
        self._log: EstimateLog | None = None
        self._streams: object = None
        self._fed_at = self._estimated_at = real_clock()
        self._withheld = False

    def step(self, lab: Lab, chunks: list[Signal], speed: float, in_sessions: bool) -> bool:
        """Returns whether there is a new estimate."""
        now, sensors, complete = real_clock(), lab.sensors, None
        if self.playback:
            step = min(now - self._fed_at, _LONGEST_FRAME) * speed
            complete = min(self.playback.position + step, self.playback.end)
            chunks = self.playback.advance(complete)
        elif self._streams != (streams := set(sensors.streams)):
            # Other sensors, or a new model: start from what has been received already.
            self._streams = streams
            self.estimator.restart()
            self.estimates.clear()
            held = [signal for stream in sensors.streams if (signal := sensors.signal(stream))]
            chunks = sorted(filter(len, held), key=lambda signal: signal.times[0])
        self._fed_at, estimates = now, self.estimator.push(chunks, complete)
        # An operator who sees the estimate may treat the participant differently.
        self._withheld = lab.running and not self.playback and not in_sessions
        self._store(lab, [] if self._withheld else estimates)
        if self._withheld or not estimates:
            return False
        self.estimates.extend(estimates)
        self._estimated_at = now
        for estimate in estimates:
            time, p = sensors.clock() if self.playback else estimate.time, estimate.probabilities
            sensors.publish_state(
                time, estimate.state or CANT_TELL, [] if p is None else p.tolist()
            )
        return True

    def status(self, lab: Lab) -> str:
        """What to say in place of the latest estimate, if anything."""
        if self._withheld:
            return "Off during the session"
        if self.playback and self.playback.position >= self.playback.end:
            return "The replay has ended"
        if not self.playback and not lab.sensors.devices:
            return "Connect sensors in the Devices tab, or replay a session"
        stale = not self.playback and real_clock() - self._estimated_at > _STALE_SECONDS
        if not self.estimates or stale:
            return "Waiting for signal"
        status = self.estimates[-1].status
        return status[:1].upper() + status[1:]

    def close(self) -> None:
        if log := self._log:
            self._log = None
            log.close()

    def _store(self, lab: Lab, estimates: list[Estimate]) -> None:
        state = lab.experiment.state if lab.experiment and lab.running else None
        if self._log and (not state or state.session != self._log.session):
            self.close()
        if state and state.session and estimates and not self.playback:
            model = self.estimator.model
            self._log = self._log or EstimateLog(state.session, state.origin, model, self._name)
            self._log.write(estimates)
