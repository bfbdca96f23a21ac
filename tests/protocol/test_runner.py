import errno
import shutil

import pytest

from physiolab.errors import PhysiolabError
from physiolab.signals.gaps import find_gaps
from physiolab.store.events import EventLog
from physiolab.store.study import Study
from physiolab.workflows.session.verdicts import session_verdicts
from tests.support.media import CIRCLE
from tests.support.sessions import Bench, edited_protocol


def verdicts(session):
    return [
        (v.segment.step, v.segment.exposure, v.label, v.text)
        for v in session_verdicts(session)
        if v.segment.stimulus
    ]


def crash(bench, tmp_path):
    """The study as a kill at this instant would leave it."""
    shutil.copytree(
        bench.runner.setup.study.path, tmp_path / "crashed", ignore=shutil.ignore_patterns(".lock")
    )
    bench.finish()
    return Study(tmp_path / "crashed")


def test_the_papers_timing(study):
    bench = Bench(study, "P02")
    bench.run_until("circle")
    bench.wait(601, tick=0.5)
    neutral, circle, *_ = bench.finish().segments
    assert (neutral.seconds, circle.seconds, circle.ending) == (30, 600, "timed")


def test_lateness_does_not_add_up(study, tmp_path):
    flashes = "".join(
        f'[[steps]]\nid = "f{n}"\ntype = "text"\ntext = "+"\nseconds = 0.5\n' for n in range(40)
    )
    bench = Bench(
        study,
        protocol=edited_protocol(
            tmp_path, ('[[steps]]\nid = "instructions"', flashes + '[[steps]]\nid = "instructions"')
        ),
    )
    bench.do("answered")
    bench.wait(21, tick=0.03)
    onsets = [event.t for event in bench.finish().events if event.event == "onset"]
    assert onsets[:41] == pytest.approx([0.5 * n for n in range(41)], abs=0.031)


def test_a_pause_stops_the_steps_clock_and_no_window_holds_it(study):
    bench = Bench(study)
    bench.run_until("neutral-before-clip")
    bench.wait(27)
    bench.runner.pause("door")
    bench.wait(100)
    bench.do("stopped")
    assert bench.step == "neutral-before-clip"
    bench.runner.unpause()
    first = session_verdicts(bench.finish())[0]
    assert (first.segment.seconds, first.text) == (130, "Not usable: a pause in the window")


def test_a_skipped_or_briefly_watched_clip_is_not_usable(study):
    """Field fault 26."""
    bench = Bench(study)
    bench.run_until("clip")
    bench.wait(10)
    bench.runner.skip("clip")
    bench.runner.skip("clip")
    bench.run_until("circle")
    bench.wait(2)
    bench.do("stopped")
    assert verdicts(bench.finish()) == [
        ("clip", 1, "weak", "Not usable: skipped by the operator"),
        ("circle", 1, "strong", "Not usable: too short (2.0 s, needs 7 s)"),
    ]


def test_a_repeat_is_a_second_exposure_with_a_rating_of_its_own(study):
    bench = Bench(study)
    bench.run_until("circle")
    bench.wait(9)
    bench.runner.repeat("circle")
    bench.run_until("debrief")
    bench.runner.repeat("clip")
    assert verdicts(bench.finish()) == [
        ("clip", 1, "weak", "Usable"),
        ("circle", 1, None, "Not usable: broken off to be repeated"),
        ("circle", 2, "strong", "Usable"),
        ("clip", 2, "weak", "Usable"),
    ]


def test_a_rating_is_on_disk_the_moment_it_is_given(study, tmp_path):
    """Field fault 14."""
    bench = Bench(study)
    bench.run_until("rate-clip")
    bench.do("answered", 4)
    (session,) = crash(bench, tmp_path).sessions()
    assert (session.status, session.segments[1].answer.value) == ("interrupted", 4)


@pytest.mark.parametrize(
    "step", ["instructions", "clip", "neutral-before-circle", "rate-circle", "debrief"]
)
def test_an_interrupted_session_resumes_at_its_next_step(study, tmp_path, step):
    bench = Bench(study)
    bench.run_until(step)
    bench.wait(5)
    crashed = crash(bench, tmp_path)
    (before,) = crashed.sessions()
    files = {path: path.read_bytes() for path in before.path.iterdir()}
    # After a reboot the clock starts again.
    bench = Bench(crashed, resume=before.path, now=3.0)
    bench.do("answered")
    assert bench.step == step
    after = bench.finish()
    assert after.status == "complete"
    assert all(path.read_bytes().startswith(content) for path, content in files.items())
    cut = [("clip", 1, None, "Not usable: cut short when the session ended")] * (step == "clip")
    assert verdicts(after) == [
        *cut,
        ("clip", 1 + len(cut), "weak", "Usable"),
        ("circle", 1, "strong", "Usable"),
    ]
    assert [s.seconds for s in after.segments if s.ending == "cut short"] in (
        [],
        [pytest.approx(5, abs=0.25)],
    )
    assert [len(find_gaps(signal)) for signal in after.signals] == [1, 1]


def test_what_cannot_be_resumed(study, tmp_path):
    clip = shutil.copy(CIRCLE, tmp_path / "mine.mp4")
    bench = Bench(study, protocol=edited_protocol(tmp_path, ("shipped:circle.mp4", "mine.mp4")))
    bench.run_until("clip")
    crashed = crash(bench, tmp_path)
    with pytest.raises(PhysiolabError, match="is complete"):
        Bench(study, resume=study.sessions()[0].path)
    clip.write_bytes(b"other")
    with pytest.raises(PhysiolabError, match="step 'circle' has changed"):
        Bench(crashed, resume=crashed.sessions()[0].path)


def test_an_answer_that_cannot_be_stored_ends_the_session_with_the_cause(study, monkeypatch):
    """Field fault 11."""
    bench = Bench(study)
    bench.run_until("rate-circle")

    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(EventLog, "write", full)
    bench.do("answered", 4)
    assert "No space left" in bench.runner.reason
    session = bench.finish()
    assert (session.status, session.label(session.segments[1])) == ("interrupted", "weak")
