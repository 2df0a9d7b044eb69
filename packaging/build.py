"""Build the installers into dist/, and verify them.

On Debian this makes all four. On a Mac it makes that Mac's, and a disk image too. On Windows it can only verify.
"""

import argparse
import hashlib
import importlib
import os
import platform
import shutil
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

from common import DIST, WORK, Failure, check, emptied, run, say, write
from targets import LINUX, TARGETS, WINDOWS, Target
from tools import build_environment

from run import install_debian_packages, missing_qt_packages

# The Debian packages that building and verifying for each system need.
SYSTEM_PACKAGES = {
    "windows": ("nsis", "wine", "wine64", "fonts-wine", "fonts-liberation", "xvfb", "xdotool"),
    "linux": ("binutils", "desktop-file-utils", "xvfb", "xauth"),
    "macos": ("zip", "unzip"),
}
MEGABYTE = 10**6
LARGEST_DOWNLOAD = 260
LARGEST_WINDOWS_RELEASE = 180


def main() -> int:
    threading.current_thread().name = "all"
    options = parse_arguments()
    targets = [target for name, target in TARGETS.items() if name in options.targets]
    tools = build_environment()
    if not tools.samefile(sys.executable):
        install_system_packages(targets)
        return subprocess.run([tools, __file__, *sys.argv[1:]]).returncode

    DIST.mkdir(exist_ok=True)
    with ThreadPoolExecutor(min(os.cpu_count() or 1, len(targets))) as pool:
        passed = list(pool.map(lambda target: make(target, options), targets))
    if not options.verify_only:
        write_checksums()
    for target, ok in zip(targets, passed, strict=True):
        say(f"{target.name}: {f'verified, {DIST / target.download}' if ok else 'FAILED (see above)'}")
    return 0 if all(passed) else 1


def parse_arguments() -> argparse.Namespace:
    this_mac = [name for name, mac in TARGETS.items() if (mac.system, mac.processor) == ("macos", platform.machine())]
    possible = {"linux": list(TARGETS), "darwin": this_mac, "win32": [WINDOWS.name]}[sys.platform]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=possible, help=f"any of {', '.join(possible)} (default: all)")
    parser.add_argument("--fast", action="store_true", help="compress lightly; not for release")
    parser.add_argument("--verify-only", action="store_true", help="verify what is already in dist/")
    options = parser.parse_args()
    if set(options.targets) - set(possible):
        parser.error(f"on this system the targets are: {', '.join(possible)}")
    if sys.platform == "win32" and not options.verify_only:
        parser.error("the Windows installer is built on Debian; here, put it in dist/ and use --verify-only")
    return options


def install_system_packages(targets: list[Target]) -> None:
    if sys.platform != "linux":
        return
    if not shutil.which("dpkg-query"):
        raise Failure("On Linux the build needs Debian, or a system derived from it.")
    listing = run("dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n").splitlines()
    wanted = {package for target in targets for package in SYSTEM_PACKAGES[target.system]}
    if WINDOWS in targets and os.environ.get("WINDOWS_CERTIFICATE"):
        wanted.add("osslsigncode")
    missing = [package for package in sorted(wanted) if f"installed {package}" not in listing]
    install_debian_packages(missing + (missing_qt_packages() if LINUX in targets else []))


def make(target: Target, options: argparse.Namespace) -> bool:
    """Build and verify one target. A failure is reported without stopping the others."""
    threading.current_thread().name = target.name
    download = DIST / target.download
    try:
        if not options.verify_only:
            download.unlink(missing_ok=True)
            builder = importlib.import_module(f"{target.system}.bundle")
            builder.build(target, download, emptied(WORK / target.name), options.fast)
        check(download.exists(), f"there is a {download.name}")
        size = download.stat().st_size / MEGABYTE
        limit = LARGEST_WINDOWS_RELEASE if target is WINDOWS and not options.fast else LARGEST_DOWNLOAD
        check(size <= limit, f"its {size:.0f} MB are within {limit} MB")
        verifier = importlib.import_module(f"{target.system}.verify")
        verifier.verify(target, download, emptied(WORK / target.name / "verify"))
    except (Failure, subprocess.TimeoutExpired) as failure:
        say(f"FAILED. {failure}")
        return False
    return True


def write_checksums() -> None:
    lines = []
    for path in sorted(path for path in DIST.iterdir() if path.suffix in (".exe", ".zip", ".dmg", ".deb")):
        with path.open("rb") as file:
            lines.append(f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n")
    write(DIST / "SHA256SUMS", "".join(lines))


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
