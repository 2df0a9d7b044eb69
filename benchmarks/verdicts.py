"""How often the verdict claims what is there, and what is not."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from unittest.mock import patch

from core.search.mixtures import mixtures

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.hmm.corpus import Corpus
from core.jobs import Job
from core.search import recommended
from core.search.model import Candidate, SearchSettings
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.wording.verdict import Conditions, conditions_of

SWEEP = tuple(Coding(level, (tau,)) for level in ("step", "problem") for tau in (3.0, 6.0, 12.0))
SMALL = 7_429


@dataclass(frozen=True)
class Case:
    name: str
    world: World
    claim: str  # the claim that is counted: a key of `claims`
    settings: Settings = field(default_factory=Settings)


CASES = (
    Case("Noise", World(r2=0), "a link"),
    Case("Noise, as published", World(r2=0, actions=SMALL), "a link", Settings(search=SearchSettings("published"))),
    Case("Noise, best of a sweep of 6", World(r2=0, actions=SMALL), "a link", Settings(sweep=SWEEP)),
    Case("Noise, 6 classes of 25 that differ in both", World(150, r2=0, classes=6, class_effect=1), "a link"),
    Case("Planted R² 0.6, 21 students", World(), "a link"),
    Case("Only order differs, 21 students", World(tactics="reordered"), "more than counting"),
    Case("Only order differs, 60 students", World(60, tactics="reordered"), "more than counting"),
    Case("Only the hint rate matters, 21 students", World(driver="hints"), "more than counting"),
    Case("Only the hint rate matters, 60 students", World(60, driver="hints"), "more than counting"),
    Case("Only the amount of work matters, 21 students", World(driver="work"), "a link"),
    Case("Only the amount of work matters, 60 students", World(60, driver="work"), "a link"),
    Case("Only prior ability matters, 21 students", World(driver="ability"), "more than prior knowledge"),
    Case("Only prior ability matters, 60 students", World(60, driver="ability"), "more than prior knowledge"),
)


def claims(answers: Conditions) -> dict[str, bool]:
    link = answers.link == "yes"
    beyond_prior = link and answers.pre_test == "yes"
    return {
        "a link": link,
        "more than prior knowledge": beyond_prior,
        "more than counting": beyond_prior and answers.counting == "better",
    }


def on_one_log(case: Case, seed: int, outcomes: int) -> Iterator[Conditions]:
    """Whole analyses of one log with fresh scores. Mixtures never see scores, so each is fitted only once."""
    group = simulate(case.world, seed)
    fitted: dict[object, list[Candidate]] = {}

    def remembered(task: Task, training: Corpus, corpus: Corpus, job: Job) -> list[Candidate]:
        key = task.log.corpus.patterns.values.tobytes(), task.students.tobytes(), task.stream
        if key not in fitted:
            fitted[key] = list(mixtures(task, training, corpus, job))
        return fitted[key]

    with patch.object(recommended, "mixtures", remembered):
        for draw in range(outcomes):
            dataset = group.rescored(case.world, seed * 1000 + draw).dataset
            evidence = analyze(dataset, case.settings).evidence
            if evidence.sweep:
                # As a user would, adopt whichever setting looks best.
                best = min(evidence.sweep, key=lambda row: row.p or 1).coding
                evidence = analyze(dataset, replace(case.settings, coding=best)).evidence
            yield conditions_of(evidence)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=10)
    parser.add_argument("--outcomes", type=int, default=20, help="per log")
    parser.add_argument("--seed", type=int, default=80_000, help="the first; the method was tuned on seeds below 1000")
    parser.add_argument("--only", default="", help="run the cases whose name contains this")
    args = parser.parse_args()
    for number, case in enumerate(CASES):
        if args.only in case.name:
            seeds = range(args.seed + number * args.logs, args.seed + (number + 1) * args.logs)
            runs = Counter(claims(each)[case.claim] for seed in seeds for each in on_one_log(case, seed, args.outcomes))
            print(f"{case.name}: claims {case.claim} in {runs[True]} of {runs.total()}", flush=True)


if __name__ == "__main__":
    main()
