"""Inspecting the Mac build on any system, and running it on a Mac."""

import hashlib
import plistlib
import sys
from collections.abc import Iterator
from pathlib import Path

import trial
from common import check, check_none, fails, run
from targets import Target

from macos import macho
from macos.bundle import APP, PROGRAM, RUNTIME
from macos.macho import Binary

SYSTEM = ("/usr/lib/", "/System/Library/")
SEAL = "Contents/_CodeSignature/CodeResources"
INFO = "Contents/Info.plist"
TICKET = "Contents/CodeResources"


def verify(target: Target, download: Path, work: Path) -> None:
    run("unzip", "-q", download, "-d", work)
    app = work / APP
    binaries = [macho.read(path) for path in macho.binaries(app)]
    declared = plistlib.loads((app / INFO).read_bytes())["LSMinimumSystemVersion"]
    needed = "{}.{}".format(*max(binary.oldest_macos for binary in binaries))

    foreign = (binary.path.name for binary in binaries if binary.processors != (target.processor,))
    check_none(foreign, f"all {len(binaries)} binaries are {target.processor}")
    check(needed == declared, f"it declares macOS {declared}, and its binaries need {needed}")
    check_none(_unresolved(app, binaries), "every linked library resolves")
    check_none((b.path.name for b in binaries if not macho.signature_holds(b)), "every binary's signature holds")
    check_none(_breaches_of_seal(app), "the bundle's seal holds")
    trial.check_missed(lambda: check_none(_unresolved(app, binaries), "resolves"), next(app.rglob("QtWidgets")))
    trial.check_missed(lambda: check_none(_breaches_of_seal(app), "holds"), next(app.rglob("selftest.py")))

    if sys.platform == "darwin":
        trial.self_test(run, app / PROGRAM)
        python = next((app / RUNTIME).glob("bin/python3*"))
        trial.import_everything(run, python, work)
        trial.analyze_example(run, app / PROGRAM, python, work)
        check(
            not fails(lambda: run("codesign", "--verify", "--deep", "--strict", app)), "codesign accepts it after use"
        )
        check(not fails(lambda: run("hdiutil", "verify", download.with_suffix(".dmg"))), "the disk image is whole")


def _unresolved(app: Path, binaries: list[Binary]) -> Iterator[str]:
    program = macho.read(app / PROGRAM)
    for binary in binaries:
        folders = [_expand(folder, owner, program) for owner in (binary, program) for folder in owner.search_paths]
        for library in binary.libraries:
            places = [Path(_expand(library, binary, program).replace("@rpath", folder)) for folder in folders]
            shipped = any(place.is_file() and place.resolve().is_relative_to(app.resolve()) for place in places)
            if not (shipped or library.startswith(SYSTEM)):
                yield f"{binary.path.name} needs {library}"


def _expand(path: str, binary: Binary, program: Binary) -> str:
    return path.replace("@loader_path", str(binary.path.parent)).replace("@executable_path", str(program.path.parent))


def _breaches_of_seal(app: Path) -> Iterator[str]:
    """The program's signature covers Info.plist and a list, which in turn covers every other file."""
    seal = (app / SEAL).read_bytes()
    if not macho.signature_holds(macho.read(app / PROGRAM), {1: (app / INFO).read_bytes(), 3: seal}):
        yield "the program does not seal the bundle"
    listed = {
        app / "Contents" / name: entry.get("symlink") or entry["hash2"]
        for name, entry in plistlib.loads(seal)["files2"].items()
    }
    exempt = {app / name for name in (PROGRAM, INFO, SEAL, TICKET)}
    present = {
        path: str(path.readlink()) if path.is_symlink() else hashlib.sha256(path.read_bytes()).digest()
        for path in app.rglob("*")
        if (path.is_symlink() or path.is_file()) and path not in exempt
    }
    yield from (f"{path.relative_to(app)} is not as sealed" for path, _ in listed.items() ^ present.items())
