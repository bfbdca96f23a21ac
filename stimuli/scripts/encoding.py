"""Turn frames and samples into an MP4 file with ffmpeg."""

import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from PySide6.QtGui import QImage

WIDTH, HEIGHT, FPS = 1280, 720, 30
SAMPLE_RATE = 44100
FFMPEG = ("ffmpeg", "-nostdin", "-v", "error", "-y")


def _write_lossless(target: Path, frame_at: Callable[[float], QImage], seconds: float) -> None:
    first = frame_at(0.0)
    options = (
        f"-f rawvideo -pix_fmt bgr0 -r {FPS} -s {first.width()}x{first.height()} -i - "
        f"-vf scale={WIDTH}:{HEIGHT}:out_color_matrix=bt709,format=yuv420p "
        "-c:v libx264 -preset ultrafast -qp 0"
    )
    with subprocess.Popen([*FFMPEG, *options.split(), target], stdin=subprocess.PIPE) as ffmpeg:
        assert ffmpeg.stdin is not None
        for index in range(round(seconds * FPS)):
            frame = frame_at(index / FPS)
            ffmpeg.stdin.write(frame.constBits())
    if ffmpeg.returncode:
        raise subprocess.CalledProcessError(ffmpeg.returncode, ffmpeg.args)


def write_video(
    target: Path,
    frame_at: Callable[[float], QImage],
    seconds: float,
    kbps: int,
    audio: np.ndarray | None = None,
) -> None:
    """Encode RGB32 frames of any 16:9 size, and stereo samples if there are any."""
    with tempfile.TemporaryDirectory() as scratch:
        _write_lossless(Path(scratch, "video.mp4"), frame_at, seconds)
        options = "-i video.mp4 "
        if audio is not None:
            audio.astype("<f4").tofile(Path(scratch, "audio.raw"))
            options += f"-f f32le -ar {SAMPLE_RATE} -ac 2 -i audio.raw -c:a aac -b:a 80k "
        # The thread count is fixed because x264's output depends on it.
        options += (
            f"-c:v libx264 -preset slow -tune animation -b:v {kbps}k -g {2 * FPS} -threads 2 "
            "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv "
            "-map_metadata -1 -fflags +bitexact -flags +bitexact -movflags +faststart"
        )
        # Two passes hold the file to a known size, since it ships inside the package.
        for number, output in (("1", "trial.mp4"), ("2", target.resolve())):
            command = [*FFMPEG, *options.split(), "-pass", number, output]
            subprocess.run(command, cwd=scratch, check=True)
