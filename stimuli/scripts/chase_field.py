"""The asteroid field: scattered rocks, and those that the choreography depends on."""

import math

import chase_script as script
import numpy as np
from chase_models import rock
from chase_raster import FAR, View
from painting import ease
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

SHAPES = 6
DETAIL = (40, 160, 600)
JAW = 62.0


def _scattered(rng: np.random.Generator) -> np.ndarray:
    count, end = 1500, script.track(47)[2]
    places = np.column_stack(
        [rng.normal(0, 190, count), rng.normal(0, 105, count), rng.uniform(-600, end, count)]
    )
    sizes = 2 + 30 * rng.random(count) ** 4
    times = np.arange(0, script.SECONDS, 0.04)
    lanes = [script.track(t) for t in times] + [script.camera(t).eye for t in times]
    lanes += [script.hunter_at(i, t) for i in range(script.BOSS) for t in times if t < 35]
    clear = KDTree(lanes).query(places)[0] > 1.3 * sizes + 9
    boss = [script.hunter_at(script.BOSS, t) for t in times if 33 < t < 47]
    clear &= KDTree(boss).query(places)[0] > 1.3 * sizes + 28
    return np.column_stack([places, sizes, np.full(count, np.inf)])[clear]


def _staged() -> list[tuple[float, ...]]:
    """Rows of x, y, z, size and the time at which the rock is destroyed."""
    rocks = [(*script.track(script.BLAST, -48), 10, script.BLAST)]
    for index, time in enumerate(script.NEAR_MISSES):
        # On the outside of the bend, so that the hero seems to swerve round it.
        side = -math.copysign(1, script.track(time)[0])
        rocks.append((*(script.track(time) + np.array([side * 23, 0, 0])), 14, np.inf))
        if index % 2:
            rocks.append((*(script.track(time, -25) + np.array([0, -18, 0])), 11, np.inf))
    for index, time in enumerate(script.CRASHES[: script.BOSS]):
        rocks.append((*(script.hunter_at(index, time) + np.array([0, 0, 7])), 7, time))
    for time in script.ARCHES:
        for angle in np.arange(9) * math.tau / 9 + time:
            spoke = 29 * np.array([math.cos(angle), math.sin(angle), 0])
            rocks.append((*(script.track(time) + spoke), 10, np.inf))
    return rocks


class Field:
    def __init__(self, rng: np.random.Generator) -> None:
        self.meshes = [[rock(shape, points) for points in DETAIL] for shape in range(SHAPES)]
        self._jaw = rock(2, 2500)
        self._rocks = np.concatenate([_scattered(rng), _staged()])
        self._spins = rng.normal(0, 0.8, (len(self._rocks), 3)) / np.sqrt(self._rocks[:, 3:4])

    def draw(self, view: View, time: float) -> None:
        places, sizes = self._rocks[:, :3], self._rocks[:, 3]
        seen = (places - view.eye) @ view.axes
        distance = np.linalg.norm(seen, axis=1)
        ahead = seen[:, 2] + 2 * sizes > 0.65 * distance
        shown = np.flatnonzero(ahead & (distance < FAR) & (time < self._rocks[:, 4]))
        turns = Rotation.from_rotvec(self._spins * (script.world_time(time) + 20)).as_matrix()
        for i in shown[np.argsort(-distance[shown])]:
            detail = 0 if sizes[i] < 4 else 1 if sizes[i] < 9 else 2
            view.mesh(self.meshes[i % SHAPES][detail], places[i], turns[i], sizes[i])
        gap = 55 * (1 - ease(time, 37, 42)) + 2.4 - 7 * ease(time, 43.5, 44.6)
        gap += 14 * max(time - script.CRASHES[script.BOSS], 0)
        for side in (-1, 1):
            turn = Rotation.from_euler("xy", (side + 0.08 * script.world_time(time), 0)).as_matrix()
            reach = JAW * (-side * self._jaw.corners[..., 0]).max()
            place = script.track(script.SQUEEZE, -8) + np.array([side * (reach + gap), 0, 0])
            if np.linalg.norm(place - view.eye) < FAR:
                view.mesh(self._jaw, place, turn, JAW)
