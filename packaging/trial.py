"""What every installed copy must do, whatever the platform."""

import json
from collections.abc import Callable
from pathlib import Path

from common import check, fails

Run = Callable[..., str]
WRITE_EXAMPLE = "import sys, pathlib, core.simulate.students as s; s.example().write(pathlib.Path(sys.argv[1]))"


def self_test(run: Run, program: Path) -> None:
    check("Self-test passed" in run(program, "--self-test"), "the self-test passes")


def analyze_example(run: Run, program: Path, python: Path, folder: Path) -> Path:
    """Use the command line on the example's files, and give the study that it saves."""
    run(python, "-I", "-B", "-c", WRITE_EXAMPLE, folder)
    log, scores, out = next(folder.glob("*log*.csv")), next(folder.glob("*scores*.csv")), folder / "résultats"
    run(program, "analyze", log, "--scores", scores, "--out", out)
    summary = json.loads((out / "summary.json").read_bytes())
    check(summary["students"] == 21 and (out / "report.html").exists(), "the command line analyses the example")
    return out / "study.tacticlens"


def check_missed(
    verification: Callable[[], object], needed: Path, move: Callable[[Path, Path], object] = Path.rename
) -> None:
    """A verification that passes without a needed file would prove nothing."""
    aside = needed.with_name("taken-out")
    move(needed, aside)
    try:
        check(fails(verification), f"verification fails without {needed.name}")
    finally:
        move(aside, needed)
