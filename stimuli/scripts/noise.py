"""Tileable 3D noise for clouds, rocks and nebulae."""

import numpy as np
from numba import njit
from scipy.spatial import KDTree


def fractal(rng: np.random.Generator, size: int, slope: float) -> np.ndarray:
    """Unit-variance noise whose amplitude falls with frequency to the given power."""
    axis = np.fft.fftfreq(size, 1 / size)
    frequency = np.sqrt(axis[:, None, None] ** 2 + axis[:, None] ** 2 + axis**2)
    spectrum = np.fft.fftn(rng.normal(size=(size,) * 3)) / np.maximum(frequency, 2) ** slope
    spectrum[0, 0, 0] = 0
    field = np.fft.ifftn(spectrum).real
    return (field / field.std()).astype(np.float32)


def billows(rng: np.random.Generator, size: int, cells: int) -> np.ndarray:
    """Unit-variance Worley noise: round lumps with creases between them."""
    tree = KDTree(rng.uniform(0, size, (cells**3, 3)), boxsize=size)
    field = tree.query(np.indices((size,) * 3).reshape(3, -1).T)[0].reshape((size,) * 3)
    return ((field - field.mean()) / field.std()).astype(np.float32)


@njit(fastmath=True, inline="always")
def sample(field: np.ndarray, x: float, y: float, z: float) -> float:
    """Interpolate a field whose sides are powers of two, wrapping at its edges."""
    i, j, k = int(np.floor(x)), int(np.floor(y)), int(np.floor(z))
    u, v, w = x - i, y - j, z - k
    a, b, c = field.shape[0] - 1, field.shape[1] - 1, field.shape[2] - 1
    i, j, k, p, q, r = i & a, j & b, k & c, (i + 1) & a, (j + 1) & b, (k + 1) & c
    near = (field[i, j, k] * (1 - w) + field[i, j, r] * w) * (1 - v)
    near += (field[i, q, k] * (1 - w) + field[i, q, r] * w) * v
    far = (field[p, j, k] * (1 - w) + field[p, j, r] * w) * (1 - v)
    far += (field[p, q, k] * (1 - w) + field[p, q, r] * w) * v
    return near * (1 - u) + far * u
