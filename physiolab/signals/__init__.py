"""What a signal is: its description, its samples, its units and its gaps."""

from physiolab.signals.stream import Array, Kind, Signal, Stream

__all__ = ["Array", "Kind", "Signal", "Stream"]
