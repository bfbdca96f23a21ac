"""Tiny clips, made with FFmpeg's `testsrc` and `sine` generators."""

import shutil
from pathlib import Path

from physiolab.core.resources import shipped

CLIPS = Path(__file__).parent / "clips"
CIRCLE = shipped("stimuli") / "circle.mp4"


def short_clip(folder):
    """0.4 s, with sound."""
    return Path(shutil.copy(CLIPS / "short.mp4", folder))
