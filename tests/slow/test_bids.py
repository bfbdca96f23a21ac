import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from physiolab.io.importing import Naming, import_files
from physiolab.io.writers import export_study
from tests.support.mixed import mixed_study, resumed_a_day_later

pytestmark = pytest.mark.slow


def test_the_validator_passes_it_and_mne_reads_it_back(study, wrist_study, data, tmp_path):
    import mne_bids

    eeg = mixed_study(study, wrist_study.sessions()[0])
    resumed = resumed_a_day_later(study, "P04")
    others = (
        "edf",
        "empatica-e4",
        "mind-monitor/p2-constant.zip",
        "xdf",
        "cogload/8a1ep_sensors.csv",
    )
    assert all(
        r.session for r in import_files(study, [data / name for name in others], Naming("I1"))
    )
    root = export_study(study, "bids", tmp_path / "bids").folder
    validator = Path(sys.executable).with_name("bids-validator-deno")
    done = subprocess.run([validator, root, "--json"], capture_output=True, text=True, check=False)
    issues = json.loads(done.stdout)["issues"]["issues"]
    assert [issue for issue in issues if issue["severity"] == "error"] == []
    assert done.returncode == 0

    codes = pd.read_csv(root / "participants.tsv", sep="\t", dtype=str).set_index("code")
    subject = codes.loc["실험-1", "participant_id"].removeprefix("sub-")
    paths = mne_bids.find_matching_paths(root, suffixes="eeg", extensions=".vhdr")
    raws = {
        (path.subject, path.session): mne_bids.read_raw_bids(path, verbose="error")
        for path in paths
    }
    raw = raws[subject, "1"]
    assert len(raws) >= 5
    kept = raw.get_data(reject_by_annotation=None).T * 1e6
    assert kept[np.abs(kept).sum(axis=1) > 0] == pytest.approx(eeg.values, rel=1e-6)
    # Although the headband ran slow and dropped out, a late event still lands on its sample.
    assert raw.annotations.description.tolist()[:3] == ["rest", "BAD_excluded", "BAD_ACQ_SKIP"]
    place = raw.time_as_index(raw.annotations.onset[-1], use_rounding=True)[0]
    assert kept[place] == pytest.approx(eeg.values[np.abs(eeg.times - 50).argmin()], rel=1e-6)

    later = [path for path in paths if path.subject == "P04"]
    assert sorted(path.run for path in later) == ["1", "2"]
    runs = [mne_bids.read_raw_bids(path, verbose="error") for path in later]
    assert sum(run.n_times for run in runs) == len(resumed.signals[0])
    assert sum(len(run.annotations) for run in runs) == len(resumed.segments)
