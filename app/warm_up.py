"""Load the heavy libraries and the kernel in the background, once the window is up."""

import threading
from importlib import import_module

from app.diagnostics import log_error
from app.stages import STAGES
from core.jobs import Job

_LIBRARIES = ("scipy.stats", "statsmodels.regression.linear_model", "hmmlearn.hmm", "networkx")


def _load() -> None:
    # A failure is only logged: whatever needs the missing part will meet it again, and say so in its panel.
    try:
        for key in ("data", "setup"):
            STAGES[key].panel_class()
        import_module("core.hmm.kernel").warm_up()
        import_module("core.analysis.run")
        for stage in STAGES.values():
            stage.panel_class()
        for name in _LIBRARIES:
            import_module(name)
    except Exception as error:
        log_error(error)


_loader = threading.Thread(target=_load, name="warm-up", daemon=True)


def start() -> None:
    if _loader.ident is None:
        _loader.start()


def loading() -> bool:
    return _loader.is_alive()


def await_kernel(job: Job) -> None:
    """The compiler cannot be interrupted, so a search waits for it here, where Stop still works."""
    while loading():
        job.report(0, "Getting ready. This takes longest the first time")
        _loader.join(0.1)
