"""Our sketch, compiled for an Uno and run in simavr, against the real driver."""

import subprocess
from pathlib import Path

import numpy as np
import pytest

from physiolab.core.resources import shipped
from physiolab.signals.gaps import find_gaps, measured_rate
from tests.support.devices import record_grove

pytestmark = pytest.mark.slow
ARDUINO = Path("/usr/share/arduino/hardware/arduino/avr")


def build(folder):
    core = ARDUINO / "cores/arduino"
    sketch = [
        "-x",
        "c++",
        "-include",
        "Arduino.h",
        "-Wall",
        "-Werror",
        shipped("firmware") / "grove_gsr/grove_gsr.ino",
    ]
    flags = [
        "-mmcu=atmega328p",
        "-DF_CPU=16000000L",
        "-DDECIMAL_DIG=__DECIMAL_DIG__",
        "-Os",
        "-ffunction-sections",
    ]
    flags += [f"-I{core}", f"-I{ARDUINO}/variants/standard"]
    parts = [
        "main.cpp",
        "wiring.c",
        "wiring_analog.c",
        "wiring_digital.c",
        "hooks.c",
        "Print.cpp",
        "abi.cpp",
    ]
    parts += ["HardwareSerial.cpp", "HardwareSerial0.cpp"]
    commands = [
        ["avr-gcc", *flags, "-std=gnu++11", "-c", *sketch, "-o", "sketch.o"],
        [
            "avr-gcc",
            *flags,
            "-w",
            "-std=gnu++11",
            "-Wl,--gc-sections",
            "sketch.o",
            *(core / p for p in parts),
            "-o",
            "sketch.elf",
        ],
        [
            "gcc",
            "-O2",
            "-I/usr/include/simavr",
            Path(__file__).with_name("uno.c"),
            "-lsimavr",
            "-lelf",
            "-o",
            "uno",
        ],
    ]
    for command in commands:
        subprocess.run(command, cwd=folder, check=True)


def test_the_sketch_delivers_192_hertz_to_the_driver(tmp_path):
    build(tmp_path)
    printed = subprocess.check_output(["./uno", "sketch.elf", "1575", "11"], cwd=tmp_path)
    lines = [line.split(b" ") for line in printed.splitlines(keepends=True)]
    times = [float(time) for time, _ in lines]
    (gsr,) = record_grove(tmp_path / "s.xdf", zip(times, (text for _, text in lines), strict=True))
    assert (len(times) - 1) / (times[-1] - times[0]) == pytest.approx(192, rel=0.001)
    assert (gsr.stream.rate, measured_rate(gsr.times)) == (192, pytest.approx(192, rel=0.001))
    assert len(gsr) == len(lines) - 1 > 192 * 10
    assert set(gsr.values[:, 0]) == {int(1575 / 5000 * 1023)}
    assert (np.diff(gsr.values[:, 1]) == 1).all()
    assert not find_gaps(gsr)
