"""The marble race's tune and sound effects."""

import numpy as np
from encoding import FPS
from marbles_race import COURSE, SECONDS, SIDE, START, Kind, Race
from sound import Mix, brass, glide, hiss, kick, mallet, snare

EIGHTH = 0.185
# Semitones above C, eight to a bar; None is a rest.
TUNE = (
    (0, (12, None, 7, 12, 16, 15, 16, 12)),
    (0, (19, 18, 19, 16, 12, None, 7, None)),
    (5, (9, 12, 17, 12, 21, 20, 21, 17)),
    (7, (19, None, 14, 11, 7, 9, 10, 11)),
    (0, (12, 12, 16, 16, 19, 19, 24, None)),
    (5, (21, 19, 17, 21, 24, None, 21, 17)),
    (7, (19, 18, 19, 23, 19, 17, 14, 11)),
    (0, (12, 16, 7, 11, 12, None, 24, None)),
)


def _music(mix: Mix, start: float, end: float) -> None:
    for step, time in enumerate(np.arange(start, end, EIGHTH)):
        root, bar = TUNE[step // 8 % 8]
        verse = step // 64
        key = 60 + (0, 0, 2, 4)[verse % 4]
        if (note := bar[step % 8]) is not None:
            mix.add(time, mallet(key + note), 0.3, 0.2)
            if verse:
                mix.add(time, brass(key + note - 12 * (verse % 2), 0.16), 0.15, -0.2)
        if step % 2:
            for interval in (0, 4, 7):
                mix.add(time, brass(key - 5 + (root + interval + 5) % 12, 0.1), 0.07, -0.4)
            mix.add(time, hiss(0.06, 6000, 12000, 60), 0.1, 0.4)
        else:
            mix.add(time, brass(key - 24 + root - 5 * (step // 2 % 2), 0.2), 0.36)
            mix.add(time, snare() * 0.5 if step % 4 else kick(), 0.42)


def _knocks(mix: Mix, race: Race, end: float) -> None:
    last = np.full(race.knocks.shape[1], -9)
    for frame, marble in np.argwhere(race.knocks[: round(end * FPS)] > 140):
        if frame - last[marble] < 4:
            continue
        last[marble] = frame
        rod = race.struck[frame, marble]
        kind = COURSE[rod].kind if rod >= 0 else None
        if kind == Kind.BUMPER:
            wave = glide(170 + 25 * marble, 520 + 50 * marble, 0.35, 7, wobble=0.16)
        elif kind == Kind.GLOVE:
            wave = 1.3 * snare() + glide(900, 250, 0.2, 8)
        elif kind == Kind.PEG:
            wave = mallet((84, 86, 88, 91, 93, 96)[marble], 0.25)
        else:
            wave = glide(700 + 110 * marble, 350, 0.07, 45)
        gain = min(race.knocks[frame, marble] / 1300, 0.45)
        mix.add(frame / FPS, wave, gain, 0.7 * race.places[frame, marble, 0] / SIDE)


def _fanfare(mix: Mix, time: float) -> None:
    for delay, note, length in ((0, 67, 0.13), (0.15, 72, 0.13), (0.3, 76, 0.13), (0.45, 79, 1.1)):
        for below in (0, 12, 15 if note == 79 else 24):
            mix.add(time + delay, brass(note - below, length), 0.2)
    mix.add(time + 0.45, hiss(1.6, 4000, 11000, 3), 0.2)


def soundtrack(race: Race, podium: float, bonk: float, crowning: float) -> np.ndarray:
    mix = Mix(SECONDS)
    win = race.finishes.min()
    for second in range(3):
        mix.add(second, mallet(72, 0.8), 0.6)
    mix.add(START, mallet(84, 1.2), 0.6)
    _music(mix, START, win)
    _knocks(mix, race, podium)
    for time in race.opens[np.isfinite(race.opens)]:
        mix.add(time, glide(1500, 350, 0.6, 2), 0.22)
    _fanfare(mix, win)
    for time in np.sort(race.finishes)[1:]:
        if time < podium:
            mix.add(time, mallet(91, 0.6), 0.3)
    _music(mix, win + 1.6, bonk - 1)
    mix.add(bonk - 1.1, glide(1900, 450, 1.1, 0), 0.25)
    mix.add(bonk, kick(), 0.9)
    mix.add(bonk, glide(140, 620, 0.7, 4, wobble=0.2), 0.6)
    for step, note in enumerate((58, 57, 56)):
        mix.add(bonk + 0.55 + 0.4 * step, brass(note, 0.38, 0.08, vibrato=0.015), 0.35, 0.3)
    mix.add(crowning, mallet(96, 0.8), 0.4)
    _fanfare(mix, crowning + 0.2)
    _music(mix, crowning + 1.4, SECONDS)
    return mix.master(reverb=0.14)
