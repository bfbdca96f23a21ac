"""A file to send with a bug report. It has no code, signal, answer, path or address."""

import os
import platform
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime

from physiolab.acquisition.status import DeviceStatus
from physiolab.core.log import log_path
from physiolab.core.resources import BUNDLED
from physiolab.reporting.methods import versions
from physiolab.store.study import Listing


def describe_computer() -> dict[str, str]:
    return {
        "System": f"{platform.platform()}, {os.cpu_count()} cores",
        "Installed": "as an app" if BUNDLED else "with pip",
        "Versions": ", ".join(f"{name} {version}" for name, version in versions().items()),
    }


def diagnostics(
    listing: Listing, devices: Iterable[DeviceStatus], desktop: Mapping[str, str]
) -> str:
    """`desktop` is what only a window can find out."""
    statuses = Counter[str](session.status for session in listing.sessions)
    statuses.update(["unreadable"] * len(listing.unreadable))
    facts = {
        "Written": f"{datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
        **describe_computer(),
        **desktop,
        "Sessions": ", ".join(f"{count} {status}" for status, count in statuses.items()) or "none",
        "Sensors": "; ".join(map(_describe, devices)) or "none",
    }
    errors = log_path().read_text("utf-8") if log_path().exists() else "None.\n"
    lines = [f"{name}: {fact}" for name, fact in facts.items()]
    return "\n".join([*lines, "", "Unexpected errors:", errors])


def _describe(device: DeviceStatus) -> str:
    streams = (
        f"{item.stream.kind}, {len(item.stream.channels)} channels at {item.stream.rate:g} Hz"
        for item in device.streams
    )
    return f"{device.spec.driver}, {device.state} ({'; '.join(streams)})"
