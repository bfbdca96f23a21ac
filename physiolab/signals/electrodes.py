"""The names of EEG electrodes, behind the many ways in which programs label their channels."""

import re
from collections.abc import Sequence

_ROWS = "n|fp|afp|af|aff|f|ffc|fft|fc|ft|fcc|ftt|c|t|ccp|ttp|cp|tp|cpp|tpp|p|ppo|po|poo|o|oi|i"
_TEN_FIVE = re.compile(rf"({_ROWS})(z|(?:[1-9]|10)h?)")
_EAR = re.compile("[am][12]")
# BioSemi's caps count A1 to H32, and EGI's nets E1 to E257.
_NUMBERED = re.compile(r"[a-h](0?[1-9]|[12]\d|3[0-2])|e\d{1,3}")
_COMMON_REFERENCE = re.compile(r"ref\d?|le|re|ar|av|avg|car|cms|[am]1\+?[am]?2")


def _parts(label: str) -> tuple[str, str]:
    """The electrode, and what it was measured against."""
    bare = label.casefold().strip().removeprefix("eeg").strip(" -_:.")
    electrode, *rest = re.split(r"[ .]*[-_: ][ ]*", bare, maxsplit=1)
    return electrode, "".join(rest)


def _is_site(name: str) -> bool:
    return bool(_TEN_FIVE.fullmatch(name) or _EAR.fullmatch(name))


def electrode_name(label: str) -> str:
    """A label as it is compared: `EEG FP1-Ref` and `Fp1.` are fp1, but `Fp1-F7` is fp1-f7."""
    electrode, reference = _parts(label)
    # An ear is a reference for the scalp, but not for the other ear.
    against_ear = _EAR.fullmatch(reference) and not _EAR.fullmatch(electrode)
    if _is_site(electrode) and (
        not reference or against_ear or _COMMON_REFERENCE.fullmatch(reference)
    ):
        return electrode
    return label.casefold().removeprefix("eeg").strip(" -_")


def on_scalp(label: str) -> bool:
    """Whether it begins with a site of the 10-05 system, as a bipolar pair does too."""
    return bool(_TEN_FIVE.fullmatch(_parts(label)[0]))


def may_be_electrode(label: str) -> bool:
    """`A1` or `M2` may as well be any other input of an amplifier."""
    electrode = _parts(label)[0]
    return _is_site(electrode) or bool(_NUMBERED.fullmatch(electrode))


def standard_labels(labels: Sequence[str]) -> tuple[str, ...]:
    """Each in its 10-05 spelling, unless it has none or another channel has taken it."""
    found: list[str] = []
    for label in labels:
        name = electrode_name(label)
        spelt = name.upper().replace("FP", "Fp").replace("Z", "z").replace("H", "h")
        free = _is_site(name) and spelt not in labels and spelt not in found
        chosen = spelt if free else label
        found.append(f"{chosen} ({len(found) + 1})" if chosen in found else chosen)
    return tuple(found)
