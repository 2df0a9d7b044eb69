"""How often the verdict claims what is there, and what is not."""

import argparse
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from core.analysis.ask import answered, moved_to
from core.analysis.model import Search
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.data.dataset import Dataset
from core.jobs import Job
from core.search.model import SearchSettings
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
    adopts: bool = False  # the collection that fits the outcome best


CASES = (
    Case("Noise", World(r2=0), "a link"),
    Case("Noise, as published", World(r2=0, actions=SMALL), "a link", Settings(search=SearchSettings("published"))),
    Case("Noise, best of a sweep of 6", World(r2=0, actions=SMALL), "a link", Settings(sweep=SWEEP)),
    Case("Noise, best of 8 collections", World(r2=0), "a link", adopts=True),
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
    """Whole analyses of one log with fresh scores. A search that never sees the scores is run only once."""
    group = simulate(case.world, seed)
    searched: dict[Coding, Search] = {}

    def analysed(dataset: Dataset, settings: Settings) -> Search:
        earlier = searched.get(settings.coding)
        moved = earlier and moved_to(earlier, dataset, Job())
        search = answered(replace(moved, settings=settings), (), Job()) if moved else analyze(dataset, settings)
        searched[settings.coding] = search
        return search

    for draw in range(outcomes):
        dataset = group.rescored(case.world, seed * 1000 + draw).dataset
        search = analysed(dataset, case.settings)
        # As a user would, take whichever setting or collection looks best.
        if sweep := search.evidence.sweep:
            search = analysed(dataset, replace(case.settings, coding=min(sweep, key=lambda row: row.p or 1).coding))
        if case.adopts:
            best = max(search.findings.fits, key=lambda fit: fit.adjusted_r2).candidate
            search = analysed(dataset, replace(case.settings, adopted=best))
        yield conditions_of(search.evidence, "several")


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
