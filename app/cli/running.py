"""Long work in a terminal: a progress bar, and Ctrl-C."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from tqdm import tqdm

from core.jobs import Job


@contextmanager
def step(threads: int) -> Iterator[Job]:
    """A job with a bar, shown only on a terminal. Ctrl-C stops its threads, and then raises Stopped."""
    stop = threading.Event()
    layout = "{desc:<36.36} {percentage:3.0f}% |{bar}| {elapsed}, {remaining} left"
    with tqdm(total=1.0, bar_format=layout, leave=False, disable=None, miniters=0, smoothing=0) as bar:

        def show(fraction: float, doing: str) -> None:
            bar.set_description_str(doing, refresh=False)
            bar.n = min(1.0, fraction)
            bar.update(0)

        job = Job(show, stop.is_set)
        usual = signal.signal(signal.SIGINT, lambda *_: stop.set())
        try:
            yield replace(job, threads=threads) if threads else job
        finally:
            signal.signal(signal.SIGINT, usual)
    job.check()
