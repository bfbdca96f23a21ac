"""A small depth-buffered 3D renderer: lit triangles, glows and a sky."""

import math

import numpy as np
from chase_models import Mesh
from noise import fractal, sample
from numba import njit
from numpy.typing import ArrayLike
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

# Larger than the video, so that scaling down smooths the edges.
WIDTH, HEIGHT = 1920, 1080
NEAR, FAR = 0.6, 900.0
SUN = np.array([0.72, 0.62, -0.31])
RIM = np.array([-0.75, -0.15, 0.64])
PLANET = np.array([-0.34, 0.1, 0.935]) / np.linalg.norm([-0.34, 0.1, 0.935])
PLANET_SIZE = 0.23
POLE = np.array([0.33, 0.92, -0.12]) / np.linalg.norm([0.33, 0.92, -0.12])
SKY_CELL = 6


@njit(fastmath=True, inline="always")
def _dot(vector: np.ndarray, x: float, y: float, z: float) -> float:
    return vector[0] * x + vector[1] * y + vector[2] * z


@njit(fastmath=True, inline="always")
def _blend(
    pixels: np.ndarray, row: int, column: int, colour: tuple[float, float, float], cover: float
) -> None:
    for c in range(3):
        old = pixels[row, column, 2 - c]
        pixels[row, column, 2 - c] = old + (min(255 * colour[c], 255) - old) * cover


@njit(fastmath=True)
def _nebula(gas: np.ndarray, axes: np.ndarray, focal: float) -> np.ndarray:
    pixels = np.full((HEIGHT // SKY_CELL, WIDTH // SKY_CELL, 4), 255, np.uint8)
    for row, column in np.ndindex(pixels.shape[:2]):
        u, v = (column * SKY_CELL - WIDTH / 2) / focal, (HEIGHT / 2 - row * SKY_CELL) / focal
        k = 19 / math.sqrt(u * u + v * v + 1)
        x, y, z = _dot(axes[0], u, v, 1) * k, _dot(axes[1], u, v, 1) * k, _dot(axes[2], u, v, 1) * k
        rose = 1 / (1 + math.exp(1.1 - 1.3 * sample(gas, x, y, z)))
        teal = 1 / (1 + math.exp(1.2 - 1.3 * sample(gas, z + 31, x + 17, y + 40)))
        colour = 0.03 + 0.5 * rose**2, 0.04 + 0.36 * teal**2, 0.13 + 0.24 * rose + 0.33 * teal
        _blend(pixels, row, column, colour, 1.0)
    return pixels


@njit(fastmath=True)
def _planet(pixels: np.ndarray, axes: np.ndarray, focal: float) -> None:
    centre, pole, sun = PLANET @ axes, POLE @ axes, SUN @ axes
    if centre[2] < 0.2:
        return
    level = (centre * pole).sum()
    for row in range(HEIGHT):
        for column in range(WIDTH):
            x, y = (column - WIDTH / 2) / focal, (HEIGHT / 2 - row) / focal
            z = 1 / math.sqrt(x * x + y * y + 1)
            x, y = x * z, y * z
            along = _dot(centre, x, y, z)
            if along < 0.86:
                continue
            chord, surface = along * along - 1 + PLANET_SIZE**2, 9.0
            if chord > 0:
                surface = along - math.sqrt(chord)
                latitude = (surface * _dot(pole, x, y, z) - level) / PLANET_SIZE
                day = (surface * _dot(sun, x, y, z) - (centre * sun).sum()) / PLANET_SIZE
                day = 0.13 + 0.9 * max(day, 0)
                band = math.sin(17 * latitude + 2 * math.sin(7 * latitude))
                colour = day * (0.4 + 0.13 * band), day * (0.82 + 0.09 * band), day + 0.07
                _blend(pixels, row, column, colour, 1.0)
            elif chord > -0.006:
                _blend(pixels, row, column, (0.4, 0.75, 1.0), 0.5 * (1 + chord / 0.006) ** 3)
            plane = level / (_dot(pole, x, y, z) + 1e-9)
            if 0 < plane < surface:
                ring = math.sqrt(max(plane * plane - 2 * plane * along + 1, 0)) / PLANET_SIZE
                if 1.3 < ring < 2:
                    cover = 0.5 + 0.15 * math.sin(21 * ring) + 0.08 * math.sin(57 * ring)
                    _blend(pixels, row, column, (0.95, 0.82, 0.7), cover)


@njit(fastmath=True)
def _triangles(
    pixels: np.ndarray,
    nearness: np.ndarray,
    mesh: Mesh,
    turn: np.ndarray,
    origin: np.ndarray,
    size: float,
    lights: np.ndarray,
    focal: float,
) -> None:
    cover = min((FAR - math.sqrt((origin**2).sum())) / 300, 1.0)
    spot = np.empty((3, 3))
    sun, rim = lights[0] @ turn, lights[1] @ turn
    eye = -(origin @ turn) / size
    for face in range(len(mesh.corners)):
        nx, ny, nz = mesh.normals[face]
        if _dot(eye, nx, ny, nz) < _dot(mesh.corners[face, 0], nx, ny, nz):
            continue
        for k in range(3):
            x, y, z = mesh.corners[face, k]
            scale = 1 / max(origin[2] + size * _dot(turn[2], x, y, z), NEAR)
            spot[k, 0] = WIDTH / 2 + focal * scale * (origin[0] + size * _dot(turn[0], x, y, z))
            spot[k, 1] = HEIGHT / 2 - focal * scale * (origin[1] + size * _dot(turn[1], x, y, z))
            spot[k, 2] = scale
        (x0, y0, w0), (x1, y1, w1), (x2, y2, w2) = spot[0], spot[1], spot[2]
        area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
        if max(w0, w1, w2) >= 0.999 / NEAR or abs(area) < 1e-6:
            continue
        warm, cool = max(_dot(sun, nx, ny, nz), 0), max(_dot(rim, nx, ny, nz), 0)
        red, green, blue, glow = mesh.colours[face]
        colour = (
            red * (0.24 + 0.95 * warm + 0.05 * cool + glow),
            green * (0.23 + 0.8 * warm + 0.42 * cool + glow),
            blue * (0.38 + 0.52 * warm + 0.62 * cool + glow),
        )
        left, right = max(int(min(x0, x1, x2)), 0), min(int(max(x0, x1, x2)) + 1, WIDTH)
        for row in range(max(int(min(y0, y1, y2)), 0), min(int(max(y0, y1, y2)) + 1, HEIGHT)):
            for column in range(left, right):
                a = ((column - x0) * (y2 - y0) - (x2 - x0) * (row - y0)) / area
                b = ((x1 - x0) * (row - y0) - (column - x0) * (y1 - y0)) / area
                w = w0 + a * (w1 - w0) + b * (w2 - w0)
                if a >= 0 and b >= 0 and a + b <= 1 and w > nearness[row, column]:
                    nearness[row, column] = w
                    _blend(pixels, row, column, colour, cover)


@njit(fastmath=True)
def _glows(
    pixels: np.ndarray,
    nearness: np.ndarray,
    points: np.ndarray,
    radii: np.ndarray,
    colour: np.ndarray,
    focal: float,
) -> None:
    for index in range(len(points)):
        x, y, z = points[index]
        if z < 2:
            continue
        # Glows fade as they reach the lens, where they would otherwise flash the whole picture.
        gain = 255 * min(max(z / radii[index] - 1.2, 0) / 3, 1)
        x, y = WIDTH / 2 + focal * x / z, HEIGHT / 2 - focal * y / z
        size, front = max(focal * radii[index] / z, 1.5), 1 / max(z - radii[index] / 2, NEAR)
        if gain == 0:
            continue
        for row in range(max(int(y - size), 0), min(int(y + size) + 1, HEIGHT)):
            for column in range(max(int(x - size), 0), min(int(x + size) + 1, WIDTH)):
                fall = 1 - ((column - x) ** 2 + (row - y) ** 2) / size**2
                if fall > 0 and front > nearness[row, column]:
                    for c in range(3):
                        lit = pixels[row, column, 2 - c] + gain * colour[c] * fall**3 + 0.5
                        pixels[row, column, 2 - c] = min(lit, 255)


class Sky:
    def __init__(self, rng: np.random.Generator) -> None:
        self.gas = fractal(rng, 64, 2.2)
        stars = rng.normal(size=(3500, 3))
        self.stars = 1e4 * stars / np.linalg.norm(stars, axis=1, keepdims=True)
        self.star_radii = 10 + 22 * rng.random(len(stars)) ** 5


class View:
    """One frame. Draw meshes from far to near, then glows."""

    def __init__(self, sky: Sky, eye: np.ndarray, axes: np.ndarray, zoom: float) -> None:
        self.eye, self.axes, self.focal = eye, axes, zoom * WIDTH
        gas = _nebula(sky.gas, axes, self.focal)
        coarse = QImage(gas.data, gas.shape[1], gas.shape[0], QImage.Format.Format_RGB32)
        self.image = coarse.scaled(WIDTH, HEIGHT, mode=Qt.TransformationMode.SmoothTransformation)
        self._pixels = np.frombuffer(self.image.bits(), np.uint8).reshape(HEIGHT, WIDTH, 4)
        self._nearness = np.zeros((HEIGHT, WIDTH), np.float32)
        self._lights = np.stack([SUN, RIM]) @ axes
        self.glow(sky.stars + eye, sky.star_radii, (0.7, 0.75, 0.85))
        _planet(self._pixels, axes, self.focal)

    def mesh(self, mesh: Mesh, place: np.ndarray, turn: np.ndarray, size: float) -> None:
        pose = self.axes.T @ turn, (place - self.eye) @ self.axes, float(size)
        _triangles(self._pixels, self._nearness, mesh, *pose, self._lights, self.focal)

    def glow(self, places: np.ndarray, radii: float | np.ndarray, colour: ArrayLike) -> None:
        points = (np.atleast_2d(places) - self.eye) @ self.axes
        radii = radii * np.ones(len(points))
        _glows(self._pixels, self._nearness, points, radii, np.array(colour, float), self.focal)
