"""The marble course and its physics. Lengths are in pixels and y points down."""

import math
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from encoding import FPS
from numba import njit

# Chosen for many lead changes, a close finish and a straggler.
SEED = 122
SECONDS = 55
START = 3.0
COUNT = 6
RADIUS = 36.0
SIDE = 560.0
FINISH = 7180.0
GRAVITY = 1000.0
SUBSTEPS = 20
GATE_WAIT = 3.4


class Kind(IntEnum):
    RAMP = 0
    PEG = 1
    BUMPER = 2
    PADDLE = 3
    GATE = 4
    BELT = 5
    GLOVE = 6


class Rod(NamedTuple):
    """Every obstacle is a capsule, which may spin, sway sideways or drag like a belt."""

    kind: int
    x: float
    y: float
    thickness: float
    reach: float = 0.0
    angle: float = 0.0
    spin: float = 0.0
    sway: float = 0.0
    drag: float = 0.0


class Race(NamedTuple):
    places: np.ndarray  # frame, marble, (x, y, roll)
    knocks: np.ndarray  # frame, marble: the hardest impact speed
    struck: np.ndarray  # frame, marble: the rod behind that impact, or -1 for anything else
    opens: np.ndarray  # rod: when a gate opens
    finishes: np.ndarray  # marble: when it crosses the line


def _between(kind: Kind, x0: float, y0: float, x1: float, y1: float, drag: float = 0) -> Rod:
    reach, angle = math.hypot(x1 - x0, y1 - y0) / 2, math.atan2(y1 - y0, x1 - x0)
    return Rod(kind, (x0 + x1) / 2, (y0 + y1) / 2, 16, reach, angle, drag=drag)


def _funnel(top: float, gap: float, gated: bool) -> list[Rod]:
    rods = [_between(Kind.RAMP, s * SIDE, top, s * gap, top + 230) for s in (-1, 1)]
    return [_between(Kind.GATE, -gap, top + 234, gap, top + 234), *rods] if gated else rods


def _lattice(kind: Kind, top: float, rows: int, pitch: float, thickness: float) -> list[Rod]:
    spots = [
        ((column + row % 2 / 2) * pitch, top + row * pitch * 0.75)
        for row in range(rows)
        for column in range(-4, 5)
    ]
    return [Rod(kind, x, y, thickness) for x, y in spots if abs(x) < SIDE - thickness - 80]


def _windmill(x: float, y: float, reach: float, spin: float) -> list[Rod]:
    return [Rod(Kind.PADDLE, x, y, 14, reach, angle, spin) for angle in (0, math.pi / 2)]


COURSE = [
    _between(Kind.GATE, -SIDE, 52, SIDE, 52),
    *_lattice(Kind.PEG, 250, 5, 180, 17),
    *_funnel(900, 110, gated=False),
    *_windmill(0, 1390, 170, 2.2),
    *_windmill(-330, 1640, 135, 2.6),
    *_windmill(330, 1640, 135, -2.6),
    *_funnel(1850, 130, gated=True),
    *_lattice(Kind.BUMPER, 2330, 4, 280, 52),
    _between(Kind.RAMP, -SIDE, 3130, 330, 3340),
    _between(Kind.BELT, -300, 3640, SIDE, 3520, drag=-400),
    *_funnel(3800, 130, gated=True),
    Rod(Kind.PEG, 0, 4200, 30),
    Rod(Kind.GLOVE, -250, 4400, 66, sway=240),
    Rod(Kind.GLOVE, 250, 4620, 66, sway=-240),
    _between(Kind.BELT, -SIDE, 4800, -100, 4880, drag=700),
    _between(Kind.BELT, 100, 4880, SIDE, 4800, drag=-700),
    Rod(Kind.GLOVE, -130, 5110, 66, sway=300),
    *_funnel(5330, 130, gated=True),
    *_windmill(0, 5820, 150, -2.8),
    *_lattice(Kind.BUMPER, 6130, 2, 280, 52),
    *_funnel(6540, 90, gated=False),
    *_windmill(0, 6960, 105, 1.8),
    _between(Kind.RAMP, -SIDE, FINISH + 260, SIDE, FINISH + 260),
]


@njit
def pose(rod: np.ndarray, time: float) -> tuple[float, float]:
    """Return a rod's x and angle."""
    return rod[1] + rod[7] * math.sin(3.2 * time), rod[5] + rod[6] * time


@njit
def _bounce(marble: np.ndarray, rod: np.ndarray, time: float) -> float:
    kind, _, y, thickness, reach, _, spin, sway, drag = rod
    x, angle = pose(rod, time)
    cos, sin = math.cos(angle), math.sin(angle)
    along = min(max((marble[0] - x) * cos + (marble[1] - y) * sin, -reach), reach)
    nx, ny = marble[0] - x - along * cos, marble[1] - y - along * sin
    gap = math.hypot(nx, ny)
    if gap >= RADIUS + thickness:
        return 0.0
    nx, ny = nx / gap, ny / gap
    marble[0] += nx * (RADIUS + thickness - gap)
    marble[1] += ny * (RADIUS + thickness - gap)
    vx = marble[2] + spin * along * sin - 3.2 * sway * math.cos(3.2 * time)
    vy = marble[3] - spin * along * cos
    impact = max(-vx * nx - vy * ny, 0.0)
    push = 1.5 * impact + (340 if kind == Kind.BUMPER.value else 0)
    marble[2] += push * nx + drag * cos * 0.003
    marble[3] += push * ny + drag * sin * 0.003
    marble[5] = (vy * nx - vx * ny) / RADIUS
    return push / 1.5


@njit
def _jostle(one: np.ndarray, other: np.ndarray) -> float:
    gap = math.hypot(one[0] - other[0], one[1] - other[1])
    if gap >= 2 * RADIUS:
        return 0.0
    normal = (one[:2] - other[:2]) / gap
    impact = max(((other[2:4] - one[2:4]) * normal).sum(), 0.0)
    for marble, sign in ((one, 1), (other, -1)):
        marble[:2] += sign * normal * (RADIUS - gap / 2)
        marble[2:4] += sign * normal * 0.9 * impact
    return impact


@njit
def _run(rods: np.ndarray, marbles: np.ndarray) -> tuple[np.ndarray, ...]:
    frames, step = SECONDS * FPS, 1 / (FPS * SUBSTEPS)
    places = np.zeros((frames, COUNT, 3))
    knocks, struck = np.zeros((frames, COUNT)), np.full((frames, COUNT), -1)
    opens, finishes = np.full(len(rods), np.inf), np.full(COUNT, np.inf)
    opens[0] = START
    for tick in range(frames * SUBSTEPS):
        frame, time = tick // SUBSTEPS, tick * step
        for i in range(COUNT):
            marble = marbles[i]
            marble[3] += (GRAVITY - 1.1 * marble[3]) * step
            marble[2] *= 1 - 0.2 * step
            marble[0] += marble[2] * step
            marble[1] += marble[3] * step
            marble[4] += marble[5] * step
            if abs(marble[0]) > SIDE - RADIUS:
                marble[2] = -0.7 * math.copysign(marble[2], marble[0])
                marble[0] = math.copysign(SIDE - RADIUS, marble[0])
            for j in range(len(rods)):
                if time < opens[j] and abs(rods[j, 2] - marble[1]) < 260:
                    impact = _bounce(marble, rods[j], time)
                    if impact > knocks[frame, i]:
                        knocks[frame, i], struck[frame, i] = impact, j
                    # Gates hold up the leader, which keeps the field together.
                    if impact and j and rods[j, 0] == Kind.GATE.value:
                        gathered = marbles[:, 1].min() > rods[j, 2] - 260
                        opens[j] = min(opens[j], time + (0.5 if gathered else GATE_WAIT))
            for j in range(i):
                impact = _jostle(marble, marbles[j])
                for k in (i, j):
                    if impact > knocks[frame, k]:
                        knocks[frame, k], struck[frame, k] = impact, -1
            if marble[1] > FINISH:
                finishes[i] = min(finishes[i], time)
            places[frame, i] = marble[0], marble[1], marble[4]
    return places, knocks, struck, opens, finishes


def simulate(seed: int = SEED) -> Race:
    marbles = np.zeros((COUNT, 6))
    marbles[:, 0] = np.linspace(-340, 340, COUNT) + np.random.default_rng(seed).normal(0, 9, COUNT)
    return Race(*_run(np.array(COURSE, float), marbles))
