import socket

import numpy as np
import psutil
import pytest
from pythonosc.udp_client import SimpleUDPClient

from physiolab.signals import Kind
from tests.support.senders import Paced, counting_eeg, is_stretch_of_loop


class Phone(Paced):
    def __init__(self, rows, port):
        super().__init__(rows, 256, 12)
        self.client = SimpleUDPClient("127.0.0.1", port)

    def send(self, rows, times):
        for row in rows.tolist():
            self.client.send_message("/muse/eeg", row)
        self.client.send_message("/muse/elements/alpha_absolute", 0.5)


@pytest.fixture
def port():
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def test_eeg_and_markers_over_osc(rig, port):
    rows = counting_eeg() + 800
    with Phone(rows, port) as phone, socket.socket(type=socket.SOCK_DGRAM) as other:
        rig.connect(f"mind-monitor:{port}")
        rig.take(100)
        for junk in (b"", b"\xff\xfe\x00", b"/muse/eeg\0\0\0,ffff\0\0\0\0", b"#bundle\0"):
            other.sendto(junk, ("127.0.0.1", port))
        phone.client.send_message("/muse/eeg", ["a", 1.0])
        phone.client.send_message("/Marker/3", [])
        rig.take(300)
        listening = [
            c.laddr.ip
            for c in psutil.Process().net_connections("udp4")
            if c.laddr and c.laddr.port == port
        ]
        eeg, markers = rig.stored()
    assert listening == ["127.0.0.1"]
    assert (eeg.stream.kind, eeg.stream.channels) == (Kind.EEG, ("TP9", "AF7", "AF8", "TP10"))
    assert is_stretch_of_loop(eeg.values, np.ascontiguousarray(rows[:, :4]))
    assert markers.values.tolist() == [["3"]]


def test_a_port_in_use_is_named(rig, port):
    with socket.socket(type=socket.SOCK_DGRAM) as squatter:
        squatter.bind(("127.0.0.1", port))
        rig.connect(f"mind-monitor:{port}")
        rig.until(lambda: f"UDP port {port} cannot be used" in rig.status.trouble)
