"""Telling that two files hold the same recording."""

import hashlib
from collections.abc import Sequence

import numpy as np

from physiolab.signals import Signal


def fingerprint(signals: Sequence[Signal]) -> str:
    """Of the longest signal's length and of rows from all over it, which no other shares."""
    signal = max(signals, key=len)
    rows = signal.values[:: 1 + len(signal) // 20_000]
    content = (
        repr(rows.tolist()).encode()
        if rows.dtype == object
        else np.ascontiguousarray(rows, float).tobytes()
    )
    return hashlib.sha256(str(len(signal)).encode() + content).hexdigest()
