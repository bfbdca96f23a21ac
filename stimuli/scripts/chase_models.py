"""Low-polygon models. Ships point along +z with +y up."""

from typing import NamedTuple

import numpy as np
from scipy.spatial import ConvexHull

Colour = tuple[float, float, float]
Corner = tuple[float, float, float]


class Mesh(NamedTuple):
    corners: np.ndarray  # triangle, corner, axis
    normals: np.ndarray
    colours: np.ndarray  # triangle, (red, green, blue, how much it shines by itself)


def _mesh(corners: np.ndarray, inside: np.ndarray, colours: np.ndarray) -> Mesh:
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    normals *= np.sign((normals * (corners[:, 0] - inside)).sum(axis=1, keepdims=True))
    return Mesh(corners, normals / np.linalg.norm(normals, axis=1, keepdims=True), colours)


def _hull(points: np.ndarray, colour: Colour, glow: float) -> Mesh:
    corners = points[ConvexHull(points).simplices]
    return _mesh(corners, points.mean(axis=0), np.tile((*colour, glow), (len(corners), 1)))


def _pod(x: float, y: float, rings: list[Corner], colour: Colour, glow: float = 0) -> Mesh:
    """A body through rings of (z, half width, half height)."""
    angles = np.arange(8) * np.pi / 4 + np.pi / 8
    points = [(x + w * np.cos(a), y + h * np.sin(a), z) for z, w, h in rings for a in angles]
    return _hull(np.array(points), colour, glow)


def _fin(outline: list[Corner], colour: Colour, glow: float = 0) -> Mesh:
    points, depth = np.array(outline), np.array([0.05, 0.08, 0])
    return _hull(np.concatenate([points + depth, points - depth]), colour, glow)


def _ship(middle: list[Mesh], right: list[Mesh]) -> Mesh:
    flip = np.array([-1, 1, 1])
    left = [Mesh(part.corners * flip, part.normals * flip, part.colours) for part in right]
    return Mesh(*(np.concatenate(arrays) for arrays in zip(*middle, *right, *left, strict=True)))


def hero() -> Mesh:
    white, orange, steel = (0.95, 0.97, 1.0), (1.0, 0.45, 0.08), (0.35, 0.42, 0.55)
    middle = [
        _pod(0, 0, [(-2.4, 0.5, 0.35), (-1, 0.9, 0.6), (1, 0.7, 0.45), (3, 0.35, 0.22)], white),
        _pod(0, 0, [(3, 0.35, 0.22), (4.3, 0.05, 0.04)], orange),
        _pod(0, 0.4, [(-0.9, 0.2, 0.2), (0.2, 0.45, 0.5), (2, 0.15, 0.05)], (0.1, 0.7, 1), 0.5),
    ]
    right = [
        _fin([(0.6, 0, 1.3), (0.6, 0, -1.8), (3, -0.3, -2.2), (3, -0.3, -0.9)], white),
        _fin([(3, -0.3, -2.2), (3, -0.3, -0.9), (4, -0.45, -1.8), (4, -0.45, -2.6)], orange, 0.3),
        _fin([(1.2, 0.4, -0.8), (1.2, 0.4, -2.2), (1.8, 1.7, -2.9), (1.8, 1.7, -2.3)], orange, 0.3),
        _pod(1.2, 0.1, [(-2.6, 0.42, 0.42), (-1.6, 0.55, 0.55), (0.4, 0.35, 0.35)], steel),
        _pod(4, -0.45, [(-2.7, 0.14, 0.14), (0.6, 0.05, 0.05)], white),
    ]
    return _ship(middle, right)


def hunter() -> Mesh:
    dark, red, eye = (0.72, 0.6, 0.7), (0.9, 0.1, 0.18), (1.0, 0.85, 0.2)
    middle = [_pod(0, 0, [(-2.5, 0.6, 0.5), (0, 1.5, 1.1), (2.2, 0.9, 0.5)], dark)]
    right = [
        _fin([(1, 0, 1), (1, 0, -1.8), (3.6, 0.7, -1.6), (3.6, 0.7, 0.2)], dark),
        _fin([(3.6, 0.7, -2.2), (3.6, 0.7, 0.8), (4.2, -0.9, 0), (3, -1.2, 4.6)], red, 0.35),
        _fin([(3.6, 0.7, -1.8), (3.6, 0.7, 0.4), (2.9, 2.3, 2.2)], red, 0.35),
        _fin([(0.5, 0.8, 0), (0.5, 0.5, -2), (1, 2.2, -2.6)], red, 0.2),
        _fin([(0.15, 0.15, 2.3), (0.95, 0.6, 2.1), (0.7, 0.1, 2.3)], eye, 1),
        _pod(1.2, 0.1, [(-2.6, 0.45, 0.45), (-0.5, 0.55, 0.55)], dark),
        *(
            _fin([(x, -0.3, 2.2), (x + 0.2, -0.3, 2.2), (x, -1, 2.5)], (1, 1, 1), 0.6)
            for x in (0.15, 0.5)
        ),
    ]
    return _ship(middle, right)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def rock(seed: int, points: int) -> Mesh:
    rng = np.random.default_rng(seed)
    height = 1 - (2 * np.arange(points) + 1) / points
    turn, ring = np.arange(points) * np.pi * (3 - 5**0.5), np.sqrt(1 - height**2)
    sphere = np.stack([ring * np.cos(turn), height, ring * np.sin(turn)], axis=1)
    radius = np.ones(points)
    for frequency in np.geomspace(1.5, 11, 16):
        wave = sphere @ rng.normal(size=3) * frequency + rng.uniform(0, 6)
        radius += 0.085 / frequency * np.sin(wave)
    dents = np.zeros(points)
    for centre in _unit(rng.normal(size=(16, 3))):
        width = rng.uniform(0.14, 0.4)
        dents += 0.4 * width * np.exp(-((np.linalg.norm(sphere - centre, axis=1) / width) ** 4))
    # Without this, finely divided rocks look polished.
    radius += rng.normal(0, 0.42 / points**0.5, points)
    faces = ConvexHull(sphere).simplices
    tone = rng.normal(1 - 2 * dents[faces].mean(axis=1), 0.025)[:, None]
    colours = tone * (rng.uniform(0.6, 0.74), 0.54, rng.uniform(0.46, 0.58), 0)
    return _mesh((sphere * (radius - dents)[:, None])[faces], np.zeros(3), colours)
