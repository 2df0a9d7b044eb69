"""The three platforms, and how their copies of Python differ."""

from dataclasses import dataclass

from common import PYTHON_SERIES, VERSION

OLDEST_MACOS = "13.0"
OLDEST_GLIBC = "2.34"


@dataclass(frozen=True)
class Target:
    name: str
    download: str
    conda: str
    wheels: str
    compiler: str
    standard_library: str = f"lib/python{PYTHON_SERIES}"

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"


WINDOWS = Target(
    "windows",
    download=f"TacticLens-{VERSION}-windows-setup.exe",
    conda="win-64",
    wheels="x86_64-pc-windows-msvc",
    compiler="x86_64-windows-gnu",
    standard_library="Lib",
)
MACOS = Target(
    "macos",
    download=f"TacticLens-{VERSION}-macos-arm64.zip",
    conda="osx-arm64",
    wheels="aarch64-apple-darwin",
    compiler=f"aarch64-macos.{OLDEST_MACOS}",
)
LINUX = Target(
    "linux",
    download=f"tacticlens_{VERSION}_amd64.deb",
    conda="linux-64",
    wheels=f"x86_64-manylinux_{OLDEST_GLIBC.replace('.', '_')}",
    compiler=f"x86_64-linux-gnu.{OLDEST_GLIBC}",
)
# The slowest comes first, so that the others are built beside it.
TARGETS = {target.name: target for target in (WINDOWS, LINUX, MACOS)}
