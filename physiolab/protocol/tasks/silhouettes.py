"""Original outlines of everyday things, as polygons in a square of side 100."""

import math

from physiolab.protocol.board import Box, Point

Polygon = tuple[Point, ...]


def _shape(*numbers: float) -> Polygon:
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _block(*box: float) -> Polygon:
    return Box(*box).corners


def _arc(x: float, y: float, a: float, b: float, start: float = 0, end: float = 360) -> Polygon:
    angles = (math.radians(start + (end - start) * i / 32) for i in range(33))
    return tuple((x + a * math.cos(angle), y + b * math.sin(angle)) for angle in angles)


def _ring(
    x: float, y: float, outer: float, inner: float, start: float = 0, end: float = 360
) -> Polygon:
    return _arc(x, y, outer, outer, start, end) + _arc(x, y, inner, inner, end, start)


def _mirrored(*numbers: float) -> Polygon:
    half = _shape(*numbers)
    return half + tuple((100 - x, y) for x, y in reversed(half))


SILHOUETTES: dict[str, tuple[Polygon, ...]] = {
    "aeroplane": (
        _mirrored(50, 2, 56, 12, 56, 36, 98, 58, 98, 67, 56, 56, 55, 80, 70, 91, 70, 97, 50, 92),
    ),
    "anchor": (
        _ring(50, 13, 11, 5),
        _block(45, 22, 10, 70),
        _block(28, 30, 44, 8),
        _ring(50, 58, 39, 29, 5, 175),
        _shape(4, 68, 14, 48, 29, 66),
        _shape(96, 68, 86, 48, 71, 66),
    ),
    "boat": (
        _shape(4, 74, 96, 74, 80, 94, 20, 94),
        _block(48, 4, 4, 70),
        _shape(55, 6, 92, 68, 55, 68),
        _shape(45, 20, 45, 68, 14, 68),
    ),
    "bottle": (_mirrored(58, 2, 58, 28, 70, 42, 70, 94, 66, 98),),
    "car": (
        _shape(2, 68, 2, 52, 20, 46, 32, 28, 66, 28, 78, 46, 98, 52, 98, 68),
        _arc(25, 70, 12, 12),
        _arc(76, 70, 12, 12),
    ),
    "cat": (
        _shape(24, 4, 36, 16, 46, 16, 58, 4, 60, 30, 22, 30),
        _arc(41, 30, 20, 17),
        _arc(47, 71, 24, 28),
        _ring(72, 74, 23, 15, -40, 110),
    ),
    "chair": (
        _block(24, 3, 10, 94),
        _block(24, 52, 54, 11),
        _block(68, 60, 10, 37),
        _block(30, 78, 42, 6),
    ),
    "cup": (
        _shape(12, 24, 72, 24, 66, 70, 56, 80, 28, 80, 18, 70),
        _ring(72, 48, 20, 11, -100, 110),
        _shape(2, 83, 84, 83, 72, 92, 14, 92),
    ),
    "fish": (
        _arc(40, 50, 37, 21),
        _shape(68, 50, 98, 26, 91, 50, 98, 74),
        _shape(30, 32, 52, 16, 56, 34),
        _shape(36, 68, 50, 81, 52, 66),
    ),
    "guitar": (
        _arc(50, 79, 24, 20),
        _arc(50, 54, 18, 15),
        _block(46, 12, 8, 32),
        _block(42, 1, 16, 14),
    ),
    "hammer": (
        _block(44, 24, 12, 74),
        _shape(14, 6, 28, 6, 30, 10, 62, 6, 80, 14, 90, 34, 72, 24, 30, 26, 28, 30, 14, 30),
    ),
    "heart": (_arc(28, 32, 24, 24, 140, 335) + _arc(72, 32, 24, 24, 205, 400) + ((50, 94),),),
    "house": (
        _mirrored(50, 6, 97, 48, 84, 48, 84, 94, 59, 94, 59, 62),
        _block(68, 10, 11, 24),
    ),
    "key": (
        _ring(22, 50, 20, 9),
        _block(40, 45, 58, 10),
        _block(70, 54, 9, 14),
        _block(87, 54, 11, 19),
    ),
    "moon": (_arc(54, 50, 46, 46, 55, 305) + _arc(78, 50, 40, 38, 273, 87),),
    "star": (_mirrored(50, 3, 61, 37, 97, 37, 68, 59, 79, 94, 50, 72),),
    "tree": (_mirrored(50, 2, 70, 30, 60, 30, 80, 56, 67, 56, 90, 82, 56, 82, 56, 98),),
    "umbrella": (
        _arc(50, 48, 47, 40, 180, 360),
        _block(47, 2, 6, 84),
        _ring(40, 85, 13, 7, 0, 190),
    ),
}
