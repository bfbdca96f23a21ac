"""The 6 GSR features of Seo, Laine and Sohn (2019)."""

import numpy as np

from physiolab.measures.scaling import summaries
from physiolab.signals import Array
from physiolab.signals.units import grove_count, ohms

NAMES = ("mv_mean", "mv_sd", "nmv_mean", "nmv_sd", "sr_mean", "sr_sd")


def gsr_features(microsiemens: Array) -> Array:
    """MV is the count of a Grove board calibrated to 512, and SR the resistance in ohms."""
    resistance = ohms(microsiemens)
    count = summaries(grove_count(1e6 / resistance))
    return np.array([*count, resistance.mean(), resistance.std(ddof=1)])
