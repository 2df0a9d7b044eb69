"""What a second core gives. The checks run beside the search, so they are timed together."""

import statistics
import time

from core.analysis.run import analyze
from core.analysis.settings import Settings, default_sweep
from core.hmm.cluster import warm_up
from core.jobs import Job
from core.search.model import SearchSettings
from core.simulate.students import World, simulate

SEED = 93_000


def main() -> None:
    dataset = simulate(World(actions=57_204), SEED).dataset
    warm_up()

    def seconds(settings: Settings, threads: int) -> float:
        began = time.perf_counter()
        analyze(dataset, settings, Job(threads=threads))
        return time.perf_counter() - began

    for name, settings, repeats in (
        ("Recommended, with evidence", Settings(), 5),
        ("As published, with evidence", Settings(search=SearchSettings("published")), 3),
        ("With a sweep of 8", Settings(sweep=default_sweep(dataset.actions)), 1),
    ):
        ratio = statistics.median(seconds(settings, 1) / seconds(settings, 2) for _ in range(repeats))
        print(f"{name}: {ratio:.2f} times as fast on two cores", flush=True)


if __name__ == "__main__":
    main()
