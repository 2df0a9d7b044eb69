"""A Windows to verify on: this one, or a new one under wine with a screen of its own."""

import os
import shutil
import struct
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import conda
from common import PINS, cached, environment, remove, run
from launcher import compile_c
from PIL import ImageGrab
from targets import WINDOWS

SHIMS = Path(__file__).parent / "shims"
# No prompts or menu entries on the host; Microsoft's C library, as wine's lacks functions that numpy calls;
# and no WMI, where wine lacks one that polars reaches.
OVERRIDES = "mscoree,mshtml=;winedbg.exe=d;winemenubuilder.exe=d;ucrtbase=n,b;wbemprox=d"
# In place of the fonts that come with Windows.
FONT, FONT_FILES = "Liberation Sans", "/usr/share/fonts/truetype/liberation"
FONTS_KEY = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\Fonts"
METRICS_KEY = r"HKCU\Control Panel\Desktop\WindowMetrics"


@dataclass(frozen=True)
class Machine:
    roaming: Path
    """The user's %APPDATA%."""
    wine: dict[str, str | Path] = field(default_factory=dict)
    """Wine's environment. It is empty on a real Windows."""

    def run(self, *command: str | Path) -> str:
        prefix = ["wine"] if self.wine else []
        return run(*prefix, *(self.spell(part) if isinstance(part, Path) else part for part in command), env=self.wine)

    def spell(self, path: Path) -> str:
        return "Z:" + str(path).replace("/", "\\") if self.wine else str(path)

    def screenshot(self, path: Path) -> None:
        ImageGrab.grab(xdisplay=str(self.wine["DISPLAY"])).save(path)


@contextmanager
def windows(work: Path) -> Iterator[Machine]:
    if sys.platform == "win32":
        yield Machine(Path(os.environ["APPDATA"]))
        return
    with _screen() as display:
        inputs = (Path(__file__), PINS / "wine.txt", *sorted(SHIMS.iterdir()))
        template = cached("wine", inputs, lambda prefix: _create_prefix(prefix, display, work))
        prefix = shutil.copytree(template, work / "wine", symlinks=True)
        with _wine(prefix, display) as wine:
            yield Machine(next(prefix.glob("drive_c/users/*/AppData/Roaming")), wine)


@contextmanager
def _screen() -> Iterator[str]:
    command = ("Xvfb", "-displayfd", "1", "-screen", "0", "1440x900x24", "-nolisten", "tcp", "-noreset")
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            yield f":{server.stdout.readline().strip()}"
        finally:
            server.terminate()


@contextmanager
def _wine(prefix: Path, display: str) -> Iterator[dict[str, str | Path]]:
    """A running wine. It is started here, or its services would hold the first command's output open."""
    wine: dict[str, str | Path] = {"WINEPREFIX": prefix, "DISPLAY": display, "WINEDLLOVERRIDES": OVERRIDES}
    wine |= {"WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}

    def quietly(*command: str) -> None:
        nothing = subprocess.DEVNULL
        subprocess.run(command, env=environment(wine), stdin=nothing, stdout=nothing, stderr=nothing)

    prefix.mkdir(exist_ok=True)
    quietly("wineserver", "--persistent")
    try:
        quietly("wine", "wineboot")
        yield wine
    finally:
        quietly("wineserver", "--kill")  # This prefix's programs alone.
        quietly("wineserver", "--wait")


def _create_prefix(prefix: Path, display: str, work: Path) -> None:
    with _wine(prefix, display) as wine:
        run("wine", "winecfg", "-v", "win10", env=wine)
        logfont = struct.pack("<5i8x64s", -12, 0, 0, 0, 400, FONT.encode("utf-16-le")).hex()
        for use in ("MessageFont", "MenuFont"):
            run("wine", "reg", "add", METRICS_KEY, "/v", use, "/t", "REG_BINARY", "/d", logfont, "/f", env=wine)
        # Qt sees only the fonts that are registered, and with none it draws no text.
        for font in sorted(Path(FONT_FILES).glob("*.ttf")):
            shutil.copy(font, prefix / "drive_c/windows/Fonts")
            run("wine", "reg", "add", FONTS_KEY, "/v", f"{font.stem} (TrueType)", "/d", font.name, "/f", env=wine)
    # Wine links Documents and its like to the real ones.
    for link in [path for path in prefix.glob("drive_c/users/*/*") if path.is_symlink()]:
        link.unlink()
        link.mkdir()

    system, parts = prefix / "drive_c/windows/system32", work / "parts"
    conda.unpack(PINS / "wine.txt", WINDOWS.conda, parts)
    for name in ("ucrtbase.dll", "icuuc78.dll", "icudt78.dll"):
        remove(system / name)
        shutil.copy(parts / "Library/bin" / name, system)
    compile_c(WINDOWS, system / "bcryptprimitives.dll", "-shared", SHIMS / "bcryptprimitives.c", "-ladvapi32")
    compile_c(WINDOWS, system / "icuuc.dll", "-shared", SHIMS / "icuuc.c", SHIMS / "icuuc.def")
