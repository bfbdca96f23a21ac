"""Stand-ins for hardware that speak its real transports: an LSL outlet and a serial line."""

import contextlib
import os
import select
import sys
import threading
import time
import uuid
from functools import reduce
from operator import xor

import numpy as np
import pytest

from physiolab.acquisition import lsl_network

MUSE = ("TP9", "AF7", "AF8", "TP10", "Right AUX")


def unique(name):
    """So that test runs beside each other do not find each other's streams."""
    return f"{name}-{uuid.uuid4().hex[:6]}"


def counting_eeg(rows=2**15, channels=5):
    """Noise like EEG, with the row's number in the last channel so that loss shows."""
    values = np.random.default_rng(0).normal(0, 15, (rows, channels)).astype(np.float32)
    values[:, -1] = np.arange(rows)
    return values


class Paced:
    """Sends `rows` round and round at `rate`. While `silent`, what falls due is lost."""

    def __init__(self, rows, rate, chunk):
        self.rows, self.rate, self.chunk = rows, rate, chunk
        self.silent, self.sent = False, 0
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, daemon=True)

    def __enter__(self):
        self.started = time.perf_counter()
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def stop(self):
        self._stopping.set()
        self._thread.join()

    def _run(self):
        while not self._stopping.wait(
            max(0, self.started + (self.sent + self.chunk - 1) / self.rate - time.perf_counter())
        ):
            index = np.arange(self.sent, self.sent + self.chunk)
            if not self.silent:
                self.send(self.rows[index % len(self.rows)], self.started + index / self.rate)
            self.sent += self.chunk


class Outlet(Paced):
    """`clock` is "unix" (muselsl's default), "unix-ms" or "lsl"."""

    def __init__(
        self,
        name,
        rows,
        *,
        rate=256,
        labels=MUSE,
        type="EEG",
        source="band",
        clock="unix",
        chunk=12,
        unit="microvolts",
    ):
        super().__init__(rows, rate, chunk)
        lsl = lsl_network.library()
        info = lsl.StreamInfo(name, type, rows.shape[1], rate, "float32", source)
        channels = info.desc().append_child("channels")
        for label in labels:
            channel = channels.append_child("channel")
            channel.append_child_value("label", label).append_child_value("unit", unit)
        self.outlet = lsl.StreamOutlet(info, chunk)
        self.shift = (lsl.local_clock() if clock == "lsl" else time.time()) - time.perf_counter()
        self._scale = 1000 if clock == "unix-ms" else 1

    def send(self, rows, times):
        self.outlet.push_chunk(rows, ((times + self.shift) * self._scale).tolist())

    def stop(self):
        super().stop()
        self.outlet = None


class Pty:
    def __init__(self):
        if sys.platform == "win32":
            pytest.skip("Windows has no pseudo-terminals")
        import tty

        self.master, self._slave = os.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self.master, False)
        self.port = os.ttyname(self._slave)

    def write(self, data):
        # With nobody reading, the line fills up and bytes are lost, as on a real port.
        with contextlib.suppress(BlockingIOError):
            os.write(self.master, data)

    def deliver(self, data):
        """Returns once it can be read."""
        self.write(data)
        select.select([self._slave], [], [])

    def unplug(self):
        if self.master is not None:
            os.close(self.master)
            os.close(self._slave)
            self.master = None


class Board(Paced):
    """A Grove board that prints one number a line."""

    def __init__(self, counts, rate=192):
        super().__init__(np.asarray(counts), rate, 1)
        self.pty = Pty()
        self.port = self.pty.port

    def send(self, rows, times):
        self.pty.write(b"%d\r\n" % rows[0])

    def stop(self):
        super().stop()
        self.pty.unplug()


def counted(counter, count):
    body = b"%d,%d" % (counter, count)
    return body + b"*%02X\r\n" % reduce(xor, body)


class CountingBoard(Board):
    """With our sketch, whose samples keep their times however late a busy test sends them."""

    def send(self, rows, times):
        self.pty.write(counted(self.sent, rows[0]))


def is_stretch_of_loop(stored, sent):
    """Whether `stored` is exactly some unbroken stretch of `sent` played round and round."""
    stored, sent = stored.reshape(len(stored), -1), sent.reshape(len(sent), -1)
    starts = np.flatnonzero((sent == stored[0]).all(axis=1))
    index = np.arange(len(stored))
    return any(np.array_equal(stored, sent[(start + index) % len(sent)]) for start in starts)
