"""Taking out of a bundle what the application never loads."""

import re
from pathlib import Path

from common import PYTHON_SERIES, remove
from targets import WINDOWS, Target

# All of these are under the LGPL. Qt is kept by this list alone, so none of its GPL-only libraries can slip in.
QT_MODULES = ("Core", "Gui", "Widgets", "OpenGL", "OpenGLWidgets", "PrintSupport", "Svg", "SvgWidgets", "Test")
QT_PLUGINS = (
    *("qwindows", "qcocoa", "qxcb", "qoffscreen", "qmodernwindowsstyle", "qmacstyle", "qxdgdesktopportal"),
    *("qsvg", "qsvgicon", "qjpeg", "qico", "composeplatforminputcontextplugin", "ibusplatforminputcontextplugin"),
)
_QT_KEPT = re.compile(
    rf"(lib)?(Qt6?({'|'.join(QT_MODULES)}|DBus|XcbQpa)|{'|'.join(QT_PLUGINS)}|pyside6|[Ss]hiboken6?|icu(uc|i18n|data))"
    r"(\.abi3)?(\.pyd|\.dll|\.so[.\d]*|[.\d]*\.dylib|\.framework)"
)

_STANDARD_LIBRARY = (
    *("test", "idlelib", "tkinter", "turtledemo", "ensurepip", "venv", "curses", "pydoc_data", "config-*"),
    *(f"lib-dynload/{module}*" for module in ("readline", "_curses", "_tkinter", "_test", "_ctypes_test", "xx")),
)
UNUSED_IN_LIBRARIES = (
    *("bin", ".lock", "**/tests", "joblib/test", "pyqtgraph/examples"),
    # polars requires this runtime, which needs AVX2, but loads the compatible one in its place.
    *("_polars_runtime_32", "polars_runtime_32-*"),
    # Other people's sample data and logos.
    *("statsmodels/datasets", "sklearn/datasets", "scipy/datasets", "pyqtgraph/icons/peegee/*.png"),
    # The larger parts that nothing here imports. test_prune.py fails when something does.
    *(f"statsmodels/{part}" for part in ("tsa", "sandbox", "nonparametric", "multivariate", "gam")),
    *(f"scipy/{part}" for part in ("signal", "io", "cluster", "odr", "stats/_unuran")),
    *(f"sklearn/{part}" for part in ("ensemble", "gaussian_process", "feature_*", "inspection")),
    *(f"lxml/{part}" for part in ("html", "isoschematron", "includes", "objectify*", "sax*", "builder*")),
    *("numba/cuda", "numpy/_core/_simd.*", "pandas/plotting/_matplotlib", "pyqtgraph/opengl", "pyqtgraph/flowchart"),
    # These thread pools link to libraries that no wheel carries.
    *("numba/np/ufunc/omppool*", "numba/np/ufunc/tbbpool*"),
    *(f"**/*.{suffix}" for suffix in ("pyi", "pyx", "pxd", "pxi", "tp", "c", "cpp", "h", "hpp", "a", "lib")),
)
_UNIX = (
    *("share", "man", "ssl", "compiler_compat", "lib/pkgconfig", "lib/cmake", "lib/*.a", "lib/libpython3.so"),
    "lib/python3.1",
)
_INTERPRETER = {
    "windows": (
        *("Library", "Scripts", "Tools", "etc", "pythonw.exe", "**/*.pdb", "vcamp140.dll", "vccorlib140.dll"),
        *("DLLs/_test*", "DLLs/_ctypes_test*", "DLLs/_tkinter*", "DLLs/xx*"),
    ),
    "macos": _UNIX,
    "linux": _UNIX,
}


def prune(runtime: Path, target: Target) -> None:
    if target is WINDOWS:
        # Windows looks for libraries beside the program.
        for library in list(runtime.glob("Library/bin/*.dll")):
            library.replace(runtime / library.name)
    remove(*(program for program in runtime.glob("bin/*") if program.name != f"python{PYTHON_SERIES}"))
    _remove_matches(runtime, (*_INTERPRETER[target.system], "**/__pycache__"))
    _remove_matches(runtime / target.standard_library, _STANDARD_LIBRARY)
    _remove_matches(runtime / target.site_packages, UNUSED_IN_LIBRARIES)
    for package in ("PySide6", "shiboken6"):
        _prune_qt(runtime / target.site_packages / package)


def _remove_matches(folder: Path, patterns: tuple[str, ...]) -> None:
    for pattern in patterns:
        remove(*folder.glob(pattern))


def _prune_qt(package: Path) -> None:
    # Deepest first, so that a folder is seen after what was in it.
    for path in sorted(package.rglob("*"), reverse=True):
        parts = path.relative_to(package).parts
        needed = any(map(_QT_KEPT.fullmatch, parts)) or (path.suffix == ".py" and parts[0] != "scripts")
        if not (any(path.iterdir()) if path.is_dir() else needed):
            remove(path)
