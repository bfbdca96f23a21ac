"""The action clip: a spaceship escapes its hunters through an asteroid field."""

import math
from pathlib import Path

import chase_script as script
import numpy as np
from chase_field import Field
from chase_models import hero, hunter
from chase_raster import HEIGHT, WIDTH, Sky, View
from chase_sound import soundtrack
from encoding import write_video
from painting import disc, ease, painter_on, placed, polygon, stroke
from PySide6.QtGui import QImage
from scipy.spatial.transform import Rotation

SEED = 3
BLUE, RED, GREEN = np.array([(0.12, 0.5, 1), (1, 0.3, 0.12), (0.2, 1, 0.3)])
FORWARD = np.array([0.0, 0.0, 1.0])
# When, where and how large.
EXPLOSIONS = (
    (script.BLAST, script.track(script.BLAST, -48), 8.0),
    *(
        (time, script.hunter_at(index, time), 48.0 if index == script.BOSS else 11.0)
        for index, time in enumerate(script.CRASHES)
    ),
)


def _exhaust(
    view: View, place: np.ndarray, turn: np.ndarray, size: float, colour: np.ndarray, length: float
) -> None:
    along = np.linspace(0, 1, int(7 * length))
    for side in (-1.2, 1.2):
        nozzle = place + size * turn @ (side, 0.1, -2.8)
        plume = nozzle - np.outer(along * length * size, turn[:, 2])
        view.glow(plume, size * (0.55 - 0.45 * along), 0.3 * colour)
        view.glow(nozzle, 1.3 * size, 0.6 * colour)
        view.glow(nozzle, 0.5 * size, (1, 1, 1))


def _bolt(
    view: View, start: np.ndarray, aim: np.ndarray, age: float, size: float, colour: np.ndarray
) -> None:
    flown = 130 * age - np.linspace(0, 9 * size, 60)
    heading = (aim - start) / np.linalg.norm(aim - start)
    points = start + np.outer(flown[flown > 0], heading) + FORWARD * script.SPEED * age
    view.glow(points, 0.7 * size, 0.2 * colour)
    view.glow(points, 0.22 * size, (0.5, 0.5, 0.5))


def _lasers(view: View, time: float) -> None:
    for count, fired in enumerate((*script.VOLLEYS, *script.BOSS_VOLLEYS)):
        if not 0 <= time - fired < 1.3:
            continue
        alive = [i for i in range(script.BOSS) if fired < script.CRASHES[i]] or [script.BOSS]
        index = alive[count % len(alive)]
        size = 1.8 if index == script.BOSS else 1.0
        for side in (-1, 1):
            muzzle = np.array([3 * side, -1, 4]) * (script.BOSS_SIZE if size > 1 else 1)
            miss = np.array([(4 + 2 * size) * side, 3 * math.sin(2.4 * count), 0])
            start = script.hunter_at(index, fired) + muzzle
            _bolt(view, start, script.track(fired) + miss, time - fired, size, GREEN)
    for fired in script.HERO_VOLLEYS:
        if fired <= time < script.BLAST:
            for side in (-4, 4):
                start = script.track(fired) + np.array([side, -1.5, 2])
                _bolt(view, start, EXPLOSIONS[0][1], time - fired, 1.2, BLUE)


def _explosion(view: View, field: Field, place: np.ndarray, age: float, size: float) -> None:
    life = age / (4.2 if size > 20 else 2.2)
    if not 0 <= life < 1:
        return
    rng = np.random.default_rng(SEED)
    # Wreckage keeps some of its speed, which also keeps it large in the picture.
    drift = 0 if size < 10 else 62 * age if size < 20 else 75 * max(age - 0.5, 0)
    centre = place + FORWARD * drift
    spread = size * (1 - math.exp(-7 * life) + 0.6 * life)
    for index, (way, spin) in enumerate(rng.normal(size=(36, 2, 3))):
        turn = Rotation.from_rotvec(3 * spin * age + way).as_matrix()
        chunk = size * 0.13 * (1 - life**3) * rng.uniform(0.3, 1)
        view.mesh(field.meshes[index % 6][0], centre + way * (1.3 * spread + 2), turn, chunk)
    heat = (1 - life) ** 1.5
    for colour, count, reach in (
        ((0.6, 0.17, 0.04), 44, 0.62),
        ((0.5, 0.42, 0.2 * heat), 26, 0.38),
    ):
        puffs = centre + rng.normal(size=(count, 3)) * spread * reach
        view.glow(puffs, (0.1 + spread) * rng.uniform(0.3, 0.8, count), heat * np.array(colour))
    sparks = rng.normal(size=(40, 1, 3)) * np.linspace(0.84, 1, 16)[:, None]
    view.glow(
        centre + sparks.reshape(-1, 3) * spread * 1.7, size / 30, heat * np.array([1, 0.7, 0.3])
    )
    angles = np.linspace(0, math.tau, 500)[:, None]
    ring = np.cos(angles) * (0.95, 0.3, 0) + np.sin(angles) * (-0.09, 0.3, 0.95)
    view.glow(centre + ring * size * 7 * life**0.7, size * 0.14, 0.22 * heat * (BLUE + 0.15))


def _dust(view: View, time: float) -> None:
    box = np.array([110, 70, 200])
    motes = np.random.default_rng(SEED).random((70, 3)) * box
    motes = view.eye + (motes - view.eye) % box - box / 2
    stretch = 30 * (script.world_time(time + 0.1) - script.world_time(time))
    stretch += 22 * ease(time, script.WARP - 0.6, script.WARP + 0.6)
    streaks = motes[:, None] + np.linspace(0, stretch, int(10 * stretch))[:, None] * FORWARD
    view.glow(streaks.reshape(-1, 3), 0.07, (0.13, 0.17, 0.24))


def _cockpit(view: View, time: float) -> None:
    x, y, z = (EXPLOSIONS[0][1] - view.eye) @ view.axes
    lock = ease(time, 22.4, 23.1) * (1 - ease(time, script.BLAST, script.BLAST + 0.3))
    aim = lock * view.focal / max(z, 30)
    colour = "#ffc94d" if lock > 0.9 else "#a070f0ff"
    with painter_on(view.image) as painter:
        with placed(painter, WIDTH / 2 + aim * x, HEIGHT / 2 - aim * y, 1 + lock, 90 * lock):
            for _ in range(4):
                stroke(painter, colour, 4, [(30, 60), (60, 60), (60, 30)])
                painter.rotate(90)
        painter.translate(WIDTH / 2, 0)
        for _ in range(2):
            dash = [(0, 900), (380, 900), (620, 960), (960, 1000)]
            stroke(painter, "#1b2236", 46, [(560, 960), (800, 330), (700, -20)])
            stroke(painter, "#4a5b85", 6, [(540, 950), (778, 330), (678, -20)])
            polygon(painter, "#141a2b", [*dash, (960, HEIGHT), (0, HEIGHT)])
            stroke(painter, "#ff8a2a", 7, dash)
            for bar in range(6):
                level = 45 + 30 * math.sin(2 * time + bar)
                stroke(
                    painter, "#3fc8ff", 14, [(170 + 32 * bar, 1040), (170 + 32 * bar, 1040 - level)]
                )
            painter.scale(-1, 1)
        disc(painter, "#0d4652", 0, 992, 76)
        stroke(
            painter,
            "#3fc8ff",
            3,
            [(0, 992), (74 * math.sin(3 * time), 992 - 74 * math.cos(3 * time))],
        )
        disc(painter, "white", 0, 992, 7)
        for index in (1, 2):
            x, _, z = script.hunter_at(index, time) - view.eye
            disc(painter, "#ff5555", 1.5 * x, 992 - 1.5 * z, 8)


class Film:
    def __init__(self) -> None:
        rng = np.random.default_rng(SEED)
        self.sky, self.field = Sky(rng), Field(rng)
        self.hero, self.hunter = hero(), hunter()

    def frame_at(self, time: float) -> QImage:
        camera = script.camera(time)
        shake = sum(0.02 * math.exp(3 * (when - time)) for when, _, _ in EXPLOSIONS if when < time)
        axes = script.facing(camera.target - camera.eye, camera.roll + shake * math.sin(17 * time))
        view = View(self.sky, camera.eye, axes, camera.zoom)
        self.field.draw(view, time)
        inside = script.COCKPIT[0] <= time < script.COCKPIT[1]
        ships = []
        if not inside and time < script.WARP + 1.1:
            plume = 4 + 40 * ease(time, script.WARP, script.WARP + 0.8)
            ships.append(
                (self.hero, script.hero_at(time), script.hero_turn(time), 1.0, BLUE, plume)
            )
        for index, crash in enumerate(script.CRASHES):
            boss = index == script.BOSS
            unseen = 9 <= time < 16 or 26 <= time < 30 or (boss and time < 30)
            # In shots from behind the hero, hunters would brush the lens.
            if time < crash + 0.05 and not unseen:
                pose = script.hunter_at(index, time), script.hunter_turn(index, time)
                ships.append((self.hunter, *pose, script.BOSS_SIZE if boss else 1.0, RED, 4))
        for mesh, place, turn, size, _, _ in ships:
            view.mesh(mesh, place, turn, size)
        for when, place, size in EXPLOSIONS:
            _explosion(view, self.field, place, time - when, size)
        for _, *engine in ships:
            _exhaust(view, *engine)
        _lasers(view, time)
        _dust(view, time)
        if 0 < (age := time - script.WARP - 0.8) < 1.6:
            spot, bloom = script.track(time, -300), math.sin(math.pi * age / 1.6)
            along = np.linspace(-1, 1, 121)
            for arm in ((110, 0, 0), (0, 55, 0)):
                view.glow(spot + np.outer(along * bloom, arm), 5.2 - 5 * abs(along), bloom * BLUE)
            view.glow(spot, 22 * bloom, (1, 1, 1))
        if inside:
            _cockpit(view, time)
        return view.image


def render(target: Path) -> None:
    write_video(target, Film().frame_at, script.SECONDS, kbps=870, audio=soundtrack())
