"""Clips of known colour patches. `python -m tests.support.patches` makes them, with FFmpeg."""

import subprocess

import numpy as np

from tests.support.media import CLIPS

PATCHES = [
    (255, 0, 0),
    (0, 255, 0),
    (0, 0, 255),
    (224, 172, 138),
    (40, 160, 170),
    (16, 16, 16),
    (128, 128, 128),
    (240, 240, 240),
]
_HD, _SD = "1280x720", "640x480"
_STREAM_ONLY = "-movflags -write_colr -bsf:v h264_metadata=matrix_coefficients"
_JPEG = "-c:v mjpeg -q:v 2"
PATCH_CLIPS = {
    # The size, matrix and range of the samples, and what the file is told.
    "hd-709.mp4": ("1920x1080", "bt709", "tv", "-colorspace bt709 -color_primaries bt709"),
    "hd-untagged.mp4": (_HD, "bt709", "tv", ""),
    "hd-709-full.mp4": (_HD, "bt709", "pc", "-colorspace bt709 -color_range pc"),
    "hd-601.mp4": (_HD, "bt601", "tv", f"{_STREAM_ONLY}=6"),
    "hd-2020.mp4": (_HD, "bt2020", "tv", "-colorspace bt2020nc"),
    "hd-jpeg.avi": (_HD, "bt601", "pc", f"{_JPEG} -color_range pc -r 2"),
    "sd-untagged.mp4": (_SD, "bt601", "tv", ""),
    "sd-601-full.mp4": (_SD, "bt601", "pc", "-colorspace smpte170m -color_range pc"),
    "sd-709.mkv": (_SD, "bt709", "tv", "-colorspace bt709"),
    "sd-709.avi": (_SD, "bt709", "tv", "-colorspace bt709 -bf 0"),
    "sd-709-full-vp9.webm": (_SD, "bt709", "pc", "-c:v vp9 -colorspace bt709 -color_range pc"),
    "sd-709-hevc.mov": (
        _SD,
        "bt709",
        "tv",
        "-c:v libx265 -colorspace bt709 -color_primaries bt709 -color_trc bt709",
    ),
}


def patch_colours(image):
    """What a frame shows in the middle of each patch."""
    middles = (np.arange(len(PATCHES)) + 0.5) * image.width() / len(PATCHES)
    return np.array([image.pixelColor(int(x), image.height() // 2).getRgb()[:3] for x in middles])


def make(path, size, matrix, levels, options, seconds=1):
    width, height = map(int, size.split("x"))
    row = np.repeat(np.array(PATCHES, np.uint8), width // len(PATCHES), axis=0)
    scale = f"scale=out_color_matrix={matrix}:out_range={levels}:flags=accurate_rnd"
    command = (
        f"ffmpeg -v error -y -f rawvideo -pix_fmt rgb24 -s {size} -r 10 -i - -t {seconds} "
        f"-vf {scale},format=yuv420p,loop=-1:1 -c:v libx264 {options} -fflags +bitexact"
    )
    subprocess.run([*command.split(), path], input=row.tobytes() * height, check=True)


if __name__ == "__main__":
    for name, recipe in PATCH_CLIPS.items():
        make(CLIPS / f"patches-{name}", *recipe)
