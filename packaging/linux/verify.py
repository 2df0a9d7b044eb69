"""Installing the .deb on this system, using it as an ordinary user with no network, and removing it."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import trial
from common import Failure, check, check_none, fails, run
from targets import Target

from linux.bundle import HOME
from run import as_root

RUNTIME = Path("/", HOME)
PROGRAM = Path("/usr/bin/tacticlens")


def verify(_target: Target, package: Path, work: Path) -> None:
    if not fails(lambda: run("dpkg-query", "--status", "tacticlens")):
        raise Failure("TacticLens is installed here, and verifying would remove it. First: dpkg --purge tacticlens")
    try:
        run(*as_root("dpkg", "--install", package))
        run("desktop-file-validate", "/usr/share/applications/tacticlens.desktop")
        check(PROGRAM.exists(), "it installs, with a valid desktop entry")
        check_none(_undeclared_libraries(package), "every linked library is shipped or declared as a dependency")
        _use()
    finally:
        run(*as_root("dpkg", "--purge", "tacticlens"))
    check(not RUNTIME.exists() and not PROGRAM.is_symlink(), "it is removed completely")


def _use() -> None:
    home = Path(tempfile.mkdtemp(prefix="tacticlens é "))
    home.chmod(0o777)

    def as_nobody(*command: str | Path) -> str:
        offline = ("unshare", "--net", "setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups")
        bare = ("env", "--ignore-environment", f"HOME={home}", "PATH=/usr/bin:/bin", "LANG=C.UTF-8")
        screen = ("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x800x24")
        return run(*as_root(*offline, *bare, *screen, *command), cwd=home)

    try:
        trial.self_test(as_nobody, PROGRAM)
        check(any(home.glob(".cache/**/*.nbc")), "the kernel is compiled into the user's own cache")
        python = next(RUNTIME.glob("bin/python3*"))
        trial.import_everything(as_nobody, python, home)
        trial.analyze_example(as_nobody, PROGRAM, python, home)
        trial.check_missed(
            lambda: trial.self_test(as_nobody, PROGRAM),
            next(RUNTIME.rglob("libqxcb.so")),
            move=lambda old, new: run(*as_root("mv", old, new)),
        )
    finally:
        run(*as_root("rm", "--recursive", home))


def _undeclared_libraries(package: Path) -> Iterator[str]:
    """This machine may have libraries that a user's lacks, so running here is not enough."""
    depends = [entry.split()[0] for entry in run("dpkg-deb", "--field", package, "Depends").split(",")]
    # A dependency may be met by a package of another name that provides it.
    installed = run("dpkg-query", "--show", "--showformat=${binary:Package} ${Provides}\n").splitlines()
    providers = [line.split()[0] for line in installed if set(re.split(r"[ ,:]+", line)) & set(depends)]
    declared = {Path(file).name for file in run("dpkg-query", "--listfiles", *providers).splitlines()}
    binaries = [*RUNTIME.rglob("*.so"), *RUNTIME.rglob("*.so.*"), *RUNTIME.glob("bin/*")]
    available = declared | {path.name for path in binaries}
    for path in binaries:
        needed = re.findall(r"NEEDED\s+(\S+)", run("objdump", "--private-headers", path))
        yield from (f"{path.name} needs {name}" for name in needed if name not in available)
