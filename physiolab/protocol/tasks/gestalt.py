"""Gestalt Completion: name the thing of which only fragments are shown."""

import math
from collections.abc import Iterator
from itertools import product
from random import Random

from physiolab.protocol.board import Board, Box, Label, Patch, Point, Shape, Spot
from physiolab.protocol.tasks.order import Order
from physiolab.protocol.tasks.silhouettes import SILHOUETTES

_FRAME, _NAMES = Box(12, 13, 84, 84), Box(108, 16, 86, 78)
_CELLS = 15
# By level: how many of every nine cells are wiped out, stray fragments, and the greatest tilt.
_LEVELS = ((3, 0, 0), (4, 7, 15), (5, 18, 28))


def gestalt_completion(order: Order) -> Iterator[Board]:
    """Each level has its own third of the pictures, so none is known from another block."""
    words, rng = order.words.tasks, order.random
    names = sorted(SILHOUETTES, key=lambda thing: words.pictures.get(thing, thing))
    boxes = _NAMES.grid(3, len(names) // 3, 2)
    labels = [
        Label(box, words.pictures.get(thing, thing))
        for box, thing in zip(boxes, names, strict=True)
    ]
    things = Random(order.person).sample(sorted(SILHOUETTES), len(names))[order.level :: 3]
    for thing in rng.sample(things, len(things)):
        shapes: tuple[Shape, ...] = (*_fragments(thing, order.level, rng), *labels)
        solution = frozenset({names.index(thing)})
        yield Board(words.gestalt_completion, shapes, "one", tuple(map(Spot, boxes)), "", solution)


def _fragments(thing: str, level: int, rng: Random) -> Iterator[Patch]:
    wiped, strays, tilt = _LEVELS[level]
    angle, side = math.radians(rng.uniform(-tilt, tilt)), rng.choice((-1, 1))

    def placed(point: Point) -> Point:
        x, y = side * (point[0] - 50) / 118, (point[1] - 50) / 118
        cos, sin = math.cos(angle), math.sin(angle)
        return _FRAME.at(0.5 + x * cos - y * sin, 0.5 + x * sin + y * cos)

    for polygon in SILHOUETTES[thing]:
        yield Patch(tuple(map(placed, polygon)))
    mesh = {
        (x, y): _FRAME.at(*((n + rng.uniform(-0.38, 0.38)) / _CELLS for n in (x, y)))
        for x, y in product(range(_CELLS + 1), repeat=2)
    }

    def cell(x: int, y: int) -> tuple[Point, ...]:
        return mesh[x, y], mesh[x + 1, y], mesh[x + 1, y + 1], mesh[x, y + 1]

    # The same share of every neighbourhood, so that no part of the thing is lost altogether.
    for left, top in product(range(0, _CELLS, 3), repeat=2):
        for x, y in rng.sample(list(product(range(3), repeat=2)), wiped):
            yield Patch(cell(left + x, top + y), "ground")
    for _ in range(strays):
        yield Patch(cell(rng.randrange(_CELLS), rng.randrange(_CELLS))[:3])
