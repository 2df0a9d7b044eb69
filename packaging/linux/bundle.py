"""Building the .deb."""

from pathlib import Path

import icons
from common import ROOT, SUMMARY, VERSION, run, say, size_in_kilobytes, write
from launcher import build_launcher, remove_headers
from stage import stage
from targets import OLDEST_GLIBC, Target

from run import QT_LIBRARIES

HERE = Path(__file__).parent
HOME = "opt/tacticlens"
DEPENDS = (f"libc6 (>= {OLDEST_GLIBC})", "libgcc-s1", "libstdc++6", "zlib1g", *sorted(set(QT_LIBRARIES.values())))
# A process gets one libexpat. If Qt's fontconfig loads the system's first, Python's XML parser finds it too old.
EXPAT_FIRST = "import pyexpat\n"
COPIES = {
    "usr/share/applications/tacticlens.desktop": HERE / "tacticlens.desktop",
    "usr/share/mime/packages/tacticlens.xml": HERE / "tacticlens.xml",
    "usr/share/icons/hicolor/scalable/apps/tacticlens.svg": icons.SOURCE,
    "usr/share/doc/tacticlens/copyright": ROOT / "LICENSE",
}


def build(target: Target, download: Path, work: Path, fast: bool) -> None:
    tree = work / "tree"
    runtime = tree / HOME
    stage(target, runtime)
    build_launcher(target, runtime, runtime / "bin" / "tacticlens")
    remove_headers(runtime)
    run("strip", *runtime.glob("bin/python3*"), *runtime.glob("lib/libpython3*.so.*"))
    write(runtime / target.site_packages / "sitecustomize.py", EXPAT_FIRST)
    for place, source in COPIES.items():
        write(tree / place, source.read_text(encoding="utf-8"))
    (tree / "usr/bin").mkdir()
    (tree / "usr/bin/tacticlens").symlink_to(f"/{HOME}/bin/tacticlens")
    write(tree / "DEBIAN/control", _control(size_in_kilobytes(tree)))
    run("chmod", "--recursive", "u=rwX,go=rX", tree)

    say("compressing the package")
    run("dpkg-deb", "--root-owner-group", "-Zxz", f"-z{1 if fast else 2}", "--threads-max=1", "--build", tree, download)


def _control(kilobytes: int) -> str:
    return f"""\
Package: tacticlens
Version: {VERSION}
Architecture: amd64
Maintainer: The TacticLens developers
Section: science
Priority: optional
Installed-Size: {kilobytes}
Depends: {", ".join(DEPENDS)}
Description: {SUMMARY}
 TacticLens finds recurring ways of working in students' actions, shows which
 go with learning, and says how far to trust that. It carries its own Python
 and libraries, whose licences are listed under Help > About.
"""
