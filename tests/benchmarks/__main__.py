"""Prints the figures of docs/performance.md: `python -m tests.benchmarks [NAME]...`."""

import importlib
import os
import sys
import tempfile
from pathlib import Path

from physiolab.acquisition import lsl_network

NAMES = """interfaces review analysis plots timing clocks alarm kills soak live
search noise wrist causal""".split()  # noqa: SIM905

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        settings = Path(scratch, "lsl_api.cfg")
        settings.write_text(lsl_network.THIS_COMPUTER_ONLY)
        os.environ |= {
            "LSLAPICFG": str(settings),
            "PHYSIOLAB_SILENT": "1",
            "XDG_CONFIG_HOME": scratch,
            "XDG_STATE_HOME": scratch,
        }
        for name in sys.argv[1:] or NAMES:
            print(f"## {name}", flush=True)
            (folder := Path(scratch, name)).mkdir()
            importlib.import_module(f"tests.benchmarks.{name}").run(folder)
