"""Faults that the user can mend. Their messages are shown as they are, without a traceback."""


class PhysiolabError(Exception):
    """Says what failed, what was found and what to do."""


class DeviceError(PhysiolabError):
    """A sensor cannot be found, opened or read."""
