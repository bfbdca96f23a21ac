"""The only door to liblsl, which multicasts on every interface unless it is told first not to."""

import threading
from types import ModuleType

from physiolab.errors import DeviceError

THIS_COMPUTER_ONLY = """\
[ports]
IPv6 = disable
[multicast]
ResolveScope = machine
MachineAddresses = {127.255.255.255, 127.0.0.1}
ListenAddress = 127.255.255.255
Interfaces = {127.0.0.1}
[lab]
KnownPeers = {}
[log]
level = -1
"""

_lock = threading.Lock()
_configured_for_lab: bool | None = None


def library(lab_network: bool = False) -> ModuleType:
    """pylsl, confined to this computer unless `lab_network`.

    On the lab network liblsl's own defaults and the lab's `lsl_api.cfg` apply. It reads its
    settings once, so changing them takes a new process.
    """
    global _configured_for_lab
    with _lock:
        try:
            import pylsl
        except (ImportError, RuntimeError, OSError) as error:
            raise DeviceError(f"The LSL library cannot be loaded: {error}") from None
        if _configured_for_lab is None:
            if not lab_network:
                pylsl.set_config_content(THIS_COMPUTER_ONLY)
            _configured_for_lab = lab_network
        elif _configured_for_lab != lab_network:
            raise DeviceError("LSL's network setting cannot change while it is in use.")
    return pylsl
