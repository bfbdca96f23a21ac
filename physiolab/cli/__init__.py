"""The command line: parses, calls, prints."""

import io
import multiprocessing
import sys
from collections.abc import Sequence

from physiolab.cli import commands
from physiolab.cli.parser import parse
from physiolab.core import log
from physiolab.core.explaining import explain
from physiolab.errors import PhysiolabError


def main(arguments: Sequence[str] | None = None) -> int:
    multiprocessing.freeze_support()
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A console that cannot show a participant's code must not stop the command.
        sys.stdout.reconfigure(errors="backslashreplace")
    options = parse(sys.argv[1:] if arguments is None else arguments)
    try:
        return int(commands.COMMANDS[options.command](options))
    except (PhysiolabError, OSError) as error:
        print(f"physiolab: {explain(error)}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    except Exception as error:
        log.record(error)
        raise
