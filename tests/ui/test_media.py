import os
import threading
import time
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtCore import QSize, Qt

from physiolab.core.resources import shipped
from physiolab.errors import PhysiolabError
from physiolab.ui.media.colour_tags import ColourTags, read_colour_tags
from physiolab.ui.media.libvlc import libvlc
from physiolab.ui.media.player import (
    Player,
    check_clip,
    clip_facts,
    get_ready_for_clips,
    load_picture,
)
from physiolab.ui.participant.stimulus_view import StimulusView
from tests.support.media import CIRCLE, CLIPS
from tests.support.patches import PATCH_CLIPS, PATCHES, patch_colours

KEEP = Qt.AspectRatioMode.KeepAspectRatio


def test_the_shipped_stimuli():
    folder = shipped("stimuli")
    assert sum(path.stat().st_size for path in folder.glob("*.*")) <= 15e6
    for name in ("chase", "marbles"):
        facts = check_clip(folder / f"{name}.mp4")
        assert facts.sound
        assert facts.colours == ColourTags(matrix=1, full_range=False)
        assert facts.seconds >= 45
    assert not check_clip(CIRCLE).sound
    assert load_picture(folder / "cloud.jpg").width() == 1920


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"junk" * 999,
        CIRCLE.read_bytes()[:-40_000],
        (CLIPS / "sound-only.mp4").read_bytes(),
        b"#EXTM3U\nother.mp4\n",
    ],
    ids=["empty", "junk", "cut", "sound only", "playlist"],
)
def test_a_bad_clip_is_refused(tmp_path, content):
    """Field fault 18."""
    (tmp_path / "clip.mp4").write_bytes(content)
    with pytest.raises(PhysiolabError, match=r"clip\.mp4"):
        check_clip(tmp_path / "clip.mp4")


@pytest.mark.parametrize("length", [0, 100, 100_000])
def test_a_cut_picture_is_refused(tmp_path, length):
    (tmp_path / "a.jpg").write_bytes((shipped("stimuli") / "cloud.jpg").read_bytes()[:length])
    with pytest.raises(PhysiolabError, match="damaged"):
        load_picture(tmp_path / "a.jpg")


@pytest.mark.skipif(os.name != "posix", reason="needs a pipe that has a path")
def test_a_clip_that_is_slow_to_load_has_no_sound_before_its_picture(monkeypatch):
    """Field fault 16. VLC hands sound over early, with the time at which it is to be heard."""
    vlc, _ = libvlc()
    get_ready_for_clips()
    frames, sounds, play = [], [], vlc.MediaPlayer.play

    @vlc.CallbackDecorators.AudioPlayCb
    def hear(_, samples, count, due):
        sounds.append(time.perf_counter() + (due - vlc.libvlc_clock()) / 1e6)

    def listen_and_play(player):
        player.audio_set_callbacks(hear, None, None, None, None, None)
        play(player)

    def deliver_late():
        with os.fdopen(writing, "wb") as pipe:
            time.sleep(0.8)
            pipe.write((CLIPS / "streamed.mkv").read_bytes())

    monkeypatch.setattr(vlc.MediaPlayer, "play", listen_and_play)
    # A busy VLC may drop the first of the 38 frames. Such a play does not show when that was due.
    for _ in range(5):
        frames.clear()
        sounds.clear()
        reading, writing = os.pipe()
        (sender := threading.Thread(target=deliver_late)).start()
        began = time.perf_counter()
        player = Player(
            Path(f"/dev/fd/{reading}"),
            ColourTags(),
            QSize(64, 48),
            lambda _: frames.append(time.perf_counter()),
        )
        while not player.ended:
            time.sleep(0.01)
        player.close().join()
        sender.join()
        os.close(reading)
        if len(frames) == 38:
            break
    assert frames[0] - began > 0.8
    assert sounds[0] > frames[0] - 0.01


@pytest.mark.parametrize("size", [QSize(1920, 1080), QSize(683, 385)], ids=["large", "odd"])
@pytest.mark.parametrize("name", PATCH_CLIPS)
def test_a_clip_shows_its_own_colours(qtbot, name, size):
    qtbot.addWidget(view := StimulusView())
    view.resize(clip_facts(path := CLIPS / f"patches-{name}").size.scaled(size, KEEP))
    view.show()
    with qtbot.waitSignal(view.first_frame, timeout=60_000):
        view.play(path, loop=True)
    shown = patch_colours(view.grab().toImage())
    view.release()
    assert abs(shown - PATCHES).max() <= 3


@given(
    name=st.sampled_from(list(PATCH_CLIPS)), place=st.floats(0, 0.99), junk=st.binary(max_size=9)
)
def test_damaged_tags_stop_nothing(tmp_path_factory, name, place, junk):
    content = bytearray((CLIPS / f"patches-{name}").read_bytes())
    at = 1 + int(place * len(content))
    content[at : at + len(junk) if junk else None] = junk
    (path := tmp_path_factory.mktemp("tags") / name).write_bytes(content)
    assert read_colour_tags(path, h264=True).matrix >= 0
