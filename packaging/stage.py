"""The folder that every installer carries: an ordinary Python, the pinned wheels and the application."""

import shutil
import sys
import tomllib
from pathlib import Path

import conda
from common import HERE, PINS, ROOT, WORK, cached, emptied, remove, run, say, write
from prune import prune
from targets import OLDEST_MACOS, Target

UV = (sys.executable, "-m", "uv", "--quiet")
# These never read their own source, so only their bytecode is shipped.
BYTECODE_ONLY = (
    *("docx", "formulaic", "narwhals", "networkx", "numpy", "pandas", "patsy", "polars", "pyqtgraph", "scipy"),
    *("sklearn", "statsmodels", "xlsxwriter"),
)


def stage(target: Target, runtime: Path) -> None:
    work = emptied(WORK / target.name / "wheel")
    dependencies = work / "dependencies.txt"
    write(dependencies, "\n".join(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]))
    inputs = (dependencies, ROOT / "requirements.txt", PINS / f"{target.conda}.txt")
    recipe = (HERE / name for name in ("conda.py", "prune.py", "stage.py"))
    libraries = cached(target.name, (*inputs, *recipe), lambda folder: _stage_libraries(target, dependencies, folder))

    say("staging the application")
    shutil.copytree(libraries, runtime, symlinks=True)
    packages = runtime / target.site_packages
    run(*UV, "build", "--wheel", "--python", sys.executable, "--out-dir", work, ROOT)
    install(target, packages, "--no-deps", *work.glob("*.whl"))
    remove(packages / "bin", packages / ".lock", *packages.glob("tacticlens-*/direct_url.json"))
    for notice in runtime.glob("licenses/*"):
        notice.rename(packages / "resources" / "licenses" / notice.name)
    remove(runtime / "licenses")
    _compile(runtime, *(packages / name for name in ("app", "core", "resources")))


def _stage_libraries(target: Target, dependencies: Path, runtime: Path) -> None:
    conda.unpack(PINS / f"{target.conda}.txt", target.conda, runtime)
    pinned = ("--requirements", dependencies, "--constraints", ROOT / "requirements.txt")
    install(target, runtime / target.site_packages, *pinned)
    prune(runtime, target)
    for package in (runtime / target.site_packages / name for name in BYTECODE_ONLY):
        _compile(runtime, package, in_place_of_source=True)
    _compile(runtime, runtime / target.standard_library)


def install(target: Target, packages: Path, *what: str | Path) -> None:
    platform = ("--python", sys.executable, "--python-platform", target.wheels, "--only-binary", ":all:")
    run(
        *(*UV, "pip", "install", *platform, "--link-mode", "copy", "--target", packages, *what),
        env={"MACOSX_DEPLOYMENT_TARGET": OLDEST_MACOS},
    )


def _compile(runtime: Path, *folders: Path, in_place_of_source: bool = False) -> None:
    """An installation may be read-only, and installers change files' times, so the bytecode must not need checking."""
    options = ("-q", "--invalidation-mode", "unchecked-hash", *(["-b"] if in_place_of_source else []))
    run(sys.executable, "-m", "compileall", *options, "-s", runtime, *folders)
    if in_place_of_source:
        remove(*(source for folder in folders for source in folder.rglob("*.py")))
