"""Every feature through the command line, from small logs to five million actions, with peak memory."""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from app.arguments.reading import reading_arguments
from benchmarks.outside import add_outside_option, outside_recipes
from core.search.methods import METHODS
from core.study.file import open_study, save

PAPER = 57_204
# By name: the simulated world, and the options to analyse it with.
SIMULATED = {
    "7,429 actions, 16 students": (f"World(16, {7_429})", ()),
    "57,204 actions, 21 students": (f"World(21, {PAPER})", ()),
    "57,204 actions, problem level": (f"World(21, {PAPER})", ("--level", "problem")),
    "572,040 actions, 210 students": (f"World(210, {10 * PAPER})", ()),
    "572,040 actions, problem level": (f"World(210, {10 * PAPER})", ("--level", "problem")),
    "57,204 actions, 24 symbols": (f"World(21, {PAPER}, types=12)", ()),
    "16 sequences of 36,000 actions": (f"World(16, {10 * PAPER})", ("--level", "student")),
    "1,000,000 actions, 400 students": ("World(400, 1_000_000)", ()),
    "5,000,000 actions, 5,000 students": ("World(5000, 5_000_000)", ()),
    "5,000,000 actions, problem level": ("World(5000, 5_000_000)", ("--level", "problem")),
}
COLUMNS = (
    "read",
    "search",
    "evidence",
    "whole",
    "peak MB",
    "published",
    "ask",
    "Word",
    "PDF",
    "log",
    "apply",
    "save",
    "reopen",
)


@dataclass(frozen=True)
class Run:
    seconds: dict[str, float]  # the command's own account, and "whole" from start to exit
    megabytes: float


def command(out: Path, *arguments: str) -> Run:
    began = time.perf_counter()
    child = subprocess.Popen(
        [sys.executable, "-m", "app.cli.main", *arguments, "--out", str(out)], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    whole = time.perf_counter() - began
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise subprocess.CalledProcessError(child.returncode, child.args)
    own = json.loads((out / "summary.json").read_text("utf-8"))["seconds"] if arguments[0] == "analyze" else {}
    return Run(own | {"whole": whole}, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))


def simulated_files(world: str, seed: int, folder: Path) -> list[str]:
    """Made in a process of their own, since a child's peak memory starts from its parent's."""
    code = (
        f"from core.simulate.students import *; print(*simulate({world}, {seed}).write(Path({str(folder)!r})), sep='|')"
    )
    log, scores = subprocess.check_output([sys.executable, "-c", code], text=True).strip().split("|")
    return [log, "--scores", scores]


def inputs(args: argparse.Namespace, folder: Path) -> Iterator[tuple[str, list[str], tuple[str, ...]]]:
    """The largest come last, since opening their studies here raises the peak memory of every later child."""
    yield from (each for each in outside_inputs(args.outside) if args.only in each[0])
    for name, (world, options) in SIMULATED.items():
        if args.only in name:
            yield name, simulated_files(world, args.seed, folder), options


def outside_inputs(folder: Path | None) -> Iterator[tuple[str, list[str], tuple[str, ...]]]:
    for name, (recipe, coding) in outside_recipes(folder).items():
        yield name, reading_arguments(recipe), ("--level", str(coding.level), "--tau", "6" if coding.tau else "none")


def measure(files: list[str], options: tuple[str, ...], out: Path) -> dict[str, float]:
    published = command(out, "analyze", *files, *options, "--method", "published", "--no-evidence", "--no-report")
    default, path = command(out, "analyze", *files, *options), out / "study.tacticlens"
    asked = command(out / "asked", "ask", str(path))
    # Each is an `ask` that writes this in place of the web page.
    word, pdf = (command(out / "asked", "ask", str(path), "--no-report", form) for form in ("--docx", "--pdf"))
    log = command(out / "asked", "ask", str(path), "--no-report", "--export", "log.csv")
    applied = command(out / "applied", "apply", str(path), *files)
    began = time.perf_counter()
    study = open_study(path)
    opened = time.perf_counter()
    save(study, out / "copy.tacticlens")
    return default.seconds | {
        "peak MB": default.megabytes,
        "published": published.seconds["search"],
        "ask": asked.seconds["whole"],
        "Word": word.seconds["whole"],
        "PDF": pdf.seconds["whole"],
        "log": log.seconds["whole"],
        "apply": applied.seconds["whole"],
        "reopen": opened - began,
        "save": time.perf_counter() - opened,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=91_000)
    add_outside_option(parser)
    parser.add_argument("--only", default="", help="run the inputs whose name contains this")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = simulated_files(f"World(21, {PAPER})", args.seed, folder)
        for method in METHODS:  # compiles the kernels, if need be
            command(folder / "out", "analyze", *files, "--method", method)
        print("| Input (seconds) | " + " | ".join(COLUMNS) + " |")
        for title, files, options in inputs(args, folder):
            figures = measure(files, options, folder / "out")
            cells = (f"{figures[key]:.0f}" if figures[key] >= 100 else f"{figures[key]:.2f}" for key in COLUMNS)
            print(f"| {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
