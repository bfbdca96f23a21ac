import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest

from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.sensors import Sensors
from physiolab.acquisition.spec import DeviceSpec
from physiolab.core.clock import real_clock
from physiolab.errors import PhysiolabError
from physiolab.learning.recipe import load_recipe
from physiolab.store.study import Study
from physiolab.workflows.session import checklist
from physiolab.workflows.session.checklist import Check, Level
from physiolab.workflows.session.wakefulness import Wakefulness
from tests.support.senders import Outlet, counting_eeg, unique
from tests.support.sessions import EEG, noise, store


def test_a_read_only_folder_is_refused_beforehand(tmp_path):
    """Field fault 11."""
    if not hasattr(os, "geteuid"):
        pytest.skip("needs POSIX permissions")
    tmp_path.chmod(0o555)
    # No permission stops root, but nobody can make a file in /proc.
    check = checklist.check_folder(
        Study((Path("/proc") if os.geteuid() == 0 else tmp_path) / "a/b"), []
    )
    assert check.level == Level.FAILED
    assert "Nothing can be saved" in check.text


@pytest.mark.parametrize(
    ("free", "level"), [(1e5, Level.FAILED), (2e7, Level.WARNING), (1e9, Level.PASSED)]
)
def test_room_on_the_disk(study, monkeypatch, free, level):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=free))
    assert checklist.check_folder(study, [EEG]).level == level
    assert not study.path.exists()


def test_a_used_code_is_noticed_in_any_case(study):
    store(study, "P01", [noise(EEG, 1)], [])
    assert checklist.check_participant("p01 ", study, study.sessions()).level == Level.WARNING


def test_a_reason_overrides_warnings_only():
    warning, failure = Check("A", Level.WARNING, "Hm."), Check("B", Level.FAILED, "No.")
    assert [o.found for o in checklist.overrides_for([warning], "why")] == ["Hm."]
    for checks, reason in (([warning], " "), ([warning, failure], "why")):
        with pytest.raises(PhysiolabError):
            checklist.overrides_for(checks, reason)


def test_a_wrong_rate_and_clock_are_found_and_loose_ear_electrodes_pass():
    """Field fault 6."""
    name, rows, recipe = unique("Muse"), counting_eeg(), load_recipe("boredom", ["signals=[eeg]"])
    rows[:, [0, 3]] = 0
    outlet = Outlet(name, rows, clock="lsl")
    outlet.rate, outlet.shift = 220, outlet.shift - 1.0
    sensors = Sensors(Surroundings(real_clock))

    def levels():
        return {check.name: check.level for check in checklist.check_sensors(sensors, recipe)}

    with outlet:
        sensors.connect(DeviceSpec("lsl", name))
        sensors.wait(lambda: Level.PENDING not in levels().values(), 15)
        found = levels()
        sensors.close()
    assert found == {
        "Sensors": Level.PASSED,
        "Rate": Level.WARNING,
        "Contact": Level.PASSED,
        "Clocks": Level.WARNING,
    }


def test_the_computer_is_kept_awake_until_released(monkeypatch, qtbot):
    monkeypatch.setenv("WAKEPY_FAKE_SUCCESS", "1")
    from wakepy import global_modes

    qtbot.waitUntil(lambda: not global_modes())
    wakefulness = Wakefulness()
    qtbot.waitUntil(lambda: wakefulness.granted is True)
    assert [mode.name for mode in global_modes()] == ["keep.presenting"]
    wakefulness.release()
    qtbot.waitUntil(lambda: not global_modes())
