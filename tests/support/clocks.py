"""A Muse-like source whose true sampling times are known."""

import numpy as np

from physiolab.acquisition.device import Packet
from physiolab.signals import Kind, Stream

STREAM = Stream("Muse", Kind.EEG, ("index",), "microvolts", 256.0, "double64")


def drifting_source(
    seconds, seed=0, rate=255.9, drift=100e-6, stamp_jitter=0.002, delay=0.015, step=None
):
    """Packets of 12 with Unix stamps, and every sample's true time.

    Each packet is delayed by 2 ms plus an exponential of mean `delay`, and one in 500 by 0.3 s
    more. `step` is (when, how far) the source's clock jumps.
    """
    rng = np.random.default_rng(seed)
    truth = 1.0 + np.arange(int(seconds * rate) // 12 * 12).reshape(-1, 12) / rate
    stamps = 1688462154.307 + truth * (1 + drift) + rng.normal(0, stamp_jitter, (len(truth), 1))
    if step:
        stamps += step[1] * (truth > step[0])
    late = 0.002 + rng.exponential(delay, len(truth)) + 0.3 * (rng.random(len(truth)) < 0.002)
    arrivals = np.maximum.accumulate(truth[:, -1] + late)
    index = np.arange(truth.size, dtype=float).reshape(-1, 12, 1)
    packets = [
        Packet(STREAM, *parts, offset=None) for parts in zip(stamps, index, arrivals, strict=True)
    ]
    return packets, truth.ravel()


def as_muselsl_stamps(packets, rate):
    """The true times and the stamps of the samples of the packets that arrived."""
    delays = np.random.default_rng(0).uniform(0, 0.02, len(packets))
    weight, period, index, stamps = 1e-4, 1 / 256, 0, []
    for packet, step, delay in zip(packets, np.diff(packets, prepend=-1), delays, strict=True):
        index += 12 * (step + 1) if step > 1 else 0
        last, arrival = index + 11, (12 * packet + 11) / rate + delay - 0.01
        weight -= weight**2 * last**2 / (1 - weight * last**2)
        period += weight * last * (arrival - last * period)
        stamps.append(period * (index + np.arange(12)))
        index += 12
    return (12 * packets[:, None] + np.arange(12)).ravel() / rate, np.concatenate(stamps)
