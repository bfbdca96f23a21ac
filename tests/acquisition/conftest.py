import pytest

from tests.support.devices import Rig


@pytest.fixture
def rig(tmp_path):
    rig = Rig(tmp_path / "signals.xdf")
    yield rig
    rig.recorder.close()
