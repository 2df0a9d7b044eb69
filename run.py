"""Run TacticLens from this folder, first setting up whatever it lacks.

    python3 run.py            open the window
    python3 run.py test       run the tests (further arguments go to pytest)
    python3 run.py ARGUMENTS  the same as `tacticlens ARGUMENTS`

This file uses the standard library alone, and stays readable to Pythons too old to run the application.
"""

from __future__ import annotations

import ctypes.util
import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
VERSIONS = ("3.13", "3.12", "3.11")

# The system libraries that Qt's wheels link to on Linux, each with the Debian package that holds it.
QT_LIBRARIES = {
    "EGL": "libegl1",
    "GL": "libgl1",
    "X11": "libx11-6",
    "X11-xcb": "libx11-xcb1",
    "dbus-1": "libdbus-1-3",
    "fontconfig": "libfontconfig1",
    "freetype": "libfreetype6",
    "glib-2.0": "libglib2.0-0",
    "gthread-2.0": "libglib2.0-0",
    "xcb": "libxcb1",
    "xcb-cursor": "libxcb-cursor0",
    "xcb-icccm": "libxcb-icccm4",
    "xcb-image": "libxcb-image0",
    "xcb-keysyms": "libxcb-keysyms1",
    "xcb-randr": "libxcb-randr0",
    "xcb-render": "libxcb-render0",
    "xcb-render-util": "libxcb-render-util0",
    "xcb-shape": "libxcb-shape0",
    "xcb-shm": "libxcb-shm0",
    "xcb-sync": "libxcb-sync1",
    "xcb-util": "libxcb-util1",
    "xcb-xfixes": "libxcb-xfixes0",
    "xcb-xkb": "libxcb-xkb1",
    "xkbcommon": "libxkbcommon0",
    "xkbcommon-x11": "libxkbcommon-x11-0",
    "zstd": "libzstd1",
}


def step(purpose: str, *command: str | Path) -> None:
    """Run one step of the set-up, keeping standard output free for the application."""
    print(f"Set-up: {purpose}", file=sys.stderr, flush=True)
    if subprocess.run(command, stdout=sys.stderr, cwd=ROOT).returncode:
        sys.exit(f"Set-up failed while {purpose}. The messages above say why.")


def as_root(*command: str | Path) -> list[str | Path]:
    return [*command] if sys.platform == "win32" or os.geteuid() == 0 else ["sudo", *command]


def install_debian_packages(packages: list[str]) -> None:
    if not packages:
        return
    names = " ".join(packages)
    if not (shutil.which("apt-get") and shutil.which(str(as_root("apt-get")[0]))):
        sys.exit(f"Please have these installed, then try again (the names are Debian's): {names}")
    apt = as_root("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq")
    step("refreshing the list of system packages", *apt, "update")
    step(f"installing {names}", *apt, "install", "--yes", "--no-install-recommends", *packages)


def missing_qt_packages() -> list[str]:
    if sys.platform != "linux":
        return []
    return sorted({package for name, package in QT_LIBRARIES.items() if not ctypes.util.find_library(name)})


def succeeds(*command: str | Path) -> bool:
    return bool(shutil.which(str(command[0]))) and subprocess.run(command, capture_output=True).returncode == 0


def find_python() -> tuple[list[str], str]:
    """The command and version of a Python that can run the application: this one, if it will do."""
    running = f"{sys.version_info.major}.{sys.version_info.minor}"
    if running in VERSIONS:
        return [sys.executable], running
    for version in VERSIONS:
        command = ["py", f"-{version}"] if sys.platform == "win32" else [f"python{version}"]
        if succeeds(*command, "--version"):
            return command, version
    sys.exit(f"TacticLens needs Python {VERSIONS[-1]} to {VERSIONS[0]}, and this is {running}. Please install one.")


def create_environment() -> None:
    python, version = find_python()
    if not succeeds(*python, "-c", "import ensurepip"):  # Debian packages it apart.
        install_debian_packages([f"python{version}-venv"])
    step(f"creating {VENV}", *python, "-m", "venv", "--clear", VENV)


def set_up(extras: str = "") -> None:
    """Install this folder, with `extras` such as "[dev]", unless that was done here with the same pins."""
    recipe = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "requirements.txt"))
    wanted = hashlib.sha256(recipe + os.fsencode(ROOT)).hexdigest() + extras
    record = VENV / "installed.txt"
    if PYTHON.exists() and record.exists() and record.read_text().startswith(wanted):
        return
    install_debian_packages(missing_qt_packages())
    if not succeeds(PYTHON, "-m", "pip", "--version"):
        create_environment()
    install = ("install", "--quiet", "--constraint", "requirements.txt", "--editable", f".{extras}")
    step("installing the libraries (once; it takes a few minutes)", PYTHON, "-m", "pip", *install)
    record.write_text(wanted)


def main(arguments: list[str]) -> int:
    if arguments[:1] == ["test"]:
        set_up("[dev]")
        return subprocess.run([PYTHON, "-m", "pytest", *arguments[1:]], cwd=ROOT).returncode
    set_up()
    return subprocess.run([PYTHON, "-P", "-m", "app.cli.main", *arguments]).returncode


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
