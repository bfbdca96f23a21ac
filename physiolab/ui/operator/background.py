"""Slow work away from the window's thread."""

import contextlib
import gc
import sys
import threading
from collections.abc import Callable, Iterator

from PySide6.QtCore import QObject, Qt, Signal

from physiolab.core.explaining import explain


@contextlib.contextmanager
def lasting_imports(module: str) -> Iterator[None]:
    """Hides a first import from the garbage collector, whose passes would stall the window."""
    if module in sys.modules:
        yield
        return
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


class Background(QObject):
    """Of several requests only the latest is answered, and none after the parent is gone."""

    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._latest: object = None
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return self._latest is not None

    def run[T](
        self, work: Callable[[], T], done: Callable[[T], object], failed: Callable[[str], object]
    ) -> None:
        request = self._latest = object()

        def attempt() -> None:
            try:
                answer: tuple[object, object] = (done, work())
            except Exception as error:
                answer = (failed, explain(error))
            # The window may have closed meanwhile.
            with contextlib.suppress(RuntimeError):
                self._finished.emit((request, *answer))

        threading.Thread(target=attempt, name="background", daemon=True).start()

    def cancel(self) -> None:
        self._latest = None

    def _deliver(self, answer: tuple[object, Callable[[object], object], object]) -> None:
        request, handle, value = answer
        if request is self._latest:
            self._latest = None
            handle(value)
