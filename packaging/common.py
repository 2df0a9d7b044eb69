"""Where the build keeps things, and how it runs other programs."""

import hashlib
import os
import runpy
import shutil
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent
PINS = HERE / "pins"
DIST = ROOT / "dist"
WORK = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "tacticlens-build"
VERSION: str = runpy.run_path(str(ROOT / "core" / "__init__.py"))["__version__"]
SUMMARY = "Find the tactics students use in a tutor's log"
PYTHON_SERIES = "3.13"

# run.py knows how to install system packages, and which ones Qt needs.
sys.path.append(str(ROOT))

_STARTED = time.monotonic()
_LONGEST_COMMAND = 45 * 60


class Failure(Exception):
    """A step or a check did not succeed."""


def say(message: str) -> None:
    minutes, seconds = divmod(round(time.monotonic() - _STARTED), 60)
    print(f"{minutes:2}:{seconds:02}  {threading.current_thread().name:<11} {message}", flush=True)


def check(holds: object, claim: str) -> None:
    if not holds:
        raise Failure(f"Not so: {claim}")
    say(f"ok: {claim}")


def check_none(faults: Iterable[str], claim: str) -> None:
    found = sorted(set(faults))
    check(not found, "\n    ".join([claim, *found]))


def fails(action: Callable[[], object]) -> bool:
    try:
        action()
    except Failure:
        return True
    return False


def run(*command: str | Path, env: Mapping[str, str | Path] | None = None, cwd: Path | None = None) -> str:
    """What the command printed. It is shown only if the command fails."""
    done = subprocess.run(
        command,
        env=environment(env or {}),
        cwd=cwd,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        timeout=_LONGEST_COMMAND,
    )
    if done.returncode:
        raise Failure(f"{' '.join(map(str, command))}\nended with status {done.returncode}:\n{done.stdout[-6000:]}")
    return done.stdout


def environment(changes: Mapping[str, str | Path]) -> dict[str, str]:
    return {**os.environ, **{name: str(value) for name, value in changes.items()}}


def emptied(folder: Path) -> Path:
    remove(folder)
    folder.mkdir(parents=True)
    return folder


def remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def size_in_kilobytes(folder: Path) -> int:
    return sum(path.lstat().st_size for path in folder.rglob("*")) // 1024


def cached(name: str, inputs: Iterable[Path], make: Callable[[Path], None]) -> Path:
    """A folder that `make` fills, kept between builds until one of the files in `inputs` changes."""
    folder, record = CACHE / name, CACHE / f"{name}.sha256"
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()
    if not (folder.is_dir() and record.exists() and record.read_text() == digest):
        say(f"preparing {folder}")
        remove(record, folder)
        CACHE.mkdir(parents=True, exist_ok=True)
        make(folder)
        record.write_text(digest)
    return folder
