"""Discovery between two network namespaces that are joined to each other and to nothing else."""

import os
import subprocess
import sys
import uuid

import pytest

pytestmark = pytest.mark.slow

SENDER = """
import sys
from physiolab.acquisition import lsl_network
lsl = lsl_network.library(lab_network=True)
outlet = lsl.StreamOutlet(lsl.StreamInfo("Elsewhere", "Markers", 1, 0.0, "string", "far"))
print(flush=True)
sys.stdin.read()
"""
SEEKER = """
import sys
from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.devices.lsl import LslStream
from physiolab.core.clock import real_clock
print(*(f.title for f in LslStream.discover(Surroundings(real_clock, sys.argv[1] == "on"))))
"""


@pytest.fixture
def hosts():
    names = [f"physiolab-{uuid.uuid4().hex[:6]}" for _ in range(2)]

    def ip(command):
        subprocess.run(["ip", *command.split()], check=True)

    for name in names:
        ip(f"netns add {name}")
    try:
        ip(f"link add lab netns {names[0]} type veth peer name lab netns {names[1]}")
        for number, name in enumerate(names, 1):
            # No IPv6 chatter, so that every packet counted is LSL's.
            ip(f"-n {name} link set lab addrgenmode none")
            ip(f"-n {name} address add 192.0.2.{number}/24 dev lab")
            for command in ("link set lo up", "link set lab up", "route add default dev lab"):
                ip(f"-n {name} {command}")
        yield [["ip", "netns", "exec", name] for name in names]
    finally:
        for name in names:
            ip(f"netns delete {name}")


def test_another_computer_is_sought_only_on_the_lab_network(hosts):
    here, there = hosts
    bare = {key: value for key, value in os.environ.items() if key != "LSLAPICFG"}

    def seek(setting):
        found = subprocess.check_output(
            [*here, sys.executable, "-c", SEEKER, setting], env=bare, text=True
        )
        sent = subprocess.check_output([*here, "cat", "/sys/class/net/lab/statistics/tx_packets"])
        return found.split(), int(sent)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*there, sys.executable, "-c", SENDER], env=bare, **pipes) as sender:
        sender.stdout.readline()
        assert seek("off") == ([], 0)
        assert seek("on")[0] == ["Elsewhere"]


PUBLISHER = """
import sys
from physiolab.acquisition.device import Surroundings
from physiolab.acquisition.sensors import Sensors
from physiolab.core.clock import real_clock
sensors = Sensors(Surroundings(real_clock, sys.argv[1] == "on"), publish_markers=True)
sensors.publish_states(("rest", "load"))
sensors.search("grove")
sensors.wait(lambda: sensors.searches["grove"] is not None, 60)
print(flush=True)
sys.stdin.read()
sensors.close()
"""
LISTENER = "import pylsl; print(*sorted(info.name() for info in pylsl.resolve_streams(2)))"


@pytest.mark.parametrize("setting", ["off", "on"])
def test_nothing_listens_without_the_lab_network_and_with_it_any_program_finds_us(hosts, setting):
    here, _ = hosts
    bare = {key: value for key, value in os.environ.items() if key != "LSLAPICFG"}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [*here, sys.executable, "-c", PUBLISHER, setting]
    with subprocess.Popen(command, env=bare, **pipes) as publisher:
        publisher.stdout.readline()
        sockets = subprocess.check_output([*here, "ss", "-Hltun"])
        found = subprocess.check_output(
            [*here, sys.executable, "-c", LISTENER], env=bare, text=True
        )
    ours = ["physiolab", "physiolab-state", "physiolab-state-name"]
    assert (found.split(), bool(sockets)) == ((ours, True) if setting == "on" else ([], False))
