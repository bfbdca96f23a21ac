"""Pursuit: follow each of ten tangled lines with the eyes, to its end."""

import math
from collections.abc import Iterator
from itertools import pairwise

from physiolab.protocol.board import Board, Box, Label, Line, Patch, Point, Shape, Spot
from physiolab.protocol.tasks.order import Order

_LINES, _POINTS = 10, 20
# By level: how often the lines change places, and how far one may move each time.
_LEVELS = ((3, 3.0), (5, 5.0), (8, 7.0))
_AREA = Box(16, 13, 166, 85)


def pursuit(order: Order) -> Iterator[Board]:
    rng, (stages, reach) = order.random, _LEVELS[order.level]
    rows = [list(range(_LINES))]
    for _ in range(stages):
        aims = [row + rng.uniform(-reach, reach) for row in rows[-1]]
        rows.append([sorted(aims).index(aim) for aim in aims])
    lines: list[Shape] = []
    for own in zip(*rows, strict=True):
        # Uneven spacing makes it rarer for three lines to cross at one point.
        heights = [
            row + 0.5 + rng.uniform(-0.25, 0.25) * (0 < i < stages) for i, row in enumerate(own)
        ]
        points: list[Point] = [
            _AREA.at((stage + t) / stages, (a + (b - a) * (1 - math.cos(math.pi * t)) / 2) / _LINES)
            for stage, (a, b) in enumerate(pairwise(heights))
            for t in (i / _POINTS for i in range(_POINTS + 1))
        ]
        lines.append(Line(tuple(points), 0.35))
    ends = Box(183, _AREA.top, 11, _AREA.height).grid(1, _LINES, 1)
    lines += [Label(box, str(number)) for number, box in enumerate(ends, 1)]
    for line in rng.sample(range(_LINES), _LINES):
        x, y = _AREA.at(0, (line + 0.5) / _LINES)
        arrow = Patch(((x - 7, y - 3), (x - 0.5, y), (x - 7, y + 3)), "accent")
        solution = frozenset({rows[-1][line]})
        yield Board(
            order.words.tasks.pursuit, (*lines, arrow), "one", tuple(map(Spot, ends)), "", solution
        )
