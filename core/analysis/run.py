"""A whole analysis: the search, and the evidence beside it."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from core.analysis.crew import Crew
from core.analysis.model import Analysis
from core.analysis.plan import Plan, codings_of, notes_on, plans_of
from core.analysis.settings import Settings
from core.data.actions import ATTEMPT, HINT
from core.data.dataset import Dataset
from core.evidence.chance import Pool, chance
from core.evidence.links import links
from core.evidence.model import Evidence, Link, SweepRow
from core.evidence.new_students import folds, new_students
from core.evidence.pre_test import pre_test
from core.evidence.stability import recurrence, stability
from core.evidence.verdict import verdict
from core.jobs import Job, Stopped
from core.search.candidate import Found
from core.search.model import Candidate
from core.search.ranking import ranking_of
from core.search.run import planned, search
from core.search.task import Task
from core.stats.design import design_of


def analyze(dataset: Dataset, settings: Settings, job: Job | None = None) -> Analysis:
    """Publishes each partial result. If stopped it returns what is finished, or raises Stopped if nothing is."""
    job, began = job or Job(), time.perf_counter()
    plans = plans_of(dataset, settings, job)
    main = plans[0]
    latest = Analysis(dataset, settings, main.sequences, (), planned(main.task), notes=notes_on(main))

    def update(**changes: object) -> None:
        nonlocal latest
        latest = replace(latest, **changes)  # type: ignore[arg-type]
        job.publish(latest)

    def so_far(ranked: list[Found]) -> None:
        update(candidates=tuple(found.candidate for found in ranked))

    held_out = folds(main.task) if settings.evidence else []
    pools = [plan.blind or plan.task for plan in plans] if settings.evidence else []
    tasks = list(dict.fromkeys([*(plan.task for plan in plans), *pools, *held_out]))
    try:
        # The searches are the threads. BLAS's own would only compete with them, and could change a sum's last digit.
        with threadpool_limits(1), Crew(job, len(tasks)) as crew:
            running = {main.task: crew.submit(partial(search, main.task, so_far=so_far))}
            running |= {task: crew.submit(partial(search, task)) for task in tasks[1:]}
            running[main.task].result()
            searched = time.perf_counter()
            update(search_done=True, planned=len(latest.candidates), search_seconds=searched - began)
            crew.say("Checking the result")
            for evidence in _evidence(dataset, plans, pools, held_out, lambda task: running[task].result(), job):
                update(evidence=evidence, evidence_seconds=time.perf_counter() - searched)
    except Stopped:
        if not latest.candidates:
            raise
        return replace(latest, stopped=True)
    return latest


def tactic_links(analysis: Analysis, candidate: Candidate) -> tuple[Link, ...]:
    """Empty without an outcome. Tested only for the collection that was chosen without seeing the outcome."""
    outcome, settings = analysis.dataset.outcome, analysis.settings
    if outcome is None:
        return ()
    blind = settings.search.method == "recommended" and ranking_of(settings.search, True) == "fit"
    tested = blind and candidate is analysis.candidates[0]
    choices = len(codings_of(analysis.dataset.actions, settings))
    return links(candidate, analysis.sequences, outcome, choices if tested else None)


def _evidence(
    dataset: Dataset,
    plans: Sequence[Plan],
    blind: Sequence[Task],
    held_out: Sequence[Task],
    result: Callable[[Task], list[Found]],
    job: Job,
) -> Iterator[Evidence]:
    """The evidence so far, after each check."""
    outcome, main, evidence = dataset.outcome, plans[0], Evidence()
    top, seed = result(main.task)[0].candidate.collection, main.task.settings.seed
    p: Sequence[float | None] = [None] * len(plans)

    if blind and outcome is not None:
        pools = [Pool.of(result(task), task.tally) for task in blind]
        active = np.all([task.students for task in blind], axis=0)
        by_chance, each = chance(pools, design_of(outcome, active), seed, job)
        p = each.tolist()
        yield (evidence := replace(evidence, chance=by_chance))
        yield (evidence := replace(evidence, pre_test=pre_test(pools, outcome, active, seed, job)))

    if len(plans) > 1:
        rows = []
        for plan, its_p in zip(plans, p, strict=True):
            job.check()
            candidates = [found.candidate for found in result(plan.task)]
            best, test_rs = candidates[0], [each.test_r for each in candidates if each.test_r is not None]
            sizes = len(best.collection), best.collection.states
            recurs = recurrence(top, main.sequences, best.collection, plan.sequences)
            best_test_r = max(test_rs, default=None)
            rows.append(
                SweepRow(plan.sequences.coding, *sizes, best.adjusted_r2, best.test_r, best_test_r, its_p, recurs)
            )
        yield (evidence := replace(evidence, sweep=tuple(rows)))

    if held_out:
        tops = [result(task)[0] for task in held_out]
        if outcome is not None:
            predictions = new_students(main.task, list(zip(held_out, tops, strict=True)))
            yield (evidence := replace(evidence, new_students=predictions))
        job.check()
        others = [found.candidate.collection for found in tops]
        evidence = replace(evidence, stability=stability(top, others, main.sequences))
        has_hints = {ATTEMPT, HINT} == set(dataset.actions.types)
        yield replace(evidence, verdict=verdict(evidence, outcome.name if outcome else "", has_hints))
