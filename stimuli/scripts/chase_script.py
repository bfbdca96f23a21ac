"""The chase's choreography: where the ships and the camera are at each second."""

import math
from typing import NamedTuple

import numpy as np
from painting import ease
from scipy.spatial.transform import Rotation

SECONDS = 54
SPEED = 95.0
BOSS = 3
BOSS_SIZE = 6.0
COCKPIT = (20, 26)
BLAST = 24.3
ARCHES = (26.9, 27.7, 28.5, 29.3, 30.1, 31.0)
SQUEEZE = 42.0
WARP = 51.6
# When each hunter meets its rock; the last is the boss.
CRASHES = (18.0, 31.25, 34.6, 44.6)
NEAR_MISSES = (10.2, 11.6, 13.0, 14.3, 15.4, 20.8, 21.7, 22.6, 25.4, 38.6)
VOLLEYS = (7.2, 8.2, 9.5, 10.5, 11.5, 12.5, 13.5, 14.5, 16.3, 17.1, 21, 22, 27, 28, 29, 30.3)
BOSS_VOLLEYS = (36, 37, 38.2, 39.2)
HERO_VOLLEYS = (23.2, 23.6, 24.0)
CUTS = (4, 9, 16, 20, 26, 30, 33, 38, 41, 43, 45.2, 48)

_TIMES = np.linspace(-5, SECONDS + 10, 6901)
_PACE = np.array([1 - 0.78 * ease(t, 41, 41.6) * (1 - ease(t, 43, 43.6)) for t in _TIMES])
_WORLD = _TIMES[0] + (np.cumsum(_PACE) - 1) * (_TIMES[1] - _TIMES[0])


class Camera(NamedTuple):
    eye: np.ndarray
    target: np.ndarray
    roll: float = 0.0
    zoom: float = 0.75


def world_time(time: float) -> float:
    """Runs slowly through the squeeze."""
    return float(np.interp(time, _TIMES, _WORLD))


def track(time: float, behind: float = 0.0) -> np.ndarray:
    t = world_time(time) - behind / SPEED
    weave = ease(t, 3, 9) * (1 - 0.7 * ease(t, 25, 27)) * (1 - ease(t, 38, 40.5))
    x = 17 * math.sin(1.15 * t) + 5 * math.sin(2.3 * t + 1)
    return np.array([weave * x, weave * 9 * math.sin(0.9 * t + 2), SPEED * t])


def hero_at(time: float) -> np.ndarray:
    return track(time) + np.array([0, 0, 420 * max(time - WARP, 0) ** 3])


def hunter_at(index: int, time: float) -> np.ndarray:
    if index == BOSS:
        # It drops back on the run-in, which leaves the hero room to get clear.
        behind = 62 + 420 * (1 - ease(time, 30.5, 35.2)) + 120 * ease(time, 38.5, 41)
        return track(time, behind) + np.array([0, 9 * (1 - ease(time, 39, 42)), 0])
    late = 1 - ease(time, 2.5, 7)
    x, y, behind = ((-10, 1, 20), (9, 2, 25), (-2, 6, 34))[index]
    swerve = ease(time, CRASHES[index] - 1.2, CRASHES[index] + 0.3)
    x += (-12, 12, -16)[index] * swerve + 2 * math.sin(2 * time + 2 * index)
    return track(time, behind + 190 * late) + np.array([x * (1 + 2 * late), y + 14 * late, 0])


def facing(direction: np.ndarray, roll: float) -> np.ndarray:
    """Return the right, up and forward axes as columns."""
    forward = direction / np.linalg.norm(direction)
    right = np.cross((0, 1, 0), forward)
    right /= np.linalg.norm(right)
    level = np.stack([right, np.cross(forward, right), forward], axis=1)
    return level @ Rotation.from_euler("z", roll).as_matrix()


def _bank(time: float, behind: float) -> float:
    bend = track(time + 0.1, behind) - 2 * track(time, behind) + track(time - 0.1, behind)
    return -1.9 * bend[0] + 0.1 * math.sin(1.7 * time + behind)


def hero_turn(time: float) -> np.ndarray:
    rolls = sum(ease(time, start, start + 1.3) for start in (1.4, 12.4, 28, 36.9, 48.6))
    knife = ease(time, 40.3, 41.4) * (1 - ease(time, 43.6, 44.6))
    roll = _bank(time, 0) + math.tau * rolls + math.pi / 2 * knife
    return facing(track(time + 0.05) - track(time), roll)


def hunter_turn(index: int, time: float) -> np.ndarray:
    heading = track(time + 0.05, 25) - track(time, 25)
    return facing(heading, _bank(time, 25 + 8 * index))


def camera(time: float) -> Camera:
    hero = track(time)

    def near(x: float, y: float, z: float) -> np.ndarray:
        return hero + np.array([x, y, z])

    def follow(behind: float, x: float, y: float) -> np.ndarray:
        return 0.55 * near(x, y, -behind) + 0.45 * (track(time, behind) + np.array([x, y, 0]))

    match int(np.searchsorted(CUTS, time, side="right")):
        case 0:
            angle = 0.5 + 2.0 * ease(time, -0.6, 4.4)
            return Camera(near(15 * math.sin(angle), 4, -17 * math.cos(angle)), near(0, 0.5, 1))
        case 1:
            return Camera(near(5 - 1.6 * (time - 4), 3.5, 16), near(0, 2, -14), 0.08, 0.85)
        case 2:
            return Camera(follow(15, 0, 4), near(0, 1, 22), 0.3 * _bank(time, 10), 0.62)
        case 3:
            return Camera(near(9, 4, 15), near(-4, 0, -14), -0.12, 0.75)
        case 4:
            return Camera(near(0, 0.5, 0), track(time, -40), 0.45 * _bank(time, 0), 0.6)
        case 5:
            return Camera(follow(17, 0, 3), near(0, 0, 25), 0.5 * math.sin(time - 26), 0.55)
        case 6:
            return Camera(near(-4, 2.5, 16), near(3, 1, -16), 0.15, 0.75)
        case 7:
            return Camera(near(5, -0.5, 17), near(0, 5, -25), -0.1, 0.8 + 0.05 * (time - 33))
        case 8:
            return Camera(follow(17, 0, 4), near(0, 2, 30), 0, 0.62)
        case 9:
            return Camera(near(0.3, 1.5, -15), near(0, 0, 10), 0.14 * (time - 41), 0.7)
        case 10:
            gap = track(SQUEEZE)
            return Camera(gap + np.array([12, 26, 12 * (time - 43) - 150]), gap, -0.1, 0.8)
        case 11:
            eye = near(6, 4, 24)
            return Camera(eye, near(0, 2, -40), 0.06, 0.9 + 0.3 * ease(time, 45, 48))
        case _:
            swing = 1 - ease(time, 47.5, 51.3)
            return Camera(near(3 + 10 * swing, 3.5, -17 + 8 * swing), near(-2, 1, 14 - 12 * swing))
