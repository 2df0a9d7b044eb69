"""The four platforms, and how their copies of Python differ."""

from dataclasses import dataclass

from common import PYTHON_SERIES, VERSION

OLDEST_MACOS = "13.0"
OLDEST_GLIBC = "2.34"


@dataclass(frozen=True)
class Target:
    name: str
    system: str
    """The folder here whose `bundle` and `verify` deal with it."""
    download: str
    conda: str
    wheels: str
    compiler: str
    processor: str = "x86_64"
    """As Python's `platform.machine()` names it on a Mac."""
    standard_library: str = f"lib/python{PYTHON_SERIES}"

    @property
    def site_packages(self) -> str:
        return f"{self.standard_library}/site-packages"


WINDOWS = Target(
    "windows",
    system="windows",
    download=f"TacticLens-{VERSION}-windows-setup.exe",
    conda="win-64",
    wheels="x86_64-pc-windows-msvc",
    compiler="x86_64-windows-gnu",
    standard_library="Lib",
)
APPLE_SILICON = Target(
    "macos-arm64",
    system="macos",
    download=f"TacticLens-{VERSION}-macos-arm64.zip",
    conda="osx-arm64",
    wheels="aarch64-apple-darwin",
    compiler=f"aarch64-macos.{OLDEST_MACOS}",
    processor="arm64",
)
INTEL_MAC = Target(
    "macos-intel",
    system="macos",
    download=f"TacticLens-{VERSION}-macos-intel.zip",
    conda="osx-64",
    wheels="x86_64-apple-darwin",
    compiler=f"x86_64-macos.{OLDEST_MACOS}",
)
LINUX = Target(
    "linux",
    system="linux",
    download=f"tacticlens_{VERSION}_amd64.deb",
    conda="linux-64",
    wheels=f"x86_64-manylinux_{OLDEST_GLIBC.replace('.', '_')}",
    compiler=f"x86_64-linux-gnu.{OLDEST_GLIBC}",
)
# The slowest comes first, so that the others are built beside it.
TARGETS = {target.name: target for target in (WINDOWS, LINUX, APPLE_SILICON, INTEL_MAC)}
