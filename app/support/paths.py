"""Where the application's own files are, and where it keeps the user's."""

import os
from pathlib import Path

import platformdirs

import resources
from core import __version__

RESOURCES = Path(resources.__file__).parent
# A wheel carries the manual among its resources; a checkout has it at the top.
MANUAL = RESOURCES / "docs" if (RESOURCES / "docs").is_dir() else RESOURCES.parent / "docs"


def data_folder() -> Path:
    """For preferences, the log and unsaved work."""
    return _folder("data", platformdirs.user_data_path("TacticLens", appauthor=False))


def cache_folder() -> Path:
    """For what can be made again: the compiled kernel and the example."""
    return _folder("cache", platformdirs.user_cache_path("TacticLens", appauthor=False)) / __version__


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("TACTICLENS_HOME")
    return Path(home) / name if home else usual


def use_numba_cache() -> None:
    """Call before numba is imported, or it writes its cache beside the installed code."""
    os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_folder() / "kernel"))
