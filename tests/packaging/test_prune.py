import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_every_qt_module_that_the_application_imports_is_shipped():
    from prune import QT_MODULES

    source = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "app").rglob("*.py"))
    imported = set(re.findall(r"PySide6(?:\.| import )Qt(\w+)", source))
    assert {"Core", "Widgets"} <= imported <= set(QT_MODULES)


def test_nothing_that_the_application_imports_is_pruned():
    from prune import UNUSED_IN_LIBRARIES

    command = [sys.executable, "-P", ROOT / "packaging" / "imports.py"]
    environment = {**os.environ, "PYTHONPATH": str(ROOT)}
    loaded = subprocess.run(command, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout.split()
    packages = Path(sysconfig.get_path("platlib"))
    pruned = tuple(f"{path.as_uri()}/" for pattern in UNUSED_IN_LIBRARIES for path in packages.glob(pattern))

    assert (packages / "hmmlearn" / "hmm.py").as_uri() in loaded
    # The pruned files include polars' default runtime, so this also fails if AVX2 is needed.
    assert [file for file in loaded if f"{file}/".startswith(pruned)] == []


def test_pruning_keeps_what_qt_needs_and_none_of_its_gpl_only_parts(tmp_path):
    from prune import prune
    from targets import LINUX

    kept = {
        "__init__.py",
        "QtCore.abi3.so",
        "Qt6Gui.dll",
        "libpyside6.abi3.6.9.dylib",
        "Qt/lib/libQt6Widgets.so.6",
        "Qt/lib/QtSvg.framework/Versions/A/QtSvg",
        "Qt/plugins/platforms/libqcocoa.dylib",
    }
    dropped = {
        "Qt6Lottie.dll",
        "Qt6QuickTest.dll",
        "libpyside6qml.abi3.6.9.dylib",
        "Qt/lib/libQt6WaylandCompositor.so.6",
        "Qt/lib/QtQuickTimeline.framework/Versions/A/QtQuickTimeline",
        "Qt/plugins/platforminputcontexts/libqtvirtualkeyboardplugin.so",
        "scripts/deploy.py",
        "designer.exe",
    }
    package = tmp_path / LINUX.site_packages / "PySide6"
    for name in kept | dropped:
        (package / name).parent.mkdir(parents=True, exist_ok=True)
        (package / name).touch()

    prune(tmp_path, LINUX)

    assert {path.relative_to(package).as_posix() for path in package.rglob("*") if path.is_file()} == kept
