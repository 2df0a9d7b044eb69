"""The `tacticlens` command: the window, or one of the commands that run without it."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from app.support.imports import import_in_turn
from app.support.paths import use_numba_cache
from core import __version__
from core.errors import InputError
from core.jobs import Stopped

# Each is a module of this package with `add_options(parser)` and `run(args)`, imported only once it is chosen.
COMMANDS = {
    "inspect": "check how a log and its scores are read",
    "analyze": "find the tactics in a log, check them, and write a study, a report and tables",
    "ask": "answer a new question from a saved study's tactics, with no search",
    "apply": "use a saved study's tactics on another log",
}
UNUSABLE_INPUT = 2
INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    use_numba_cache()
    import_in_turn()
    try:
        if arguments and arguments[0] in COMMANDS:
            with _seldom_collecting():
                return _run_command(arguments[0], arguments[1:])
        return _open_window(arguments)
    except InputError as error:
        from app.cli.remedies import with_options

        return _fail(with_options(error), UNUSABLE_INPUT)
    except BrokenPipeError:
        # The reader, such as `head`, has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(f"{where}{error.strerror or error}.", UNUSABLE_INPUT)
    except (KeyboardInterrupt, Stopped):
        return _fail("Stopped.", INTERRUPTED)


@contextmanager
def _seldom_collecting() -> Iterator[None]:
    """Libraries make half a million objects that all stay. Looking through them costs a command a second."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
        atexit.register(gc.freeze)


def _run_command(name: str, arguments: Sequence[str]) -> int:
    command = importlib.import_module(f"app.cli.{name}")
    parser = Parser(prog=f"tacticlens {name}", description=COMMANDS[name].capitalize() + ".", allow_abbrev=False)
    command.add_options(parser)
    status = command.run(parser.parse_args(arguments))
    sys.stdout.flush()
    return status or 0


def _open_window(arguments: Sequence[str]) -> int:
    commands = "\n".join(f"  {name:<9}{purpose}" for name, purpose in COMMANDS.items())
    parser = Parser(
        prog="tacticlens",
        usage="tacticlens [FILE]\n       tacticlens COMMAND ...",
        description="Find the tactics students use in a tutor's log, and how far to trust their link to learning.",
        epilog=f"commands (each has its own --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help="a study or a log to open in the window")
    parser.add_argument("--self-test", action="store_true", help="check this installation from end to end")
    parser.add_argument("--version", action="version", version=f"TacticLens {__version__}")
    args = parser.parse_args(arguments)
    if args.self_test:
        from app.shell import selftest

        return selftest.main()
    from app.shell.launch import launch

    return launch(args.file)


def _fail(message: str, status: int) -> int:
    print(f"tacticlens: {message}", file=sys.stderr)
    return status


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One line, as for any other unusable input, where argparse would print the whole usage."""
        raise InputError(f"{message.rstrip('.')}. See {self.prog} --help.")


if __name__ == "__main__":
    sys.exit(main())
