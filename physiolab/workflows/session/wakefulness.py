"""Keeps the computer and its displays from sleeping during a session."""

import threading

lazy from wakepy import keep


class Wakefulness:
    """Held by a thread of its own: asking can block, and on Windows the request is a thread's."""

    def __init__(self) -> None:
        self.granted: bool | None = None
        """None until the system has answered."""
        self._released = threading.Event()
        threading.Thread(target=self._hold, name="keep awake", daemon=True).start()

    def release(self) -> None:
        self._released.set()

    def _hold(self) -> None:

        with keep.presenting(on_fail="pass") as mode:
            self.granted = bool(mode.active)
            self._released.wait()
