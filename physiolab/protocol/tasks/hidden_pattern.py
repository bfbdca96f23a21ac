"""Hidden Pattern: which drawings contain the model figure, the same size and way up?"""

from collections.abc import Iterator
from itertools import pairwise, product
from random import Random

from physiolab.protocol.board import Board, Box, Label, Line, Shape, Spot
from physiolab.protocol.tasks.order import Order

Node = tuple[int, int]
Figure = frozenset[tuple[Node, Node]]
"""Edges of a lattice, each with its lesser node first."""
# By level: the lattice's side, the model's edges, all edges, and those that a decoy lacks.
_LEVELS = ((3, 4, 7, 2), (3, 5, 11, 1), (4, 5, 19, 1))
_MODEL_SIDE = 3


def _edges(side: int) -> list[tuple[Node, Node]]:
    nodes = list(product(range(side), range(side)))
    return [
        (a, b)
        for a in nodes
        for b in nodes
        if a < b and max(abs(a[0] - b[0]), abs(a[1] - b[1])) == 1
    ]


def _model(size: int, rng: Random) -> Figure:
    """A path that is as wide and as high as the smallest lattice."""
    edges = _edges(_MODEL_SIDE)
    while True:
        path = [(rng.randrange(_MODEL_SIDE), rng.randrange(_MODEL_SIDE))]
        while len(path) <= size and (
            ways := [b for e in edges if path[-1] in e for b in e if b not in path]
        ):
            path.append(rng.choice(ways))
        if len(path) > size and all(
            len(set(axis)) == _MODEL_SIDE for axis in zip(*path, strict=True)
        ):
            return frozenset((min(a, b), max(a, b)) for a, b in pairwise(path))


def _placements(model: Figure, side: int) -> list[Figure]:
    return [
        frozenset(((a[0] + x, a[1] + y), (b[0] + x, b[1] + y)) for a, b in model)
        for x, y in product(range(side - _MODEL_SIDE + 1), repeat=2)
    ]


def _drawing(placements: list[Figure], level: int, target: bool, rng: Random) -> Figure:
    side, _, size, lacking = _LEVELS[level]
    drawing = set(rng.choice(placements))
    left_out = set(rng.sample(sorted(drawing), 0 if target else lacking))
    drawing -= left_out
    spare = [edge for edge in _edges(side) if edge not in drawing | left_out]
    for edge in rng.sample(spare, len(spare)):
        completes = any(placement <= drawing | {edge} for placement in placements)
        if len(drawing) < size and (target or not completes):
            drawing.add(edge)
    return frozenset(drawing)


def _lines(figure: Figure, side: int, cell: Box, step: float) -> list[Line]:
    left, top = (middle - step * (side - 1) / 2 for middle in cell.centre)
    return [
        Line(tuple((left + step * x, top + step * y) for x, y in edge), 0.55)
        for edge in sorted(figure)
    ]


def hidden_pattern(order: Order) -> Iterator[Board]:
    rng, words, (side, size, *_) = order.random, order.words.tasks, _LEVELS[order.level]
    model = _model(size, rng)
    placements, step = _placements(model, side), 22 / (side - 1)
    shown, cells = Box(4, 38, 30, 30), Box(38, 22, 158, 64).grid(5, 2, 2)
    fixed: list[Shape] = [Label(Box(4, 30, 30, 7), words.model, ink="faint")]
    fixed += [Line(line.points, 0.8, "accent") for line in _lines(model, _MODEL_SIDE, shown, step)]
    for _ in range(5):
        targets, shapes = order.targets(len(cells), 4), list(fixed)
        for i, cell in enumerate(cells):
            shapes += _lines(_drawing(placements, order.level, i in targets, rng), side, cell, step)
        spots = tuple(map(Spot, cells))
        yield Board(words.hidden_pattern, tuple(shapes), "any", spots, words.done, targets)
