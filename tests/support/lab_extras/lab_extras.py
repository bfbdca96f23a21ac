"""A tiny package that adds one part of each sort, as a lab's own would."""

import time
from typing import ClassVar

import numpy as np

from physiolab.acquisition.device import Device, Found, Packet
from physiolab.acquisition.spec import DeviceSpec
from physiolab.io.readers import Format
from physiolab.io.recording import Recording, Stretch
from physiolab.learning.classifiers.base import Classifier, Positive, from_logs
from physiolab.measures.extractor import Extractor, WindowFeatures
from physiolab.signals import Kind, Signal, Stream

SKIN = Stream("Ring", Kind.GSR, ("conductance",), "microsiemens", 20.0, "double64")


class Ring(Device):
    title = "Ring"

    @classmethod
    def discover(cls, surroundings):
        return [Found("Ring", "on the desk", (DeviceSpec("ring"),))]

    def open(self):
        self._next = int(self.clock() * SKIN.rate)

    def read(self):
        time.sleep(0.02)
        now = self.clock()
        stamps = np.arange(self._next, now * SKIN.rate) / SKIN.rate
        self._next += len(stamps)
        return [Packet(SKIN, stamps, 3 + np.sin(stamps)[:, None], now)]


def read_ring(path):
    """Two conditions' names, and then a value a line."""
    first, second, *lines = path.read_text().split()
    values = np.array(lines, float)[:, None]
    times = np.arange(len(values)) / SKIN.rate
    half, end = times[-1] / 2, times[-1]
    stretches = [Stretch("", 0, half, first), Stretch("", half, end, second)]
    return Recording([Signal(SKIN, times, values)], path.stem, stretches)


RING_FILE = Format("Ring", lambda path: path.suffix == ".ring", read_ring, (".ring",))


def write_codes(sessions, folder):
    (folder / "codes.txt").write_text(" ".join(session.participant for session in sessions))


class Median(Extractor):
    NAMES: ClassVar = {Kind.GSR: ("skin_median",)}
    METHODS = "the median of the skin's conductance"

    def choose(self, streams):
        return {stream: [0] for stream in streams if stream.kind == Kind.GSR}

    def lacking(self, streams, used=None):
        return "" if self.choose(streams) else "GSR"

    def windows(self, signals, chosen, ends):
        (signal,), seconds = (signals[stream] for stream in chosen), self.recipe.window.seconds
        medians = (np.median(signal.between(end - seconds, end).values, axis=0) for end in ends)
        return [WindowFeatures(end, median) for end, median in zip(ends, medians, strict=True)]


class NearestMean(Classifier):
    def __init__(self, softness: Positive = 1.0):
        self.softness = softness

    def _learn(self, X, y, classes):
        self.means_ = np.array([X[y == label].mean(axis=0) for label in range(classes)])

    def _support(self, X):
        return from_logs(-((X[:, None] - self.means_) ** 2).sum(axis=2) / self.softness)
