"""The comic clip: a marble race, and a prize-giving that goes wrong."""

import math
from pathlib import Path

import numpy as np
from encoding import FPS, HEIGHT, WIDTH, write_video
from marbles_course import backdrop, course
from marbles_faces import COLOURS, GOLD, INK, Mood, crown, marble, star
from marbles_race import COUNT, FINISH, RADIUS, SECONDS, START, simulate
from marbles_sound import soundtrack
from painting import blank, ease, painter_on, placed, polygon, stroke
from PySide6.QtGui import QColor, QImage, QPainter
from scipy.ndimage import gaussian_filter1d

PODIUM = SECONDS - 10.0
BONK = PODIUM + 3.6
CROWNING = BONK + 2.0
# Strokes instead of a font, so that the picture is the same on every computer.
_BOWL = np.linspace(0, 1, 14)
DIGITS = {
    1: [(-0.35, -0.65), (0.1, -1), (0.1, 1)],
    2: [
        *((-0.52 * math.cos(a), -0.48 - 0.52 * math.sin(a)) for a in 3.8 * _BOWL),
        (-0.52, 1),
        (0.55, 1),
    ],
    3: [
        *((-0.48 * math.cos(a), -0.52 - 0.48 * math.sin(a)) for a in 0.5 + 4.3 * _BOWL),
        *((0.55 * math.sin(a), 0.48 - 0.52 * math.cos(a)) for a in 4.3 * _BOWL),
    ],
}


def _digit(painter: QPainter, digit: int, x: float, y: float, size: float) -> None:
    with placed(painter, x, y, size):
        stroke(painter, INK, 0.6, DIGITS[digit])
        stroke(painter, "white", 0.4, DIGITS[digit])


def _confetti(painter: QPainter, age: float) -> None:
    if age < 0:
        return
    for index, (a, b, c) in enumerate(np.random.default_rng(2).random((110, 3))):
        spread = 1 - math.exp(-3 * age)
        x = WIDTH / 2 + (a - 0.5) * 1400 * spread + 18 * math.sin(3 * age + 9 * c)
        y = HEIGHT - (350 + 800 * b) * spread + (80 + 90 * c) * age
        with placed(painter, x, y, degrees=400 * (c - 0.5) * age):
            stroke(painter, COLOURS[index % COUNT], 8, [(-6, 0), (6, 0)])


class Film:
    def __init__(self) -> None:
        self.race = simulate()
        self.order = self.race.finishes.argsort()
        x, y = self.race.places[..., 0], self.race.places[..., 1]
        self.velocity = gaussian_filter1d(np.gradient(x + 1j * y, axis=0) * FPS, 2, axis=0)
        times = np.arange(len(y))[:, None] / FPS
        progress = np.where(times < self.race.finishes, y, 1e6 - 1e3 * self.race.finishes)
        self.ranks = (-progress.round()).argsort(axis=1, kind="stable").argsort(axis=1)
        self.slots = gaussian_filter1d(self.ranks.astype(float), 4, axis=0)
        front = np.minimum(y.max(axis=1), FINISH + 100) + 210
        span = np.clip(front - y.min(axis=1) + 110, 680, 1050)
        span[times[:, 0] > self.race.finishes.min() - 0.5] = 760
        self.depth = gaussian_filter1d(front - span / 2, 9)
        self.zoom = HEIGHT / gaussian_filter1d(span, 22)

    def _mood(self, index: int, frame: int) -> Mood:
        time, rank = frame / FPS, self.ranks[frame, index]
        if time < START + 0.2 and index == self.order[-1]:
            return Mood.ASLEEP
        if time < START:
            return Mood.KEEN if index % 2 else Mood.HAPPY
        if time > self.race.finishes[index]:
            return Mood.HAPPY if rank < 3 else Mood.CROSS
        if self.race.knocks[frame - 20 : frame + 1, index].max() > 640:
            return Mood.DIZZY
        if abs(self.velocity[frame - 8 : frame + 1, index]).max() > 500:
            return Mood.SCARED
        return Mood.HAPPY if rank < 2 else Mood.KEEN if rank < 4 else Mood.CROSS

    def _racer(self, painter: QPainter, index: int, frame: int) -> None:
        x, y, roll = self.race.places[frame, index]
        velocity = self.velocity[frame, index]
        knocks = self.race.knocks[max(frame - 4, 0) : frame + 1, index]
        squash = min((knocks * np.linspace(0.2, 1, len(knocks))).max() / 2400, 0.28)
        gaze = velocity / (abs(velocity) + 120)
        if frame < START * FPS:
            gaze = complex(math.sin(frame / 7 + 2 * index))
            y -= 16 * abs(math.sin(frame * math.pi / 15 + index)) * (index != self.order[-1])
        with placed(painter, x, y, RADIUS * 1.06):
            painter.scale(1 + squash, 1 - squash)
            marble(painter, index, self._mood(index, frame), frame / FPS, gaze, 28 * math.sin(roll))
            if self.slots[frame, index] < 0.5 and frame > (START + 1) * FPS:
                with placed(painter, 0, -0.95, 0.85, -15 * gaze.real):
                    crown(painter)

    def _racing(self, painter: QPainter, time: float) -> None:
        frame = round(time * FPS)
        depth, zoom = self.depth[frame], self.zoom[frame]
        backdrop(painter, depth)
        with placed(painter, WIDTH / 2, HEIGHT / 2 - depth * zoom, zoom):
            for index in range(COUNT):
                colour = QColor(COLOURS[index])
                colour.setAlpha(45)
                for length, width in ((11, 18), (7, 36), (4, 54)):
                    trail = self.race.places[max(frame - length, 0) : frame + 1, index, :2]
                    stroke(painter, colour, width, trail)
            course(painter, self.race, time, depth)
            for index in range(COUNT):
                self._racer(painter, index, frame)
        with placed(painter, -150 * (1 - ease(time, START + 0.5, START + 1.2)), 0):
            stroke(painter, "#c0241640", 104, [(62, 190), (62, 530)])
            for rank in range(3):
                _digit(painter, rank + 1, 30, 190 + 68 * rank, 12)
            for index in range(COUNT):
                with placed(painter, 76, 190 + 68 * self.slots[frame, index], 26):
                    marble(painter, index, self._mood(index, frame), time)
        if time < START:
            size = 62 + 30 * math.exp(-6 * (time % 1))
            _digit(painter, int(START) - int(time), WIDTH / 2, 200, size)
        _confetti(painter, time - self.race.finishes.min())

    def _prize_giving(self, painter: QPainter, time: float) -> None:
        backdrop(painter, 0)
        for ray in range(12):
            with placed(painter, 640, 330, degrees=30 * ray + 9 * time):
                polygon(painter, "#1cffe9a0", [(0, 0), (900, -120), (900, 120)])
        polygon(painter, INK, [(0, 660), (WIDTH, 660), (WIDTH, HEIGHT), (0, HEIGHT)])
        steps = ((640, 420, GOLD), (410, 490, "#c9d3e8"), (870, 535, "#e39a62"))
        for rank, (x, top, colour) in enumerate(steps):
            polygon(
                painter, colour, [(x - 113, top), (x + 113, top), (x + 113, 660), (x - 113, 660)]
            )
            _digit(painter, rank + 1, x, (top + 660) / 2, 36)
        since = time - BONK
        shocked = -0.9 < since < 1.1
        spots = ((410, 490), (870, 535), (90, 660), (220, 660))
        for index, (x, floor) in zip(self.order[1:5], spots, strict=True):
            sulking = floor == 660 and since < 0
            mood = Mood.SCARED if shocked else Mood.CROSS if sulking else Mood.HAPPY
            hop = 34 * abs(math.sin(7 * time + index)) * (mood is Mood.HAPPY)
            size = 56 if floor == 660 else 72
            gaze = -1j if -0.9 < since < 0 else complex(math.copysign(0.8, 640 - x))
            with placed(painter, x, floor - size - hop, size):
                marble(painter, index, mood, time, gaze)
        flight = min(max(since / 0.9, 0), 1)
        hop = 60 * abs(math.sin(6 * time)) * (1 - ease(since, -1.1, -0.8))
        y = 335 - hop + 240 * flight - 900 * flight * (1 - flight)
        moods = (Mood.HAPPY, Mood.SCARED, Mood.DIZZY, Mood.CROSS)
        mood = moods[np.searchsorted((-0.6, 0, 3.2), since)]
        with placed(painter, 640 + 490 * flight, y, 85, 720 * flight):
            marble(painter, self.order[0], mood, time, -1j if -1 < since < 0 else -0.6 * flight)
        awake = time > CROWNING + 0.7
        cheer = 60 * abs(math.sin(6 * (time - CROWNING - 0.7))) * awake
        bounce = 150 * abs(math.cos(6 * since)) * math.exp(-3.5 * since) if since > 0 else 0
        y = 185 + 520 * since if since <= 0 else 335 - bounce - cheer
        with placed(painter, 640, y, 85):
            mood = Mood.HAPPY if awake else Mood.SCARED if time > CROWNING else Mood.ASLEEP
            marble(painter, self.order[-1], mood, time, 0 if awake else -1j)
        toss = min(max(since / (CROWNING - BONK), 0), 1)
        with placed(painter, 640, 256 - hop - cheer - 1300 * toss * (1 - toss), 85, 1080 * toss):
            crown(painter)
        if 0 < since < 0.6:
            for angle in np.arange(8) * math.tau / 8:
                x, y = (70 + 420 * since) * np.array([math.cos(angle), math.sin(angle)])
                star(painter, GOLD, 640 + x, 260 + y, 60 * (0.6 - since), 5 * since)
        _confetti(painter, time - (CROWNING + 0.6 if awake else PODIUM))

    def frame_at(self, time: float) -> QImage:
        image = blank()
        with painter_on(image) as painter:
            (self._racing if time < PODIUM else self._prize_giving)(painter, time)
        return image


def render(target: Path) -> None:
    film = Film()
    audio = soundtrack(film.race, PODIUM, BONK, CROWNING)
    write_video(target, film.frame_at, SECONDS, kbps=600, audio=audio)
