"""How often the further questions find what is planted and what is not, and how long they take on a large log."""

import argparse
import re
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score

from benchmarks.outside import add_outside_option, outside_data
from core.analysis.model import Search
from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.correlates import correlates_of
from core.answers.curves import learning_curve
from core.answers.groups import compare_groups
from core.answers.hot_spots import hot_spots
from core.answers.networks import difference_of, networks_of
from core.answers.next_opportunity import next_opportunity
from core.answers.own import own_of
from core.answers.periods import activity_of, by_period
from core.answers.strategies import strategies_of
from core.answers.succession import succession_of
from core.answers.trends import trends_of
from core.answers.variables import Factor, factor_of
from core.data.actions import Labels
from core.data.dataset import Dataset
from core.data.recipe import Recipe
from core.evidence.model import ALPHA
from core.reading.load import load
from core.sequences.alphabet import Coding
from core.simulate.course import simulate_course
from core.simulate.departures import Departures
from core.simulate.students import World, simulate
from core.simulate.tutor import READING_HINTS, Tutor, simulate_tutor
from core.tactics.questions import OwnTactic, PatternPart, Questions
from core.tactics.tactics import Tactics

SMALL_TUTOR = Tutor(students=60, skills=12, turns=8)
UNCHECKED = Settings(evidence=False)
FRESH_SEARCHES = 10  # one run in so many; the others sort their log into the last search's tactics


class Runs:
    def __init__(self, seeds: range, settings: Settings = UNCHECKED) -> None:
        self.seeds, self._settings = seeds, settings
        self._search: Search | None = None

    def tactics(self, dataset: Dataset, seed: int) -> Tactics:
        if self._search is None or seed % FRESH_SEARCHES == 0:
            self._search = analyze(dataset, self._settings)
        search = replace(self._search, dataset=dataset, logs={})
        return Tactics(search, search.leader)


def next_turn(tutor: Tutor, runs: Runs) -> Iterator[dict[str, float]]:
    for seed in runs.seeds:
        made = simulate_tutor(tutor, seed)
        tactics = runs.tactics(made.dataset, seed)
        reading = np.bincount(tactics.partition.of_sequence[made.truth == READING_HINTS]).argmax()
        effects = next_opportunity(tactics).effects
        yield {"claimed": effects[reading].is_claimed, "any claimed": any(each.is_claimed for each in effects)}


def groups(world: World, kind: str, runs: Runs) -> Iterator[dict[str, float]]:
    """Groups that have nothing to do with how students work."""
    for seed in runs.seeds:
        tactics, rng = runs.tactics(simulate(world, seed).dataset, seed), np.random.default_rng(seed)
        classes, sequences = np.arange(world.students) % world.classes, tactics.sequences
        codes = {
            "between": rng.permutation(world.students) % 2,
            # The smaller group did less, so its shares vary more.
            "unequal": (sequences.per_student < np.quantile(sequences.per_student, 0.25)).astype(int),
            "three": rng.permutation(world.students) % 3,
            "whole classes": classes % 2,
            "leaning classes": (rng.random(world.students) < 0.25 + 0.5 * (classes % 2)).astype(int),
            "within": (sequences.position // 8 + sequences.student) % 3,
        }[kind]
        factor = Factor("group", Labels(codes, tuple("abc")), is_within=kind == "within")
        answer = compare_groups(tactics, [factor])
        rates = {"whole mix": answer.p or 1, "any pair": min(each.result.p for each in answer.compared.contrasts)}
        if not factor.is_within:
            rates["networks"] = np.nanmin(difference_of(tactics, factor, paced=True).p, initial=1)
        yield {name: p <= ALPHA for name, p in rates.items()}


def over_time(world: World, runs: Runs) -> Iterator[dict[str, float]]:
    for seed in runs.seeds:
        tactics = runs.tactics(simulate(world, seed).dataset, seed)
        found = {"trend": trends_of(tactics).p} | ({} if world.departures else {"succession": succession_of(tactics).p})
        yield {name: bool((p <= ALPHA).any()) for name, p in found.items()}


def strategies(kinds: int, runs: Runs) -> Iterator[dict[str, float]]:
    for seed in runs.seeds[:: FRESH_SEARCHES // 2]:
        course = simulate_course(kinds=kinds, seed=seed)
        with tempfile.TemporaryDirectory() as folder:
            found = runs.tactics(load(Recipe.of(*course.write(Path(folder)))), seed).kinds
        yield {"right number": found.count == kinds, "Rand index": adjusted_rand_score(course.kinds, found.of_student)}


def timings() -> None:
    """Each from new tactics, as after a change in the window."""
    dataset = simulate_tutor(Tutor(5000, skills=20, turns=4), seed=1).dataset
    actions = dataset.actions
    assert actions.skill
    # Each student meets 20 of 500 skills, over twelve weeks.
    skills = Labels(
        (actions.skill.codes + 7 * actions.student) % 500, tuple(f"Skill {number}" for number in range(500))
    )
    actions = replace(actions, skill=skills, clock=actions.clock + actions.skill.codes * 4.2 * 86_400)
    search = analyze(replace(dataset, actions=actions), UNCHECKED)
    own = Questions((OwnTactic("gaming", (PatternPart("hint", band="short"),) * 3),), 1)
    questions: dict[str, Callable[[Tactics], object]] = {
        "next opportunity": next_opportunity,
        "learning curve": learning_curve,
        "by skill": partial(hot_spots, kind="skill"),
        "groups": lambda tactics: compare_groups(tactics, [factor_of(tactics, "condition"), factor_of(tactics, "pre")]),
        "every variable": correlates_of,
        "own tactic": own_of,
        "by period": lambda tactics: by_period(tactics, True, factor_of(tactics, "condition")),
        "each student": lambda tactics: activity_of(tactics, factor_of(tactics, "condition")),
        "trends": trends_of,
        "succession": succession_of,
        "strategies": strategies_of,
        "networks": partial(networks_of, by="tactic", paced=True),
        "difference": lambda tactics: difference_of(tactics, factor_of(tactics, "condition"), paced=True),
    }
    print(f"{len(actions):,} actions, 5,000 students, 500 skills; the search took {search.seconds:.1f} s")
    for name, question in questions.items():
        began = time.perf_counter()
        _ = question(Tactics(search, search.leader, questions=own)).tables  # type: ignore[attr-defined]
        print(f"  {name}: {time.perf_counter() - began:.2f} s", flush=True)


CASES: dict[str, Callable[[Runs], Iterator[dict[str, float]]]] = {
    "Next opportunity, 13 points": partial(next_turn, SMALL_TUTOR),
    "Next opportunity, no effect": partial(next_turn, replace(SMALL_TUTOR, effect=0)),
    "Next opportunity, a sign of what was known": partial(next_turn, replace(SMALL_TUTOR, effect=0, telling=1)),
    "Next opportunity, a weak sign": partial(next_turn, replace(SMALL_TUTOR, effect=0, telling=0.5)),
    "Groups of 10": partial(groups, World(20, 6000), "between"),
    "Groups of 45 and 15": partial(groups, World(60, 6000), "unequal"),
    "Groups, three": partial(groups, World(60, 12_000), "three"),
    "Groups within students": partial(groups, World(30, 9000), "within"),
    **{
        f"Groups, {kind}": partial(groups, World(160, 16_000, classes=8, class_effect=1), kind)
        for kind in ("whole classes", "leaning classes")
    },
    "Time, steady students": partial(over_time, World(40, 12_000)),
    "Time, problems that change": partial(over_time, World(40, 12_000, departures=Departures(problem_effect=0.7))),
    "Strategies, three": partial(strategies, 3),
    "Strategies, one": partial(strategies, 1),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument(
        "--seed", type=int, default=60_000, help="the first; the methods were tuned on seeds below 1000"
    )
    parser.add_argument("--only", default="", help="run the cases whose name matches this regular expression")
    add_outside_option(parser)
    args = parser.parse_args()
    for name, case in CASES.items():
        if re.search(args.only, name):
            settings = replace(UNCHECKED, coding=Coding("session", ())) if "Strategies" in name else UNCHECKED
            draws = list(case(Runs(range(args.seed, args.seed + args.runs), settings)))
            means = (f"{key} {np.mean([draw[key] for draw in draws]):.3f}" for key in draws[0])
            print(f"{name} ({len(draws)} runs): {', '.join(means)}", flush=True)
    for name, (dataset, coding) in outside_data(args.outside).items():
        if coding.level != "student":
            search = analyze(dataset, replace(UNCHECKED, coding=coding))
            for wanted in (None, 2, 3):
                print(
                    f"{name}: {strategies_of(Tactics(search, search.leader, (), Questions(strategies=wanted))).summary}"
                )
    if re.search(args.only, "Timings"):
        timings()


if __name__ == "__main__":
    main()
