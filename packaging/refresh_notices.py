"""Write the notices of the code inside Qt, ICU, polars and fastexcel into resources/licenses/, for today's pins."""

import argparse
import subprocess
import sys
from pathlib import Path

import conda
from common import PINS, Failure
from tools import build_environment


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    for source in ("qtbase", "qtsvg", "pyside"):
        parser.add_argument(source, type=Path, help=f"the unpacked source of {source}")
    options = parser.parse_args()
    tools = build_environment()
    if not tools.samefile(sys.executable):
        return subprocess.run([tools, __file__, *sys.argv[1:]]).returncode
    refresh(options.qtbase, options.qtsvg, options.pyside)
    return 0


def refresh(qtbase: Path, qtsvg: Path, pyside: Path) -> None:
    # Only the build's own Python has what these import.
    from notices.crates import read_texts, write_crates_notice
    from notices.notice import write_notice
    from notices.qt import write_qt_notice

    standard = qtbase / "LICENSES"
    write_qt_notice([qtbase, qtsvg, pyside], standard)

    # One at a time, as they could not all be installed together.
    pins = [line for line in (PINS / "notices.txt").read_text().splitlines() if not line.startswith("#")]
    packages = {package["name"]: package for pin in pins for package in conda.download("linux-64", pin)}
    texts = {name: conda.licence_text(package) for name, package in packages.items()}
    write_notice("icu.txt", "ICU (with Qt on Linux)", packages["icu"]["version"], "Unicode and others", texts["icu"])

    known = read_texts([conda.licence_folder(package) for package in packages.values()])
    write_crates_notice("polars", "polars-runtime-compat", known, texts, standard)
    write_crates_notice("fastexcel", "fastexcel", known, texts, standard)


if __name__ == "__main__":
    try:
        sys.exit(main())
    except Failure as failure:
        sys.exit(str(failure))
