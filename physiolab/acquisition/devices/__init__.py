"""The drivers, by the name that a device spec starts with."""

from physiolab.acquisition.device import Device, Surroundings
from physiolab.acquisition.devices.grove import Grove
from physiolab.acquisition.devices.heart_strap import HeartStrap
from physiolab.acquisition.devices.lsl import LslStream
from physiolab.acquisition.devices.mind_monitor import MindMonitor
from physiolab.acquisition.devices.replay import Replay
from physiolab.acquisition.devices.simulated import Simulated
from physiolab.acquisition.spec import DeviceSpec
from physiolab.errors import DeviceError

DRIVERS: dict[str, type[Device]] = {
    "lsl": LslStream,
    "grove": Grove,
    "strap": HeartStrap,
    "mind-monitor": MindMonitor,
    "replay": Replay,
    "simulated": Simulated,
}


def make_device(spec: DeviceSpec, surroundings: Surroundings) -> Device:
    if spec.driver not in DRIVERS:
        raise DeviceError(
            f"There is no kind of device called {spec.driver!r}. Start with one of: "
            f"{', '.join(f'{name}:' for name in DRIVERS)}"
        )
    driver = DRIVERS[spec.driver]
    if unknown := [key for key, _ in spec.options if key not in driver.OPTIONS]:
        raise DeviceError(
            f"{spec.driver} has no option {unknown[0]!r}. Its options: "
            f"{', '.join(driver.OPTIONS) or 'none'}."
        )
    return driver(spec, surroundings)
