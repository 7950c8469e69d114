"""The entry point: a command goes to ``cli``, and anything else opens the window."""

import sys
from pathlib import Path


def main() -> int:
    """Run the program and return its exit status. Each branch imports only what it needs."""
    arguments = sys.argv[1:]
    if arguments == ["--worker"]:
        from analysis.process import serve

        serve()
        return 0
    if not arguments or (len(arguments) == 1 and _names_a_project(arguments[0])):
        from gui.app import run

        return run(Path(arguments[0]) if arguments else None)
    from cli.commands import run_command

    return run_command(arguments)


def _names_a_project(argument: str) -> bool:
    """Tell a path from a command or an option, none of which has a dot or a folder."""
    path = Path(argument)
    return not argument.startswith("-") and bool(path.suffix or len(path.parts) > 1)


if __name__ == "__main__":
    sys.exit(main())
