"""Draw the marble course."""

import math

import numpy as np
from encoding import FPS, HEIGHT, WIDTH
from marbles_faces import GOLD, INK, star
from marbles_race import COURSE, FINISH, SIDE, Kind, Race, Rod, pose
from painting import disc, ease, placed, polygon, stroke
from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter


def backdrop(painter: QPainter, depth: float) -> None:
    hue = (0.74 - 0.27 * math.sin(math.pi * depth / FINISH) ** 2) % 1
    painter.fillRect(0, 0, WIDTH, HEIGHT, QColor.fromHsvF(hue, 0.66, 0.52))
    for x, y, size in np.random.default_rng(1).random((16, 3)):
        y = (y * 1100 - depth * (0.15 + 0.2 * size)) % 1100 - 190
        disc(painter, "#0effffff", x * WIDTH, y, 50 + 120 * size)


def _bar(painter: QPainter, colour: str, rod: Rod) -> None:
    ends = [(-rod.reach, 0), (rod.reach, 0)]
    stroke(painter, INK, 2 * rod.thickness + 6, ends)
    stroke(painter, colour, 2 * rod.thickness - 2, ends)
    stroke(painter, "#60ffffff", 5, [(x, -6) for x, _ in ends])


def _glove(painter: QPainter, wall: float) -> None:
    side = math.copysign(1, wall)
    coils = np.linspace(70 * side, wall, 15)
    stroke(painter, "#d5dcf0", 7, [(x, 24 * (-1) ** k) for k, x in enumerate(coils)])
    stroke(painter, INK, 36, [(68 * side, -30), (68 * side, 30)])
    stroke(painter, "white", 28, [(68 * side, -30), (68 * side, 30)])
    for x, y, radius in ((0, 0, 66), (16 * side, -44, 27)):
        disc(painter, INK, x, y, radius + 4)
        disc(painter, "#f0384f", x, y, radius)
    disc(painter, "#70ffffff", -30 * side, -20, 12, 1.5)


def _obstacle(painter: QPainter, rod: Rod, x: float, time: float, jolt: float, due: float) -> None:
    if rod.kind == Kind.GLOVE:
        _glove(painter, math.copysign(SIDE, rod.x) - x)
    elif rod.kind in (Kind.PEG, Kind.BUMPER):
        size = rod.thickness * (1 + 0.25 * jolt)
        disc(painter, INK, 0, 0, size + 4)
        disc(painter, "#e9f6ff", 0, 0, size)
        disc(painter, "#ff4f9a" if rod.kind == Kind.BUMPER else "#62e3e0", 0, 0, size * 0.78)
        if rod.kind == Kind.BUMPER:
            star(painter, GOLD, 0, 0, size * 0.6, time + jolt)
    elif rod.kind == Kind.GATE:
        left = rod.reach * (1 - ease(time, due - 0.1, due + 0.08))
        for side in (-1, 1) if left else ():
            with placed(painter, side * (rod.reach - left / 2), 0):
                _bar(painter, "#ff5d5d", rod._replace(reach=left / 2))
                for stripe in np.arange(-left / 2 + 14, left / 2, 44):
                    stroke(painter, "white", 11, [(stripe - 5, 9), (stripe + 5, -9)])
    elif rod.kind == Kind.BELT:
        _bar(painter, "#50506e", rod)
        way = math.copysign(7, rod.drag)
        for mark in np.arange(-rod.reach + time * way * 30 % 60, rod.reach, 60):
            stroke(painter, GOLD, 5, [(mark - way, -9), (mark + way, 0), (mark - way, 9)])
    elif rod.kind == Kind.PADDLE:
        _bar(painter, "#ffb84d", rod)
        disc(painter, INK, 0, 0, 24)
        disc(painter, "white", 0, 0, 17)
    else:
        _bar(painter, "#62e3e0", rod)


def course(painter: QPainter, race: Race, time: float, depth: float) -> None:
    for column in range(28):
        for row in range(3):
            square = QRectF(-SIDE + 40 * column, FINISH + 40 * row, 40, 40)
            painter.fillRect(square, QColor("white" if (row + column) % 2 else INK))
    frame = round(time * FPS)
    recent = slice(max(frame - 7, 0), frame + 1)
    for index, rod in enumerate(COURSE):
        if abs(rod.y - depth) < 950:
            hits = ((race.struck[recent] == index) & (race.knocks[recent] > 120)).any(axis=1)
            jolt = (np.flatnonzero(hits)[-1] / 7) ** 2 if hits.any() else 0
            x, angle = pose(np.array(rod, float), time)
            with placed(painter, x, rod.y, degrees=math.degrees(angle)):
                _obstacle(painter, rod, x, time, jolt, min(race.opens[index], 1e6))
    top, bottom = depth - 900, depth + 900
    for x in (-SIDE, SIDE):
        polygon(painter, INK, [(x, top), (3 * x, top), (3 * x, bottom), (x, bottom)])
        stroke(painter, "#b79cff", 12, [(x * 1.01, top), (x * 1.01, bottom)])
