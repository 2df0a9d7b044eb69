"""Building setup.exe."""

import os
import shutil
from pathlib import Path
from string import Template

import icons
from common import PYTHON_SERIES, VERSION, remove, run, say, size_in_kilobytes, write
from launcher import build_launcher, remove_headers
from stage import stage
from targets import WINDOWS, Target

HERE = Path(__file__).parent


def build(target: Target, download: Path, work: Path, fast: bool) -> None:
    runtime = work / "runtime"
    stage(target, runtime)
    remove(runtime / "LICENSE_PYTHON.txt")  # It is among the notices that About shows.
    icons.write_ico(work / "icon.ico")
    icons.write_sidebar(work / "sidebar.bmp")
    launchers = _build_launchers(runtime, work)

    definitions = {
        "VERSION": VERSION,
        "RUNTIME": runtime,
        "ICON": work / "icon.ico",
        "SIDEBAR": work / "sidebar.bmp",
        "PYTHON_LIBRARY": f"python{PYTHON_SERIES.replace('.', '')}.dll",
        "OUTPUT": download,
        "KILOBYTES": size_in_kilobytes(runtime),
    }
    if fast:
        definitions["FAST"] = 1
    if os.environ.get("WINDOWS_CERTIFICATE"):
        definitions["SIGN"] = f'sh "{HERE / "sign.sh"}"'
        for launcher in launchers:
            run("sh", HERE / "sign.sh", launcher)
    say("compressing the installer")
    options = (f"-D{name}={value}" for name, value in definitions.items())
    run("makensis", "-V2", "-WX", *options, HERE / "installer.nsi", env={"LC_ALL": "C.UTF-8"})


def _build_launchers(runtime: Path, work: Path) -> tuple[Path, Path]:
    """One for the window and one for terminals, which prefer a .com to an .exe of the same name."""
    template = Template((HERE / "launcher.rc").read_text())
    write(work / "launcher.rc", template.substitute(version=VERSION, numbers=VERSION.replace(".", ",")))
    shutil.copy(HERE / "launcher.manifest", work)
    window, console = runtime / "TacticLens.exe", runtime / "TacticLens.com"
    build_launcher(WINDOWS, runtime, window, work / "launcher.rc", "-Wl,--subsystem,console")
    window.rename(console)
    build_launcher(WINDOWS, runtime, window, work / "launcher.rc", "-Wl,--subsystem,windows")
    remove_headers(runtime)
    return window, console
