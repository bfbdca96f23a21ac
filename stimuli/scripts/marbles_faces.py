"""The marbles' cartoon faces and props, drawn on a ball of radius 1."""

import math
from enum import Enum, auto

import numpy as np
from painting import disc, placed, polygon, stroke
from PySide6.QtGui import QColor, QPainter, QRadialGradient

COLOURS = ("#ff5a5f", "#ffa62b", "#ffe14d", "#4fdc6f", "#3fb8ff", "#ee82f5")
INK = "#241640"
GOLD = "#ffd23f"


class Mood(Enum):
    KEEN = auto()
    HAPPY = auto()
    SCARED = auto()
    DIZZY = auto()
    CROSS = auto()
    ASLEEP = auto()


def star(painter: QPainter, colour: str, x: float, y: float, radius: float, turn: float) -> None:
    spokes = [(turn + k * math.pi / 5, radius * (0.45 if k % 2 else 1)) for k in range(10)]
    polygon(painter, colour, [(x + r * math.sin(a), y - r * math.cos(a)) for a, r in spokes])


def crown(painter: QPainter) -> None:
    points = [(-0.45, 0), (-0.6, -0.65), (-0.25, -0.35), (0, -0.8), (0.25, -0.35), (0.6, -0.65)]
    points += [(0.45, 0), (-0.45, 0)]
    polygon(painter, GOLD, points)
    stroke(painter, INK, 0.06, points)
    disc(painter, "#ff3d7f", 0, -0.22, 0.1)


def _arc(x: float, y: float, width: float, sag: float) -> list[tuple[float, float]]:
    return [(x + width * math.cos(a), y + sag * math.sin(a)) for a in np.linspace(0, math.pi, 11)]


def _eye(painter: QPainter, side: int, mood: Mood, gaze: complex, time: float) -> None:
    x, y = 0.36 * side, -0.22
    if mood is Mood.ASLEEP or (mood is not Mood.DIZZY and time % 2.7 < 0.1):
        stroke(painter, INK, 0.09, _arc(x, y, 0.22, 0.14))
        return
    size = 0.42 if mood is Mood.SCARED else 0.33
    disc(painter, INK, x, y, size + 0.04, 1.12)
    disc(painter, "white", x, y, size, 1.12)
    if mood is Mood.DIZZY:
        coil = [(a / 42, side * a + 12 * time) for a in np.linspace(0, 12, 30)]
        stroke(painter, INK, 0.06, [(x + r * math.cos(a), y + r * math.sin(a)) for r, a in coil])
        return
    px, py = x + 0.15 * gaze.real, y + 0.15 * gaze.imag
    disc(painter, INK, px, py, 0.1 if mood is Mood.SCARED else 0.17)
    disc(painter, "white", px - 0.05, py - 0.06, 0.045)
    if mood in (Mood.KEEN, Mood.CROSS):
        stroke(painter, INK, 0.15, [(0.1 * side, -0.46), (0.64 * side, -0.68)])


def _mouth(painter: QPainter, mood: Mood, time: float) -> None:
    if mood is Mood.HAPPY:
        polygon(painter, INK, _arc(0, 0.26, 0.52, 0.55))
        disc(painter, "#ff7096", 0, 0.64, 0.25, 0.6)
        polygon(painter, "white", _arc(0, 0.29, 0.4, 0.14))
    elif mood is Mood.SCARED:
        disc(painter, INK, 0, 0.56, 0.25, 1.25 + 0.15 * math.sin(14 * time))
        disc(painter, "#ff7096", 0, 0.72, 0.15, 0.7)
    elif mood is Mood.DIZZY:
        stroke(painter, "#ff5080", 0.26, [(0.12, 0.55), (0.2 + 0.1 * math.sin(9 * time), 0.85)])
        stroke(painter, INK, 0.09, [(k / 8, 0.45 + 0.06 * (-1) ** k) for k in range(-3, 4)])
    elif mood is Mood.CROSS:
        stroke(painter, INK, 0.11, _arc(0, 0.64, 0.32, -0.22))
    elif mood is Mood.ASLEEP:
        bubble = 0.3 + 0.16 * math.sin(4 * time)
        disc(painter, INK, 0, 0.45, 0.13)
        disc(painter, "#b0d8f6ff", 0.15 + bubble, 0.25, bubble)
    else:
        stroke(painter, INK, 0.38, [(-0.28, 0.48), (0.28, 0.46)])
        stroke(painter, "white", 0.25, [(-0.28, 0.48), (0.28, 0.46)])
        for x in (-0.2, 0, 0.2):
            stroke(painter, INK, 0.035, [(x, 0.34), (x, 0.6)])


def marble(
    painter: QPainter, index: int, mood: Mood, time: float, gaze: complex = 0, tilt: float = 0
) -> None:
    time += 0.43 * index + 0.2
    colour = QColor(COLOURS[index])
    shine = QRadialGradient(-0.35, -0.45, 1.5)
    shine.setStops([(0, colour.lighter(150)), (0.45, colour), (1, colour.darker(150))])
    disc(painter, INK, 0, 0, 1.07)
    disc(painter, shine, 0, 0, 1)
    with placed(painter, 0, 0, degrees=tilt):
        _mouth(painter, mood, time)
        for side in (-1, 1):
            _eye(painter, side, mood, gaze, time)
    if mood is Mood.DIZZY:
        for k in range(3):
            angle = 6 * time + k * math.tau / 3
            star(painter, GOLD, math.cos(angle), -1.2 + 0.25 * math.sin(angle), 0.27, angle)
