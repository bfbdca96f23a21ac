"""The drivers, by the name that a device spec starts with."""

from physiolab.acquisition.device import Device, Surroundings
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.registry import Entry, Registry
from physiolab.errors import DeviceError

DRIVERS = Registry[type[Device]](
    "devices",
    {
        "lsl": Entry("LSL stream", f"{__name__}.lsl:LslStream"),
        "grove": Entry("Grove GSR", f"{__name__}.grove:Grove"),
        "strap": Entry("Heart-rate strap", f"{__name__}.heart_strap:HeartStrap"),
        "mind-monitor": Entry("Mind Monitor", f"{__name__}.mind_monitor:MindMonitor"),
        "replay": Entry("Replay", f"{__name__}.replay:Replay"),
        "simulated": Entry("Simulated", f"{__name__}.simulated:Simulated"),
    },
)


def make_device(spec: DeviceSpec, surroundings: Surroundings) -> Device:
    if spec.driver not in DRIVERS:
        raise DeviceError(
            f"There is no kind of device called {spec.driver!r}. Start with one of: "
            f"{', '.join(f'{name}:' for name in DRIVERS.titles)}"
        )
    driver = DRIVERS[spec.driver]
    if unknown := [key for key, _ in spec.options if key not in driver.OPTIONS]:
        raise DeviceError(
            f"{spec.driver} has no option {unknown[0]!r}. Its options: "
            f"{', '.join(driver.OPTIONS) or 'none'}."
        )
    return driver(spec, surroundings)
