from dataclasses import replace

import numpy as np
import pytest

from physiolab.errors import PhysiolabError
from physiolab.learning.data.from_study import build_dataset
from physiolab.learning.recipe import load_recipe
from physiolab.signals import Signal
from tests.support.sessions import EEG, GSR, Bench, noise, store

SLIDING = ['labels.conditions=["rest"]', "signals=[eeg]", "window.placement=sliding"]


def dataset(study, eeg, *settings):
    store(study, "P01", [eeg], [("rest", 0, eeg.times[-1])])
    return build_dataset(study, load_recipe("boredom", [*SLIDING, *settings]))


def test_the_window_is_the_last_seven_seconds(study):
    eeg, gsr = noise(EEG, 30), noise(GSR, 30)
    gsr.values[:] = np.where((gsr.times > 13) & (gsr.times <= 20), 256, 100)[:, None]
    store(study, "P01", [eeg, gsr], [("Rest", 2, 20)])
    data = build_dataset(study, load_recipe("boredom", SLIDING[:1]))
    assert data.values.shape == (1, 66)
    assert data.values[0, data.names.index("sr_mean")] == pytest.approx(60e3)


@pytest.mark.parametrize("share", [0.01, 0.05, 0.3])
def test_lost_packets_are_counted_in_each_window(study, share):
    """Field fault 5."""
    eeg = noise(EEG, 60)
    keep = np.repeat(np.random.default_rng(2).random(len(eeg) // 12) >= share, 12)
    data = dataset(study, Signal(EEG, eeg.times[keep], eeg.values[keep]), "quality.exclude=false")
    for origin in data.origins:
        lost = ~keep[(eeg.times > origin.start) & (eeg.times <= origin.end)]
        assert origin.loss == pytest.approx(lost.mean(), abs=0.002)
    if share > 0.1:
        with pytest.raises(PhysiolabError, match="over 10% of EEG samples lost"):
            build_dataset(study, load_recipe("boredom", SLIDING))


def test_a_packet_of_zeros_is_loss_and_not_a_spike(study):
    """Field fault 5."""
    eeg = noise(EEG, 7.5)
    eeg.values[:] += 850
    eeg.values[900:912, 1] = 0
    data = dataset(study, eeg)
    assert data.origins[0].loss == pytest.approx(12 / 1792, abs=0.001)
    assert data.values[0, data.names.index("dasm_beta")] == pytest.approx(0, abs=0.2)


def test_only_the_recipes_electrodes_need_contact(study):
    """Field fault 6."""
    eeg = noise(EEG, 8)
    eeg.values[:, [0, 3]] = 1000
    assert len(dataset(study, eeg).values) == 1
    with pytest.raises(PhysiolabError, match=r"poor signal on TP9 \(railed\)"):
        build_dataset(study, load_recipe("boredom", [*SLIDING, "features.left=[TP9]"]))


def test_volts_give_the_features_of_microvolts(study):
    eeg = noise(EEG, 8)
    store(
        study,
        "P02",
        [Signal(replace(EEG, unit="V"), eeg.times, eeg.values / 1e6)],
        [("rest", 0, eeg.times[-1])],
    )
    first, second = dataset(study, eeg).values
    assert first == pytest.approx(second, abs=1e-4)


def test_simulated_and_withdrawn_sessions_are_left_out_with_their_reason(study):
    Bench(study, "S1").finish()
    leaver = Bench(study, "S2")
    leaver.run_until("debrief")
    leaver.runner.stop("withdrawn")
    leaver.finish()
    data = build_dataset(study, load_recipe("boredom"))
    assert (data.provenance, set(data.participants)) == ("simulated", {"S1"})
    assert [str(item) for item in data.left_out] == ["S2: the participant left the study"]
    store(study, "P01", [noise(EEG, 8)], [("neutral", 0, 7.9)])
    data = build_dataset(
        study, load_recipe("boredom", ["signals=[eeg]", "labels.conditions=[neutral]"])
    )
    assert (data.provenance, set(data.participants)) == ("real", {"P01"})
    assert "never mixes" in data.left_out[0].reason


def test_scaling_by_participant_changes_only_the_normalised_features(demo):
    window, person = (
        build_dataset(demo, load_recipe("boredom", [f"features.minmax={scope}"]))
        for scope in ("window", "participant")
    )
    changed = ~np.isclose(window.values, person.values).all(axis=0)
    assert changed.tolist() == [name.startswith("n") for name in window.names]
    assert ((person.values[:, changed] >= 0) & (person.values[:, changed] <= 1)).all()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("window.second=5", "window.second is not a key .* seconds"),
        ("window.seconds=soon", "window.seconds is 'soon'"),
        ("signals=[ecg]", r"signals\[1\] is 'ecg'"),
        ("window", "KEY=VALUE"),
        ("seed.x=1", "seed"),
    ],
)
def test_a_bad_setting_is_named(setting, message):
    with pytest.raises(PhysiolabError, match=message):
        load_recipe("boredom", [setting])
