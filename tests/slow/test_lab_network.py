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
from physiolab.clock import real_clock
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
