"""The 60 EEG features of Seo, Laine and Sohn (2019), from a left and a right electrode."""

import numpy as np

from physiolab.measures.eeg.bands import BANDS, SIDES, band_power, differential_entropy
from physiolab.measures.scaling import summaries
from physiolab.signals import Array

NAMES = (
    *(
        f"{measure}_{band}_{side}_{statistic}"
        for measure in ("abp", "nabp")
        for statistic in ("mean", "sd")
        for side in SIDES
        for band in BANDS
    ),
    *(f"de_{band}_{side}" for side in SIDES for band in BANDS),
    *(f"{measure}_{band}" for measure in ("dasm", "rasm") for band in BANDS),
)


def eeg_features(microvolts: Array, rate: float) -> Array:
    """`microvolts` has one row for the left electrode and one for the right."""
    entropy = differential_entropy(microvolts, rate)
    ratio = entropy[0] / np.where(entropy[1] == 0, np.nan, entropy[1])
    power = summaries(band_power(microvolts, rate).swapaxes(1, 2))
    return np.concatenate([power.ravel(), entropy.ravel(), entropy[0] - entropy[1], ratio])
