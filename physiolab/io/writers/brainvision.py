"""Writes EEG in the BrainVision Core Data Format 1.0: a header, a marker file and the samples."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from physiolab.signals import Array
from physiolab.store.files import open_private, replace_whole


def write_brainvision(
    folder: Path, stem: str, channels: Sequence[str], rate: float, blocks: Iterable[Array]
) -> None:
    """Each block has a row of microvolts for each sample. No channel's name may hold a comma."""
    with open_private(folder / f"{stem}.eeg", "wb") as file:
        for block in blocks:
            file.write(block.astype("<f4").tobytes())
    common = ["", "[Common Infos]", "Codepage=UTF-8", f"DataFile={stem}.eeg"]
    header = [
        "Brain Vision Data Exchange Header File Version 1.0",
        *common,
        f"MarkerFile={stem}.vmrk",
        "DataFormat=BINARY",
        "DataOrientation=MULTIPLEXED",
        f"NumberOfChannels={len(channels)}",
        f"SamplingInterval={1e6 / rate}",
        "",
        "[Binary Infos]",
        "BinaryFormat=IEEE_FLOAT_32",
        "",
        "[Channel Infos]",
        *(f"Ch{number}={name},,1,µV" for number, name in enumerate(channels, 1)),
    ]
    markers = ["Brain Vision Data Exchange Marker File, Version 1.0", *common, "", "[Marker Infos]"]
    for suffix, lines in (("vhdr", header), ("vmrk", markers)):
        replace_whole(folder / f"{stem}.{suffix}", "".join(f"{x}\n" for x in lines).encode())
