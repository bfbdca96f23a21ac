"""A session's signals without what a device calls itself, which can hold its address."""

from dataclasses import replace

from physiolab.signals import Signal
from physiolab.store.session import Session


def plain_signals(session: Session) -> list[Signal]:
    """Each is named for what it carries."""
    signals: list[Signal] = []
    for signal in session.signals:
        kind = signal.stream.kind
        earlier = sum(other.stream.kind == kind for other in signals)
        name = f"{kind.words} {earlier + 1}" if earlier else kind.words
        signals.append(replace(signal, stream=replace(signal.stream, name=name)))
    return signals
