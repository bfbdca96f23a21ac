"""The neutral picture: fair-weather cumulus, ray-marched. Lengths are in kilometres."""

import math
from pathlib import Path

import numpy as np
from noise import billows, fractal, sample
from numba import njit
from PySide6.QtGui import QImage
from scipy.ndimage import gaussian_filter

SEED = 4
VOXEL = 0.04
GRID = (512, 64, 512)
BASE = 1.3
FLOOR = BASE - 0.2
CEILING = FLOOR + (GRID[1] - 1) * VOXEL
REACH = 0.32
EXTINCTION = 42.0
SUN = (-0.70, 0.62, -0.354)
PITCH = math.radians(19.5)
FOCAL = 0.98
# Across, away, radius: the foreground is placed for composition, the rest is scattered.
FOREGROUND = (
    (-0.95, 5.3, 0.92),
    (0.15, 5.9, 0.6),
    (2.35, 6.3, 0.78),
    (1.05, 2.9, 0.3),
    (-1.3, 2.5, 0.19),
    (-3.3, 7.3, 0.55),
    (1.6, 3.5, 0.17),
)

Fields = tuple[np.ndarray, np.ndarray, np.ndarray]


def _add_puff(distance: np.ndarray, centre: np.ndarray, radius: float) -> None:
    middle = (centre - (0, FLOOR, 0)) / VOXEL
    span = (radius + REACH) / VOXEL
    x, y, z = (np.arange(int(m - span), int(m + span) + 1) for m in middle)
    x, y, z = np.ix_(x, y[(y >= 0) & (y < GRID[1])], z)
    ball = np.sqrt((x - middle[0]) ** 2 + (y - middle[1]) ** 2 + (z - middle[2]) ** 2)
    box = x % GRID[0], y, z % GRID[2]
    distance[box] = np.minimum(distance[box], ball * VOXEL - radius)


def _distance_field(rng: np.random.Generator) -> np.ndarray:
    distance = np.full(GRID, REACH, np.float32)
    scattered = [
        (rng.uniform(-10.2, 10.2), rng.uniform(0, 20.4), 0.16 + 0.6 * rng.random() ** 2)
        for _ in range(120)
    ]
    clear = [(x, z, r) for x, z, r in scattered if z > 8.5 or abs(x) > 0.6 * z + 1.5]
    for x, z, size in (*FOREGROUND, *clear):
        for _ in range(int(8 + 26 * size)):
            offset = rng.normal(0, (0.55, 0.36)).clip(-1.2, 1.2)
            core = math.exp(-2 * offset @ offset)
            radius = size * rng.uniform(0.2, 0.32) * (0.75 + 0.5 * core) + 0.02
            height = BASE + 0.35 * radius + size * core * rng.uniform(0, 0.95)
            centre = np.array([x + offset[0] * size, height, z + offset[1] * size])
            _add_puff(distance, centre, radius)
            for bud in rng.normal(size=(3, 3)):
                _add_puff(distance, centre + 0.8 * radius * bud / np.linalg.norm(bud), radius / 2.3)
    return gaussian_filter(distance, 0.7, mode="wrap")


@njit(fastmath=True)
def _density(fields: Fields, x: float, y: float, z: float) -> tuple[float, float]:
    """Return the density and how far a ray can safely skip."""
    distance, lumps, wisps = fields
    if y <= FLOOR or y >= CEILING:
        return 0.0, 0.02
    edge = sample(distance, x / VOXEL, (y - FLOOR) / VOXEL, z / VOXEL)
    if edge > 0.2:
        return 0.0, edge - 0.19
    if edge < -0.22 and y > BASE + 0.1:
        return 1.0, 0.0
    # Rising tops are crisp and lumpy; near the base the cloud evaporates into shreds.
    top = min(max((y - BASE - 0.1) / 0.55, 0.0), 1.0)
    wisp = sample(wisps, x * 75 + y * 20, y * 95, z * 75)
    wisp += 0.33 * sample(wisps, z * 290, x * 290, y * 290)
    edge += 0.019 * sample(lumps, x * 42, y * 42, z * 42)
    edge += 0.009 * sample(lumps, z * 107, x * 107, y * 107)
    edge += 0.004 * sample(lumps, y * 260, z * 260, x * 260)
    edge += (0.056 - 0.034 * top) * wisp
    body = min(max(-edge / (0.17 - 0.135 * top), 0.0), 1.0)
    underside = min(max((y - BASE + 0.02 + 0.02 * wisp) / 0.1, 0.0), 1.0)
    return body * body * (3 - 2 * body) * underside * underside, 0.0


@njit(fastmath=True)
def _light(fields: Fields, x: float, y: float, z: float, jitter: float) -> tuple[float, float]:
    """Return the sunlight and the skylight that reach a point."""
    depth, start, step = 0.0, 0.0, 0.012
    for _ in range(8):
        s = start + step * jitter
        depth += _density(fields, x + SUN[0] * s, y + SUN[1] * s, z + SUN[2] * s)[0] * step
        start += step
        step *= 1.7
    depth *= EXTINCTION
    # The slower falloffs stand for light that has scattered many times.
    sun = 0.36 * math.exp(-0.6 * depth) + 0.36 * math.exp(-0.16 * depth) + 0.4 / (1 + 0.13 * depth)
    cover = 0.0
    for rise in (0.05, 0.14, 0.3):
        cover += _density(fields, x, y + rise * (0.6 + 0.8 * jitter), z)[0]
    return sun, 1 - 0.14 * cover


@njit(fastmath=True)
def _march(fields: Fields, rays: np.ndarray, sky: np.ndarray) -> np.ndarray:
    np.random.seed(SEED)
    picture = np.empty_like(sky)
    for pixel in range(len(rays)):
        dx, dy, dz = rays[pixel]
        clear, sun, ambient, haze = 1.0, 0.0, 0.0, 0.0
        s = FLOOR / max(dy, 1e-3)
        while s * dy < CEILING and s < 70 and clear > 0.01:
            step = (0.002 + 0.0009 * s) * (0.5 + np.random.random())
            density, skip = _density(fields, dx * s, dy * s, dz * s)
            if density > 0.002:
                weight = clear * (1 - math.exp(-EXTINCTION * density * step))
                direct, diffuse = _light(fields, dx * s, dy * s, dz * s, np.random.random())
                seen = math.exp(-s / 20)
                sun += weight * direct * seen
                ambient += weight * diffuse * seen
                haze += weight * (1 - seen)
                clear -= weight
            s += max(step, skip)
        for channel, (sunlight, skylight, air) in enumerate(
            ((1.72, 0.17, 0.6), (1.62, 0.25, 0.82), (1.47, 0.4, 1.2))
        ):
            lit = sun * sunlight + ambient * skylight
            veil = 0.5 * (air + sky[pixel, channel])
            picture[pixel, channel] = lit + haze * veil + clear * sky[pixel, channel]
    return picture


def picture(width: int, height: int) -> QImage:
    rng = np.random.default_rng(SEED)
    fields = _distance_field(rng), billows(rng, 64, 7), fractal(rng, 128, 2.05)
    rows, columns = np.indices((height, width)).reshape(2, -1)
    u, v = (columns - width / 2) / width, (height / 2 - rows) / width
    sin, cos = math.sin(PITCH), math.cos(PITCH)
    rays = np.stack([u, v * cos + FOCAL * sin, FOCAL * cos - v * sin], axis=1)
    rays /= np.linalg.norm(rays, axis=1, keepdims=True)
    air_mass = 1 / (rays[:, 1:2] + 0.07) * (1 - 0.3 * rays[:, :1])
    sky = (0.9, 0.95, 1.15) * (1 - np.exp(-np.array([0.07, 0.155, 0.39]) * air_mass**1.2))
    radiance = _march(fields, rays, sky).reshape(height, width, 3)
    # A lens's softness and a sensor's shoulder and grain.
    radiance = gaussian_filter(radiance, (0.65, 0.65, 0))
    exposed = radiance / (1 + radiance**2.2) ** (1 / 2.2)
    levels = 255 * (exposed * 1.03) ** (1 / 1.8) + rng.normal(0, 0.8, (height, width, 1))
    pixels = levels.clip(0, 255).astype(np.uint8)
    return QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


def render(target: Path) -> None:
    if not picture(1920, 1080).save(str(target), quality=93):
        raise OSError(f"cannot write {target}")
