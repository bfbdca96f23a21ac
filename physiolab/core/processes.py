"""Child processes, and links between processes on which a sender never waits."""

import contextlib
import multiprocessing
import os
import queue
import signal
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import Any

# Forking a process that holds Qt or liblsl threads is unsafe, and Windows cannot fork at all.
_CONTEXT = multiprocessing.get_context("spawn")
_HANG_UP = object()


def pipe() -> tuple[Connection, Connection]:
    return _CONTEXT.Pipe()


class Link:
    """One end of a pipe. Threads do the waiting, so a frozen peer cannot hold this side up."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._outbox: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._sender = threading.Thread(target=self._send_all, name="link sender", daemon=True)
        self._sender.start()
        self._ended = False

    def send(self, message: object) -> None:
        self._outbox.put(message)

    def offer(self, message: object, backlog: int) -> None:
        """Send, unless the peer is already `backlog` messages behind."""
        if self._outbox.qsize() < backlog:
            self.send(message)

    def receive(self, timeout: float = 0.0) -> list[Any]:
        """The messages that have arrived, waiting up to `timeout` for the first."""
        messages: list[Any] = []
        try:
            while not self._ended and self._connection.poll(0.0 if messages else timeout):
                messages.append(self._connection.recv())
        except EOFError, OSError:
            self._ended = True
        return messages

    @property
    def ended(self) -> bool:
        """Whether `receive` has found that the peer is gone."""
        return self._ended

    def close(self) -> None:
        self._outbox.put(_HANG_UP)
        self._sender.join(1.0)
        self._ended = True
        self._connection.close()

    def _send_all(self) -> None:
        # A peer that has gone is noticed by `receive`.
        with contextlib.suppress(OSError):
            while (message := self._outbox.get()) is not _HANG_UP:
                self._connection.send(message)


class Child:
    """A process that runs `main(link, *arguments)` and should return when its link ends."""

    def __init__(self, name: str, main: Callable[..., None], *arguments: object) -> None:
        ours, theirs = pipe()
        self._process = _CONTEXT.Process(
            target=_run_child, args=(main, theirs, *arguments), name=name, daemon=True
        )
        self._process.start()
        theirs.close()
        self.link = Link(ours)

    @property
    def pid(self) -> int | None:
        return self._process.pid

    def close(self, patience: float = 3.0) -> None:
        """Hang up, and kill the process if it is still there after `patience` seconds."""
        self.link.close()
        self._process.join(patience)
        self._process.kill()
        self._process.join()


def _run_child(main: Callable[..., None], connection: Connection, *arguments: object) -> None:
    # Ctrl+C reaches every process of a terminal; the parent decides how to stop.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    link = Link(connection)
    try:
        main(link, *arguments)
    finally:
        link.close()
    # The parent may be waiting, and Python takes a twentieth of a second to unload its modules.
    os._exit(0)
