"""What every installed copy must do, whatever the platform."""

import json
import shutil
import threading
from collections.abc import Callable
from pathlib import Path

from common import HERE, WORK, check, fails, say

Run = Callable[..., str]
WRITE_EXAMPLE = "import sys, pathlib, core.simulate.tutor as s; s.example().write(pathlib.Path(sys.argv[1]))"


def self_test(run: Run, program: Path) -> None:
    output = run(program, "--self-test")
    say(output.strip().replace("\n", "\n" + " " * 19))
    check("Self-test passed" in output and "offscreen" not in output, "the self-test passes, in a real window")


def analyze_example(run: Run, program: Path, python: Path, folder: Path) -> Path:
    """Use the command line on the example's files, and give the study that it saves."""
    run(python, "-I", "-B", "-c", WRITE_EXAMPLE, folder)
    log, scores, out = next(folder.glob("*log*.csv")), next(folder.glob("*scores*.csv")), folder / "résultats"
    run(program, "analyze", log, "--scores", scores, "--out", out)
    summary = json.loads((out / "summary.json").read_bytes())
    check(summary["students"] == 21 and (out / "report.html").exists(), "the command line analyses the example")
    return out / "study.tacticlens"


def import_everything(run: Run, python: Path, folder: Path) -> None:
    """Neither the self-test nor the example reaches every import."""
    loaded = run(python, "-I", "-B", Path(shutil.copy(HERE / "imports.py", folder)))
    check("_polars_runtime_compat" in loaded, "everything the application imports is there, and polars needs no AVX2")


def check_missed(
    verification: Callable[[], object], needed: Path, move: Callable[[Path, Path], object] = shutil.move
) -> None:
    """A verification that passes without a needed file would prove nothing."""
    # Qt would still find a plugin that was only renamed. Each target is verified in a thread of its own.
    aside = WORK / f"{threading.current_thread().name}-{needed.name}"
    move(needed, aside)
    try:
        check(fails(verification), f"verification fails without {needed.name}")
    finally:
        move(aside, needed)
