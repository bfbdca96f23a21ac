"""The boredom stimulus: a small circle slowly tracing the boundary of a bigger one."""

import math
from pathlib import Path

from encoding import HEIGHT, WIDTH, write_video
from painting import blank, disc, painter_on
from PySide6.QtGui import QColor, QImage

SECONDS = 20
RADIUS = 250
BACKGROUND = "#484848"


def frame_at(time: float) -> QImage:
    image = blank()
    image.fill(QColor(BACKGROUND))
    x, y = WIDTH / 2, HEIGHT / 2
    angle = math.tau * time / SECONDS
    with painter_on(image) as painter:
        disc(painter, "#a0a0a0", x, y, RADIUS + 2)
        disc(painter, BACKGROUND, x, y, RADIUS - 2)
        disc(painter, "#d0d0d0", x + RADIUS * math.sin(angle), y - RADIUS * math.cos(angle), 18)
    return image


def render(target: Path) -> None:
    write_video(target, frame_at, SECONDS, kbps=100)
