"""A frame of traces beside one stock pyqtgraph curve a channel, and the Run tab's frame rate."""

import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from tests.benchmarks.stage import display
from tests.support.sessions import EEG, noise


def frame_ms(app, widget, draw):
    widget.resize(1400, 800)
    widget.show()
    times = []
    for frame in range(70):
        began = time.perf_counter()
        draw(frame / 60)
        app.processEvents()
        times.append(time.perf_counter() - began)
    widget.close()
    return 1000 * np.median(times[10:])


def compare(app, channels, rate):
    import pyqtgraph as pg

    from physiolab.ui.operator.plots.traces import Traces

    signal = noise(replace(EEG, channels=tuple(map(str, range(channels))), rate=rate), 12)
    ours, stock = Traces("Time (s)"), pg.PlotWidget()
    curves = [stock.plot(pen=pg.intColor(n)) for n in range(channels)]
    stock.setRange(xRange=(-10, 0), yRange=(-100, 200 * channels))

    def draw_stock(start):
        part = signal.between(start, start + 10)
        for n, curve in enumerate(curves):
            curve.setData(part.times - start - 10, part.values[:, n] + 200 * n)

    theirs = frame_ms(app, stock, draw_stock)
    mine = frame_ms(
        app, ours, lambda start: ours.show_signal(signal, start, start + 10, start + 10, 100)
    )
    print(
        f"{channels} channels at {rate:g} Hz: {mine:.1f} ms, "
        f"stock {theirs:.1f} ms, {theirs / mine:.1f}×"
    )


def frame_rate(app, folder):
    from PySide6.QtCore import QEvent, QObject, QTimer

    from physiolab.store.study import Study
    from physiolab.ui.operator.window import OperatorWindow

    painted = []

    class Counter(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.Paint:
                painted.append(time.perf_counter())
            return False

    window = OperatorWindow(Study(folder / "study"), demo=True)
    window.setGeometry(app.primaryScreen().geometry())
    window.show()
    window.workspace.run.signals.traces.viewport().installEventFilter(counter := Counter())
    # Until the slow plots have their full minute.
    QTimer.singleShot(75_000, window.close)
    app.exec()
    last = np.array([t for t in painted if t > painted[-1] - 10])
    print(
        f"Run tab with a Muse's channels, {window.width()}×{window.height()}: "
        f"{len(last) / 10:.1f} frames/s"
    )
    counter.deleteLater()


def measure(folder):
    from physiolab.ui.application import application

    app = application()
    compare(app, 64, 1000.0)
    compare(app, 4, 256.0)
    frame_rate(app, folder)


def run(folder):
    # In a process of its own, since Qt dies with its display.
    with display(folder) as environment:
        subprocess.run([sys.executable, "-m", __name__, folder], env=environment, check=True)


if __name__ == "__main__":
    measure(Path(sys.argv[1]))
