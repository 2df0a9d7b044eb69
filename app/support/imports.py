"""Let only one thread at a time import a library.

Python locks each module by itself. The modules of a large library import each other in circles, so two threads that
enter it by different doors come to wait for each other, and Python then fails one of them or hands it half a module.
"""

import sys
import threading
from importlib import _bootstrap
from types import ModuleType

# These have no circles, so the window can load a panel without waiting for a library that it does not need.
_OWN = ("app", "core", "resources")
_turn = threading.RLock()
# Private, but the one function behind both `import` and `import_module`. A public hook would miss the second, or run
# with the module's lock already held.
_find_and_load = _bootstrap._find_and_load  # type: ignore[attr-defined]


def import_in_turn() -> None:
    """Call it before starting any thread."""
    _bootstrap._find_and_load = _load_in_turn  # type: ignore[attr-defined]


def _load_in_turn(name: str, importer: object) -> ModuleType:
    if name.partition(".")[0] in _OWN or name in sys.modules:
        return _find_and_load(name, importer)
    with _turn:
        return _find_and_load(name, importer)
