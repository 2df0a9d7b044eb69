"""How often the verdict claims what is there, and what is not."""

import argparse
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from benchmarks import worlds
from benchmarks.worlds import Course, Rng, Scores, gains
from core.analysis.ask import answered, moved_to
from core.analysis.model import Search
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.verdict import claims_of
from core.data.dataset import Dataset
from core.jobs import Job
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.wording.verdict import Claim

SWEEP = tuple(Coding(level, (tau,)) for level in ("step", "problem") for tau in (3.0, 6.0, 12.0))
SMALL = 7_429
LINK: Claim = "link"
PRIOR: Claim = "beyond_prior_knowledge"
COUNTING: Claim = "beyond_counting"

# From the seed of a log, to what gives that log fresh scores from another seed.
Studies = Callable[[int], Callable[[int], Dataset]]


def simulated(world: World) -> Studies:
    def studies(seed: int) -> Callable[[int], Dataset]:
        group = simulate(world, seed)
        return lambda draw: group.rescored(world, draw).dataset

    return studies


def designed(log: Callable[[int, Rng], Course], students: int, scores: Scores) -> Studies:
    def studies(seed: int) -> Callable[[int], Dataset]:
        course = log(students, np.random.default_rng([seed, 0]))
        return lambda draw: course.dataset(scores(course, np.random.default_rng([draw, 1])))

    return studies


@dataclass(frozen=True)
class Case:
    name: str
    studies: Studies
    claim: Claim  # the one that is counted
    settings: Settings = field(default_factory=Settings)
    adopts: bool = False  # the collection that fits the outcome best


FALSE = (
    Case("Noise", simulated(World(r2=0)), LINK),
    Case(
        "Noise, as published", simulated(World(r2=0, actions=SMALL)), LINK, Settings(search=SearchSettings("published"))
    ),
    Case("Noise, best of a sweep of 6", simulated(World(r2=0, actions=SMALL)), LINK, Settings(sweep=SWEEP)),
    Case("Noise, best of 8 collections", simulated(World(r2=0)), LINK, adopts=True),
    Case("Noise, 6 classes of 25 that differ in both", simulated(World(150, r2=0, classes=6, class_effect=1)), LINK),
    *(Case(f"Only the hint rate, {n} students", simulated(World(n, driver="hints")), COUNTING) for n in (21, 60)),
    *(Case(f"Only the amount of work, {n} students", simulated(World(n, driver="work")), LINK) for n in (21, 60)),
    *(Case(f"Only prior ability, {n} students", simulated(World(n, driver="ability")), PRIOR) for n in (21, 60)),
    Case("Tests with a floor", designed(worlds.by_ability, 150, worlds.bounded_tests(0.2, 0.5)), PRIOR),
    Case("Tests with a ceiling", designed(worlds.by_ability, 150, worlds.bounded_tests(0.6, 0.85)), PRIOR),
    Case("A condition changes both", designed(worlds.by_condition, 100, worlds.condition_matters), LINK),
    Case("Six teachers", designed(worlds.by_teacher, 120, worlds.teachers_differ), LINK),
    Case("Abler students get other problems", designed(worlds.tracked, 100, gains(worlds.trait, 0.4)), LINK),
    Case("A fifth did little, and vary more", designed(worlds.some_did_little, 100, worlds.noisier_with_trait), LINK),
    Case("Dropout by tactic and outcome", designed(worlds.ordinary, 150, worlds.some_drop_out(0)), LINK),
    Case("Only being right at once", designed(worlds.ordinary, 150, gains(worlds.right_at_once, 0.6)), COUNTING),
    Case("Adaptive sequencing", designed(worlds.adaptive, 100, gains(worlds.trait, 0.4)), LINK),
    Case("Mastery learning", designed(worlds.mastery, 100, worlds.all_reach_mastery), PRIOR),
    Case("Only time on task", designed(worlds.ordinary, 100, gains(worlds.time_on_task, 0.4)), LINK),
    Case("Noise, 15% pass", designed(worlds.ordinary, 60, worlds.few_pass), LINK),
    Case("Noise, skewed", designed(worlds.ordinary, 60, worlds.skewed), LINK),
)
TRUE = (
    Case("Planted R² 0.6, 21 students", simulated(World()), LINK),
    *(Case(f"Planted R² 0.6, {n} students, pre-test", simulated(World(n)), PRIOR) for n in (21, 60)),
    *(Case(f"Only order differs, {n} students", simulated(World(n, tactics="reordered")), COUNTING) for n in (21, 60)),
    *(
        Case(f"A fixed problem set, {n} students", designed(worlds.fixed_problems, n, gains(worlds.tactics, 0.5)), LINK)
        for n in (21, 60)
    ),
    Case("Planted R² 0.4, with dropout", designed(worlds.ordinary, 150, worlds.some_drop_out(0.4)), LINK),
    Case("Work explains 50%, tactics 5%", designed(worlds.ordinary, 150, gains(worlds.mostly_work, 0.55)), LINK),
)


def on_one_log(case: Case, seed: int, outcomes: int) -> Iterator[Search]:
    """Whole analyses of one log with fresh scores. A search that never sees the scores is run only once."""
    rescored, job = case.studies(seed), Job(threads=1)
    searched: dict[Coding, Search] = {}

    def analysed(dataset: Dataset, settings: Settings) -> Search:
        earlier = searched.get(settings.coding)
        moved = earlier and moved_to(earlier, dataset, job)
        search = answered(replace(moved, settings=settings), (), job) if moved else analyze(dataset, settings)
        searched[settings.coding] = search
        return search

    for draw in range(outcomes):
        dataset = rescored(seed * 1000 + draw)
        search = analysed(dataset, case.settings)
        # As a user would, take whichever setting or collection looks best.
        if sweep := search.evidence.sweep:
            search = analysed(dataset, replace(case.settings, coding=min(sweep, key=lambda row: row.p or 1).coding))
        if case.adopts:
            best = max(search.findings.fits, key=lambda fit: fit.adjusted_r2).candidate
            search = analysed(dataset, replace(case.settings, adopted=best))
        yield search


def at_the_stated_limit(students: int, seed: int, outcomes: int) -> Iterator[Search]:
    """Analyses of links just as strong as "could have been missed" says would be found four times in five."""
    course = worlds.ordinary(students, np.random.default_rng(seed))
    search = analyze(course.dataset(gains(worlds.trait, 0)(course, np.random.default_rng(seed))), Settings())
    assert search.evidence.chance
    limit = search.evidence.chance.detectable_r2 or 1
    for rng in np.random.default_rng(seed).spawn(outcomes):
        signal = course.shares @ rng.normal(size=course.shares.shape[1])
        scores = gains(worlds.trait, limit)(replace(course, trait=signal), rng)
        yield answered(replace(search, dataset=course.dataset(scores)), (), Job(threads=1))


def show(name: str, claim: Claim, searches: Iterator[Search]) -> None:
    runs = [(claim in claims_of(search), search.evidence.new_students) for search in searches]
    added = np.mean([new.r2 - max(0, new.work_r2 or 0) for _, new in runs if new])
    print(f"{name}: {claim} in {sum(made for made, _ in runs)} of {len(runs)}; tactics add {added:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--logs", type=int, default=10)
    parser.add_argument("--outcomes", type=int, default=20, help="per log")
    parser.add_argument("--seed", type=int, default=80_000, help="the first; the method was tuned on seeds below 1000")
    parser.add_argument("--only", default="", help="run the cases whose name matches this regular expression")
    args = parser.parse_args()
    for number, case in enumerate((*FALSE, *TRUE)):
        if re.search(args.only, case.name):
            seeds = range(args.seed + number * args.logs, args.seed + (number + 1) * args.logs)
            show(case.name, case.claim, (each for seed in seeds for each in on_one_log(case, seed, args.outcomes)))
    for students in (21, 100):
        if re.search(args.only, name := f"At the limit of what could be missed, {students} students"):
            seeds = range(args.seed, args.seed + args.logs)
            show(name, LINK, (each for seed in seeds for each in at_the_stated_limit(students, seed, args.outcomes)))


if __name__ == "__main__":
    main()
