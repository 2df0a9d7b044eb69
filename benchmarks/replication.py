"""The Recommended search: whether its tactics replicate on real logs, and are the planted ones in simulated logs."""

import argparse
from collections import Counter

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks import prediction
from benchmarks.outside import add_outside_option, outside_data
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.dataset import Dataset
from core.jobs import Job
from core.search.coded_log import CodedLog
from core.search.model import Candidate, SearchSettings
from core.search.ranking import ranked
from core.search.run import run_search
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.sequences.cut import cut
from core.simulate.departures import Departures
from core.simulate.students import World, simulate

POISSON = Departures("poisson")
PLANTED = {
    "One tactic": World(tactics="single"),
    "One tactic, Poisson lengths": World(tactics="single", departures=POISSON),
    "Two that differ only in order, Poisson lengths": World(tactics="two orders", departures=POISSON),
    "Four usual tactics": World(),
    "The same, in a log of 7,429 actions": World(actions=7_429),
    "Four, with lognormal lengths": World(departures=Departures("lognormal", 5)),
    "Four, with students' own habits": World(departures=Departures(habits=0.3)),
    "Four, with effects of problems": World(departures=Departures(problem_effect=1)),
    "Four, on a fixed schedule": World(departures=Departures(schedule=True)),
}


def recommended(log: CodedLog, students: np.ndarray, seed: int, job: Job) -> Candidate:
    """What the default search of these students recommends."""
    found = run_search(Task(log, students & log.active, None, SearchSettings(seed=seed), replicate=True), job)
    return ranked(found.candidates, (), "replication")[0]


def labels(candidate: Candidate, log: CodedLog) -> np.ndarray:
    return log.partition(candidate.collection).of_sequence


def reported(candidate: Candidate) -> float:
    assert candidate.replication is not None
    return candidate.replication.rand_index


def split_half(log: CodedLog, seed: int, job: Job) -> dict[str, float]:
    """The whole search on each of two halves of the students, which are fresh students to each other."""
    first = np.random.default_rng(seed).permutation(len(log.active)) % 2 == 0
    one, other = (recommended(log, half, seed, job) for half in (first, ~first))
    return {
        "agreement": adjusted_rand_score(labels(one, log), labels(other, log)),
        "tactics": (len(one.collection) + len(other.collection)) / 2,
        "reported by a half": (reported(one) + reported(other)) / 2,
    }


def whole(dataset: Dataset, coding: Coding, seed: int, job: Job) -> dict[str, float]:
    search = analyze(dataset, Settings(coding, SearchSettings(seed=seed)), job)
    return {
        "reported": reported(search.leader),
        "tactics": len(search.leader.collection),
    }


def planted(name: str, world: World, seeds: range, job: Job) -> None:
    draws, found = [], Counter[int]()
    for seed in seeds:
        group = simulate(world, seed)
        log = CodedLog(cut(group.dataset.actions, Coding()))
        result = recommended(log, log.active, seed, job)
        found[len(result.collection)] += 1
        draws.append(
            {
                "planted number": len(result.collection) == len(group.tactics),
                "Rand index": adjusted_rand_score(group.truth, labels(result, log)),
                "order needed": bool(result.rung and result.rung.order_needed),
            }
        )
    prediction.show(f"{name} {dict(sorted(found.items()))}", draws)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["real", "planted"])
    parser.add_argument("--draws", type=int, default=20)
    parser.add_argument("--seed", type=int, default=60_000, help="the first; the method was tuned on seeds below 1000")
    parser.add_argument("--threads", type=int, default=Job().threads)
    add_outside_option(parser)
    args = parser.parse_args()
    seeds, job = range(args.seed, args.seed + args.draws), Job(threads=args.threads)
    for name, (dataset, coding) in outside_data(args.outside if "real" in args.parts else None).items():
        log = CodedLog(cut(dataset.actions, coding))
        prediction.show(f"{name}, split in halves", [split_half(log, seed, job) for seed in seeds])
        prediction.show(f"{name}, whole", [whole(dataset, coding, seed, job) for seed in seeds[:5]])
    for name, world in PLANTED.items() if "planted" in args.parts else ():
        planted(name, world, seeds, job)


if __name__ == "__main__":
    main()
