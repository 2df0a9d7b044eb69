"""The log file, and what a user can send with a bug report. Neither holds anything from the user's data."""

import contextlib
import logging
import os
import platform
import traceback
from logging.handlers import RotatingFileHandler
from pathlib import Path

from app.support.paths import data_folder
from core import __version__

log = logging.getLogger("tacticlens")
_LIBRARIES = ("PySide6-Essentials", "pyqtgraph", "numpy", "numba", "polars", "scipy", "statsmodels", "hmmlearn")


def log_file() -> Path:
    return data_folder() / "tacticlens.log"


def start_log() -> None:
    # A folder that cannot be written to is no reason not to start.
    with contextlib.suppress(OSError):
        data_folder().mkdir(parents=True, exist_ok=True)
        handler = RotatingFileHandler(log_file(), maxBytes=200_000, backupCount=1, encoding="utf-8")
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.info("TacticLens %s started", __version__)


def log_error(error: BaseException) -> None:
    """Logs the kind of error and where it arose. Its message could quote a student's id or a cell, so is left out."""
    places = [
        f"  {'/'.join(Path(frame.filename).parts[-2:])}:{frame.lineno} in {frame.name}"
        for frame in traceback.extract_tb(error.__traceback__)
    ]
    log.error("\n".join([type(error).__name__, *places]), extra={"error": error})


def diagnostics() -> str:
    from importlib.metadata import version

    lines = [
        f"TacticLens {__version__}",
        f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}",
        ", ".join(f"{name} {version(name)}" for name in _LIBRARIES),
    ]
    if log_file().exists():
        lines += ["", *log_file().read_text(encoding="utf-8", errors="replace").splitlines()[-120:]]
    return "\n".join(lines)
