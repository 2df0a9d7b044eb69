"""The build's own Python and programs."""

import shutil
import sys
from pathlib import Path

import conda
from common import PINS, PYTHON_SERIES, Failure, cached, run


def build_environment() -> Path:
    """The Python that the rest of the build runs in. It is of the shipped series, as it compiles the bytecode."""
    python = "python.exe" if sys.platform == "win32" else "bin/python"
    if not shutil.which("micromamba"):
        raise Failure("micromamba is missing. Install it as https://mamba.readthedocs.io describes, and try again.")

    def create(prefix: Path) -> None:
        conda.create(prefix, f"python={PYTHON_SERIES}", "--file", PINS / "tools-conda.txt")
        run(prefix / python, "-m", "pip", "install", "--requirement", PINS / "tools.txt")

    return cached("tools", sorted(PINS.glob("tools*.txt")), create) / python
