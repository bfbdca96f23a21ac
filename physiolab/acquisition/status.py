"""How each device is doing."""

from dataclasses import dataclass
from typing import Literal

from physiolab.acquisition.spec import DeviceSpec
from physiolab.signals import Kind, Stream


@dataclass(frozen=True)
class StreamStatus:
    stream: Stream
    silent_for: float
    foreign_clock: bool
    """Whether its stamps had to be placed by their arrival."""
    lag: float = 0.0
    """How old its newest sample was, on our clock, when it arrived."""
    derived: bool = False

    @property
    def dropped_out(self) -> bool:
        stream = self.stream
        beats = stream.kind == Kind.HEART and stream.unit == "seconds"
        if self.derived or beats or not stream.continuous:
            return False
        # A heart-rate strap speaks about once a second.
        patience = 1.7 if stream.kind == Kind.HEART else 1.0
        return self.silent_for > max(patience, 1.7 / stream.rate if stream.rate else 0.0)


@dataclass(frozen=True)
class DeviceStatus:
    spec: DeviceSpec
    title: str
    streams: tuple[StreamStatus, ...] = ()
    problem: str = ""

    @property
    def state(self) -> Literal["connecting", "failed", "streaming", "silent"]:
        if not self.streams:
            return "failed" if self.problem else "connecting"
        return "silent" if self.problem or any(s.dropped_out for s in self.streams) else "streaming"

    @property
    def trouble(self) -> str:
        """A sentence for the operator, or nothing while all is well."""
        match self.state:
            case "streaming":
                return ""
            case "silent":
                seconds = max((s.silent_for for s in self.streams if s.dropped_out), default=0.0)
                since = f"for {seconds:.0f} s" if seconds else "any more"
                return f"No signal from {self.title} {since}. {self.problem}".strip()
            case _:
                return self.problem or f"{self.title} has sent no sample yet."
