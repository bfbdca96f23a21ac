import os
import shutil
import signal
from pathlib import Path

import psutil
import pytest
from hypothesis import settings

from physiolab.acquisition import lsl_network
from physiolab.store.study import Study

# Child processes inherit these: no display, no sound card, and no bus to ask for wakefulness.
os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["PHYSIOLAB_SILENT"] = "1"
os.environ.pop("DBUS_SESSION_BUS_ADDRESS", None)
# Tests that are started in the background ignore Ctrl+C, and so would the programs that they run.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("quick", max_examples=40, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session", autouse=True)
def confined(tmp_path_factory):
    """Keeps LSL on loopback in every process, and the tests out of the user's own folders."""
    home = tmp_path_factory.mktemp("home")
    (home / "lsl_api.cfg").write_text(lsl_network.THIS_COMPUTER_ONLY)
    os.environ["LSLAPICFG"] = str(home / "lsl_api.cfg")
    os.environ |= {f"XDG_{kind}_HOME": str(home) for kind in ("CONFIG", "DATA", "CACHE", "STATE")}


@pytest.fixture(autouse=True)
def no_process_left():
    before = set(psutil.Process().children(recursive=True))
    yield
    new = set(psutil.Process().children(recursive=True)) - before
    _, alive = psutil.wait_procs([p for p in new if not _is_tracker(p)], timeout=5)
    assert not alive


def _is_tracker(process):
    try:
        return "resource_tracker" in " ".join(process.cmdline())
    except psutil.Error:
        return True


@pytest.fixture(scope="session")
def data():
    if not (folder := os.environ.get("PHYSIOLAB_TEST_DATA")):
        pytest.skip("PHYSIOLAB_TEST_DATA does not name the folder of reference recordings")
    return Path(folder)


@pytest.fixture
def study(tmp_path):
    return Study(tmp_path / "study")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """Shared, so tests must not change it."""
    from physiolab.workflows.demo import demo_study

    return demo_study(tmp_path_factory.mktemp("demo"))


@pytest.fixture
def demo_copy(demo, study):
    shutil.copytree(demo.path, study.path)
    return study


@pytest.fixture(scope="session")
def muse_study(data, tmp_path_factory):
    from physiolab.cli import main

    folder = tmp_path_factory.mktemp("muse")
    pattern = ["--pattern", "{participant}-{condition}-*"]
    assert main(["import", str(data / "muse-mental-state"), "--study", str(folder), *pattern]) == 0
    return Study(folder)


@pytest.fixture(scope="session")
def cogload(data, tmp_path_factory):
    from physiolab.cli import main

    folder = tmp_path_factory.mktemp("cogload")
    assert main(["import", str(data / "cogload"), "--study", str(folder)]) == 0
    return Study(folder)


@pytest.fixture(scope="session")
def wrist_study(tmp_path_factory):
    """Four simulated people in the short cognitive-load protocol, and a model. Shared."""
    from physiolab import api
    from physiolab.protocol.schema import load_protocol
    from physiolab.workflows.session.rehearsal import rehearse

    study = Study(tmp_path_factory.mktemp("wrist"))
    for number in range(1, 5):
        rehearse(study, load_protocol("cognitive-load-short"), f"W{number}", number)
    api.train(study)
    return study
