"""Turns a clip's Y′CbCr frames into RGB.

libVLC 3 would convert every clip as BT.601, which shifts an HD clip's colours. So it only decodes
and scales, and the matrix is applied here.
"""

import ctypes

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from physiolab.core.compiling import compiled
from physiolab.signals import Array
from physiolab.ui.media.colour_tags import ColourTags

_BT601, _BT709, _BT2020 = (0.299, 0.114), (0.2126, 0.0722), (0.2627, 0.0593)
_WEIGHTS = {1: _BT709, 4: (0.3, 0.11), 5: _BT601, 6: _BT601, 7: (0.212, 0.087), 9: _BT2020}
"""The shares of red and blue in brightness, by ITU-T H.273's number of the matrix."""
_RGB_LAYOUTS = (b"RV", b"RGB", b"BGR", b"ARGB", b"GBR")


class Canvas:
    """Three planes for VLC to draw into, with colour at half the width and height."""

    def __init__(self, size: QSize) -> None:
        self.size = size
        # VLC wants rows that are a multiple of 32 bytes.
        rows, columns = (size.height() + 1) // 2, (size.width() + 63) // 64 * 32
        shapes = ((2 * rows, 2 * columns), (rows, columns), (rows, columns))
        self.planes = [np.zeros(shape, np.uint8) for shape in shapes]
        self._factors = _factors(_BT601, full_range=False)
        # Loads the compiled code now, so that no frame waits for it.
        self._fill(np.empty((0, 0), np.uint32))

    def expect(self, layout: bytes, size: QSize, tags: ColourTags) -> bytes:
        """Take frames that are decoded in VLC's `layout`. Returns the layout to ask VLC for."""
        # An untagged clip is BT.709 if it is larger than standard television, as players assume.
        usual = _BT709 if min(size.width(), size.height()) > 576 or size.width() >= 1280 else _BT601
        if layout.startswith(_RGB_LAYOUTS):
            self._factors = _factors(_BT601, full_range=False)
            return b"I420"
        # J marks full range. Asking for the same keeps VLC from converting the range itself.
        marked = layout.startswith(b"J")
        self._factors = _factors(_WEIGHTS.get(tags.matrix, usual), marked or tags.full_range)
        return b"J420" if marked else b"I420"

    def image(self) -> QImage:
        image = QImage(self.size, QImage.Format.Format_RGB32)
        memory = (ctypes.c_char * image.sizeInBytes()).from_buffer(image.bits())
        pixels = np.frombuffer(memory, np.uint32).reshape(image.height(), image.width())
        self._fill(pixels)
        return image

    def _fill(self, pixels: Array) -> None:
        luma, cb, cr = self.planes
        _to_rgb(luma, cb, cr, self._factors, pixels)


def _factors(weights: tuple[float, float], full_range: bool) -> Array:
    red, blue = weights
    black, luma_gain, chroma_gain = (0, 1.0, 1.0) if full_range else (16, 255 / 219, 255 / 224)
    to_red, to_blue = 2 * (1 - red) * chroma_gain, 2 * (1 - blue) * chroma_gain
    green = 1 - red - blue
    # The half makes the later truncation round.
    offset = 0.5 - black * luma_gain
    return np.array(
        [luma_gain, offset, to_red, to_blue, to_red * red / green, to_blue * blue / green],
        np.float32,
    )


@compiled
def _to_rgb(luma: Array, cb: Array, cr: Array, factors: Array, pixels: Array) -> None:
    gain, offset, cr_red, cb_blue, cr_green, cb_green = factors
    height, width = pixels.shape
    low, middle, high = np.float32(0), np.float32(128), np.float32(255)
    # Colour is spread to the full width first, so that the second loop takes many pixels at once.
    row_cb, row_cr = np.empty(width + 1, np.float32), np.empty(width + 1, np.float32)
    for y in range(height):
        if y % 2 == 0:
            half_cb, half_cr = cb[y // 2], cr[y // 2]
            for x in range((width + 1) // 2):
                row_cb[2 * x] = row_cb[2 * x + 1] = np.float32(half_cb[x]) - middle
                row_cr[2 * x] = row_cr[2 * x + 1] = np.float32(half_cr[x]) - middle
        source, target = luma[y], pixels[y]
        for x in range(width):
            grey = gain * np.float32(source[x]) + offset
            red = np.int32(min(max(grey + cr_red * row_cr[x], low), high))
            green = np.int32(
                min(max(grey - cr_green * row_cr[x] - cb_green * row_cb[x], low), high)
            )
            blue = np.int32(min(max(grey + cb_blue * row_cb[x], low), high))
            target[x] = 0xFF000000 | red << 16 | green << 8 | blue
