"""What every sensor's driver provides."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import Clock
from physiolab.signals import Array, Stream


@dataclass(frozen=True)
class Packet:
    stream: Stream
    stamps: Array
    """In seconds, on whichever clock the device uses."""
    values: Array
    arrival: float
    offset: float | None = 0.0
    """Turns a stamp into our clock's time. None where only arrivals can tell."""


@dataclass(frozen=True)
class Found:
    """One physical device that a search turned up. It may take several specs to record it."""

    title: str
    detail: str
    specs: tuple[DeviceSpec, ...]
    sending: bool | None = None
    """None where that cannot be known without connecting."""


@dataclass(frozen=True)
class Surroundings:
    clock: Clock
    lab_network: bool = False


class Device(ABC):
    """The constructor only checks the spec. `open` and `read` may block, or never return."""

    OPTIONS: ClassVar[tuple[str, ...]] = ()
    BLOCKS: ClassVar[bool] = True
    """False for a device that only computes, and so needs no thread."""
    title: str

    def __init__(self, spec: DeviceSpec, surroundings: Surroundings) -> None:
        self.spec = spec
        self.surroundings = surroundings
        self.clock = surroundings.clock

    @classmethod
    def discover(cls, surroundings: Surroundings) -> list[Found]:
        return []

    @abstractmethod
    def open(self) -> None:
        """Raises DeviceError. After a failure the device is closed and opened again."""

    @abstractmethod
    def read(self) -> list[Packet]:
        """What has arrived, after waiting a moment at most."""

    def close(self) -> None:  # noqa: B027
        """Also called when `open` has failed."""

    def cue(self, condition: str | None) -> None:  # noqa: B027
        """Tells a simulated participant what is being shown."""
