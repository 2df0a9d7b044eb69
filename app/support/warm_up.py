"""Load the heavy libraries and the kernel in the background, once the window is up."""

import gc
import threading
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module

from app.support.diagnostics import log_error
from core.jobs import Job

_STAGES = "data setup search findings tactics sequences collections students groups skills time networks"
_MODULES = (
    "scipy.sparse.linalg",
    "networkx",
    "hmmlearn.hmm",
    "statsmodels.genmod.generalized_linear_model",
    "pyreadstat",
    "xlsxwriter",
    "app.report.write",
    "app.report.word",
    "app.dialogs.report",
    "app.arguments.command",
    "core.report.export",
    "core.study.share",
    "core.study.file",
    "app.dialogs.apply",
    "app.dialogs.share",
)
_closing = threading.Event()
_kernel_loaded = threading.Event()


def _steps() -> Iterator[Callable[[], object]]:
    """In the order in which the user comes to need them."""
    yield from (partial(import_module, f"app.panels.{stage}.panel") for stage in _STAGES.split())
    yield lambda: import_module("core.hmm.cluster").warm_up()
    yield partial(import_module, "core.analysis.run")
    yield _kernel_loaded.set
    yield from (partial(import_module, name) for name in _MODULES)


def _load() -> None:
    for step in _steps():
        if _closing.is_set():
            return
        try:
            step()
        except Exception as error:  # whatever needs this part will meet the error again, and show it
            log_error(error)
        gc.freeze()  # a library's objects are there to stay, and looking through them would stall the window


_loader = threading.Thread(target=_load, name="warm-up")


def start() -> None:
    _loader.start()


def loading() -> bool:
    return _loader.is_alive()


def finish() -> None:
    """Skip what has not begun. A compilation cannot be broken off, and is kept for the next start."""
    _closing.set()
    if loading():
        _loader.join()


def await_kernel(job: Job) -> None:
    """A search waits for the compiler here, where Stop still works."""
    while loading() and not _kernel_loaded.wait(0.1):
        job.report(0, "Getting ready. This takes longest the first time")
