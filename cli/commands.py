"""Find the command, run it, and turn its failures into messages and exit statuses."""

import argparse
import io
import sys
from pathlib import Path

from analysis.catalogue import ANALYSES
from analysis.errors import Cancelled, InputError
from resources import program_version

COMMANDS = {
    "example": "Write the input files of a simulated study.",
    "inspect": "Write the matrix, the samples and the notes as they were understood.",
    **{name: analysis.summary for name, analysis in ANALYSES.items() if analysis.is_command},
    "run": "Repeat the analyses of a saved project.",
    "self-test": "Check this installation on the simulated example.",
}

_REFUSED, _INTERRUPTED = 2, 130


def run_command(typed: list[str]) -> int:
    """Run ``panelsmith COMMAND …`` and return its exit status."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A class or file name may have letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    name = _overview().parse_args(typed[:1]).command
    parser = argparse.ArgumentParser(
        f"panelsmith {name}", description=COMMANDS[name], suggest_on_error=True
    )
    try:
        return _dispatch(name, parser, typed[1:])
    except InputError as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return _REFUSED
    except MemoryError:
        remedy = "Close other programs, or use fewer samples or genes."
        print(f"{parser.prog}: There is not enough memory. {remedy}", file=sys.stderr)
        return _REFUSED
    except Cancelled, KeyboardInterrupt:
        print(f"{parser.prog}: Cancelled.", file=sys.stderr)
        return _INTERRUPTED


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "panelsmith",
        usage="panelsmith [PROJECT]\n       panelsmith COMMAND [options]",
        description="With no command, the window opens. For research use only.",
        epilog="panelsmith COMMAND --help lists a command's options.",
        suggest_on_error=True,
    )
    parser.add_argument("--version", action="version", version=f"Panelsmith {program_version()}")
    commands = parser.add_subparsers(
        title="commands", dest="command", metavar="COMMAND", required=True
    )
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _dispatch(name: str, parser: argparse.ArgumentParser, typed: list[str]) -> int:
    """Import a command's libraries only now, so that ``--help`` and ``--version`` are instant."""
    if name == "example":
        return _example(parser, typed)
    if name == "self-test":
        parser.add_argument(
            "--out", type=Path, metavar="DIR", help="A folder to keep the record in."
        )
        out = parser.parse_args(typed).out
        from cli import self_test

        return self_test.run(out)
    from cli import analyses

    if name in ANALYSES:
        return analyses.analyse(name, parser, typed)
    return {"inspect": analyses.inspect, "run": analyses.run}[name](parser, typed)


def _example(parser: argparse.ArgumentParser, typed: list[str]) -> int:
    from analysis.example import write_example
    from analysis.settings import Seed
    from cli.options import add_settings, read_settings

    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="Where they go.")
    add_settings(parser, {Seed: "simulation"})
    arguments = parser.parse_args(typed)
    written = write_example(arguments.out, read_settings(Seed, arguments).seed)
    print(
        f"Wrote a simulated study to {arguments.out}: {', '.join(path.name for path in written)}."
    )
    return 0
