"""Compiling launcher.c for any platform, from any other."""

import json
import os
import sys
from pathlib import Path

from common import CACHE, HERE, PYTHON_SERIES, remove, run
from targets import WINDOWS, Target


def compile_c(target: Target, output: Path, *arguments: str | Path) -> None:
    output.parent.mkdir(parents=True, exist_ok=True)
    run(
        *(sys.executable, "-m", "ziglang", "cc", "-target", target.compiler, "-Os", "-s", "-o", output, *arguments),
        env={"ZIG_GLOBAL_CACHE_DIR": CACHE / "zig", "ZIG_LOCAL_CACHE_DIR": CACHE / "zig"},
    )


def build_launcher(target: Target, runtime: Path, program: Path, *extra: str | Path) -> None:
    home = os.path.relpath(runtime, program.parent)
    if target is WINDOWS:
        headers, python = runtime / "include", "python.exe"
        link = ["-municode", str(runtime / "libs" / f"python{PYTHON_SERIES.replace('.', '')}.lib")]
    else:
        headers, python = runtime / "include" / f"python{PYTHON_SERIES}", f"{home}/bin/python{PYTHON_SERIES}"
        origin, suffix = ("@executable_path", "dylib") if target.system == "macos" else ("$ORIGIN", "so")
        library = runtime / "lib" / f"libpython{PYTHON_SERIES}.{suffix}"
        link = [str(library), f"-Wl,-rpath,{origin}/{home}/lib"]
    paths = (f"-DHOME_FROM_PROGRAM={json.dumps(home)}", f"-DPYTHON_FROM_PROGRAM={json.dumps(python)}")
    compile_c(target, program, HERE / "launcher.c", "-Wall", "-Werror", f"-I{headers}", *paths, *link, *extra)


def remove_headers(runtime: Path) -> None:
    """They were there for the launcher alone."""
    remove(runtime / "include", runtime / "libs")
