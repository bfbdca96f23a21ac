"""The chase's score and sound effects. Bars last two seconds, so most cuts land on a beat."""

import chase_script as script
import numpy as np
from sound import Mix, boom, brass, glide, hiss, kick, mallet, snare, whoosh

# Bass note, its third, and the theme's four beats.
BARS = (
    (38, 3, (62, 62, 69, 65)),
    (34, 4, (70, 69, 65, 62)),
    (41, 4, (65, 69, 72, 69)),
    (33, 4, (73, 69, 64, 69)),
)


def _pursuit(mix: Mix) -> None:
    for step, time in enumerate(np.arange(0, 41, 0.125)):
        root, third, theme = BARS[step // 16 % 4]
        boss = time >= 33
        if boss:
            root, third = 38 + step // 16 % 2, 3
        mix.add(time, brass(root + 12 * (step % 4 == 2), 0.12, 0.005, 9), 0.3)
        note = root + 24 + (0, 7, 12, third + 12, 12, 7, third, 7)[step % 8]
        mix.add(time, brass(note, 0.12, 0.005, 12), 0.11, 0.5 * (-1) ** step)
        if step % 16 == 0:
            for interval in (12, 19, 24 + third):
                mix.add(time, brass(root + interval, 2.05, 0.4, 0.3), 0.08, interval / 12 - 1.6)
        if step % 16 in (0, 3, 6, 8, 11) and time >= 4:
            mix.add(time, kick(), 0.55)
        if time >= 8:
            mix.add(time, hiss(0.05, 6000, 12000, 70), 0.07, 0.3)
            if step % 8 == 4 or time >= 39:
                mix.add(time, snare(), 0.3)
        if step % 4 == 0 and time >= 8 and not boss:
            for octave in (0, 12 if time >= 24 else -12):
                mix.add(time, brass(theme[step // 4 % 4] + octave, 0.48, 0.03), 0.16)
    for time in (4, 6, 33, 35, 37):
        for note in (26, 38, 45, 50):
            mix.add(time, brass(note, 1.8, 0.06, 1), 0.2)


def _finale(mix: Mix) -> None:
    for time in (41.2, 41.45, 42.1, 42.35, 43, 43.25):
        mix.add(time, kick(), 0.8)
    mix.add(41, glide(500, 70, 1, 2), 0.25)
    mix.add(41.6, hiss(3, 400, 5000, 1.6)[::-1], 0.35)
    mix.add(41.6, glide(900, 200, 3, 1)[::-1], 0.14)
    chords = ((46, 1, 46, 70), (47, 1, 48, 72), (48, 2, 50, 74), (50, 0.8, 46, 77))
    for time, length, root, top in (*chords, (50.8, 0.8, 48, 79), (51.6, 2.4, 50, 81)):
        for note in (root - 12, root, root + 7, root + 16, top):
            mix.add(time, brass(note, length, 0.04, 0.4), 0.24, (note % 5 - 2) / 4)
        mix.add(time, kick() + hiss(0.3, 3000, 10000, 9) / 2, 0.6)
        for step in range(int(length * 8)):
            mix.add(time + step / 8, mallet(root + 24 + (0, 4, 7, 12)[step % 4]), 0.12)


def soundtrack() -> np.ndarray:
    mix = Mix(script.SECONDS)
    _pursuit(mix)
    _finale(mix)
    mix.add(0, hiss(41, 60, 260, 0), 0.1)
    for time in (2, *script.NEAR_MISSES, *script.ARCHES):
        mix.add(time - 0.55, whoosh(1), 0.6, -0.6 * np.sign(script.track(time)[0]))
    for index, time in enumerate(script.VOLLEYS):
        mix.add(time, glide(2300, 240, 0.28, 8, wobble=0.05), 0.27, 0.5 * (-1) ** index)
    for time in script.BOSS_VOLLEYS:
        mix.add(time, glide(800, 60, 0.7, 3, wobble=0.12), 0.5)
    for time in script.HERO_VOLLEYS:
        mix.add(time, glide(3000, 600, 0.22, 8), 0.32)
    for time in (script.BLAST, *script.CRASHES[: script.BOSS]):
        mix.add(time, boom(2), 0.8)
    mix.add(script.CRASHES[script.BOSS], boom(4.5), 1.1)
    mix.add(script.WARP - 1, glide(1800, 120, 1.5, 1.5)[::-1], 0.25)
    mix.add(script.WARP + 0.5, boom(1.8), 0.6)
    return mix.master(reverb=0.3)
