"""The commands and their options."""

import difflib
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from pathlib import Path

from physiolab import __version__


def parse(arguments: Sequence[str]) -> Namespace:
    parser = ArgumentParser(
        prog="physiolab",
        description="Run psychophysiology experiments, and train models on their recordings.",
        epilog="`physiolab [STUDY]` opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"physiolab {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND", required=True)

    def command(name: str, purpose: str, study: bool = True) -> ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=purpose)
        if study:
            sub.add_argument(
                "--study", type=Path, required=True, metavar="DIR", help="the study's folder"
            )
        return sub

    command("open", "open the app", False).add_argument("study", nargs="?", type=Path)
    demo = command("demo", "open the app on a sample study, with simulated sensors", False)
    demo.add_argument("--study", type=Path, metavar="DIR", help="where to keep the sample study")
    _run(command("run", "take one participant through a protocol"))
    _import(command("import", "add recordings from other programs to a study"))
    _json(command("sessions", "list a study's sessions"))
    features = command("features", "write a study's features as a table")
    _recipe(features, required=True)
    _output(features, "FILE.csv|FILE.arff")
    _json(features)
    _train(command("train", "score a recipe on people it has not seen, and save the model", False))
    predict = command("predict", "write a model's estimates over a participant's sessions")
    predict.add_argument("model", type=Path, help="a model.zip, or its folder")
    predict.add_argument("--participant", required=True, metavar="ID")
    _output(predict, "FILE.csv")
    export = command("export", "write the study in a format that other programs read")
    export.add_argument(
        "--format", required=True, help="csv, xdf, bids, or one that a package adds"
    )
    _output(export, "DIR")
    _output(command("backup", "save the study as one archive under a password"), "FILE.zip")
    restore = command("restore", "unpack a backup into a new folder")
    restore.add_argument("archive", type=Path, metavar="FILE.zip")
    withdraw = command("withdraw", "erase a participant, and say which copies still hold them")
    withdraw.add_argument("--participant", required=True, metavar="ID")
    withdraw.add_argument("--yes", action="store_true", help="without asking")
    command("selftest", "check that this computer can play, record, train and predict", False)

    first = arguments[0] if arguments else ""
    if first not in commands.choices and not first.startswith("-"):
        near = difflib.get_close_matches(first, commands.choices, 1, 0.75)
        if first and not Path(first).is_dir() and (near or len(arguments) > 1):
            parser.error(
                f"there is no command {first!r}." + (f" Did you mean {near[0]}?" if near else "")
            )
        arguments = ["open", *arguments]
    return parser.parse_args(arguments)


def _run(run: ArgumentParser) -> None:
    run.add_argument("protocol", help="a shipped protocol's name, or a path")
    run.add_argument("--participant", required=True, metavar="ID", help="a code, never a name")
    run.add_argument(
        "--device",
        action="append",
        default=[],
        help="such as lsl:Muse or grove:COM3,calibration=700; the study's own by default",
    )
    run.add_argument("--simulate", action="store_true", help="use simulated sensors")
    run.add_argument("--pilot", action="store_true", help="a trial run, which no analysis uses")
    run.add_argument("--autopilot", action="store_true", help="play the participant too")
    run.add_argument(
        "--speed", type=float, default=1.0, metavar="N", help="with --simulate, run N times as fast"
    )
    run.add_argument(
        "--override", default="", metavar="REASON", help="start despite the checklist's warnings"
    )
    run.add_argument(
        "--resume", action="store_true", help="go on with this participant's interrupted session"
    )


def _import(sub: ArgumentParser) -> None:
    sub.add_argument("paths", nargs="+", type=Path, metavar="PATH", help="files or folders")
    sub.add_argument("--participant", metavar="ID")
    sub.add_argument("--condition", metavar="NAME")
    sub.add_argument("--pattern", help="for file names, such as '{participant}-{condition}-*'")
    sub.add_argument(
        "--segments",
        type=Path,
        metavar="CSV",
        help="participant,start,end,condition in Unix seconds",
    )
    sub.add_argument(
        "--marker",
        action="append",
        default=[],
        metavar="MARKER=CONDITION",
        help="it begins that condition",
    )
    sub.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="NAME=KIND[:UNIT]",
        help="a table's column, such as t=time:ms or EDA=gsr, or any file's channel or stream",
    )
    sub.add_argument(
        "--unit",
        action="append",
        default=[],
        metavar="KIND=UNIT",
        help="of all channels of a kind, whatever the file says, such as eeg=mV",
    )
    sub.add_argument("--rate", type=float, metavar="HZ", help="of a table without a time column")
    sub.add_argument("--calibration", type=int, metavar="N", help="for GSR in a Grove's counts")


def _train(train: ArgumentParser) -> None:
    source = train.add_mutually_exclusive_group(required=True)
    source.add_argument("--study", type=Path, metavar="DIR")
    source.add_argument(
        "--table", type=Path, metavar="FILE.csv", help="label, optionally participant, and features"
    )
    _recipe(train, required=False)
    train.add_argument(
        "--out", type=Path, metavar="DIR", help="for the model; a study's models folder by default"
    )
    train.add_argument(
        "--jobs",
        type=int,
        default=-1,
        metavar="N",
        help="how many cores to use; all by default",
    )
    train.add_argument("--cluster", metavar="ADDRESS", help="a Dask scheduler to send the work to")
    _json(train)


def _recipe(sub: ArgumentParser, required: bool) -> None:
    sub.add_argument("--recipe", required=required, help="a shipped recipe's name, or a path")
    sub.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="change one of its keys"
    )


def _output(sub: ArgumentParser, what: str) -> None:
    sub.add_argument("-o", "--output", type=Path, required=True, metavar=what)


def _json(sub: ArgumentParser) -> None:
    sub.add_argument("--json", action="store_true", help="print JSON, and nothing else")
