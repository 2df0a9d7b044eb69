"""Every test of a search's link to an outcome: against chance, against rival explanations, and against the pre-test."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.analysis.model import Search
from core.data.students import Outcome
from core.evidence.chance import LinkTest, allowing_for, inseparable_from, link_test, work_link
from core.evidence.model import ALPHA, Chance, Evidence, PreTest, Rival
from core.evidence.pool import Pool
from core.evidence.power import detectable_r2
from core.evidence.pre_test import point_the_same_way, pre_test_designs
from core.evidence.rivals import Dropout, rival_groupings, within_groups
from core.jobs import Job
from core.search.ranking import ranked
from core.sequences.alphabet import Coding
from core.stats.design import Design, design_of, require_usable


def pools_of(search: Search, job: Job) -> dict[Coding, Pool]:
    """The tactics that were found without the outcome, for each coding that has any. None unless the first has."""
    pools = {}
    for run in search.runs:
        job.check()
        if blind := (run.blind if search.method.sees_outcome else run.candidates):
            collections = [each.collection for each in ranked(blind, (), "replication")]
            pools[run.coding] = Pool.of(collections, search.log_of(run.coding), search.dataset.actions)
    return pools if search.coding in pools else {}


def pools_on_offer(search: Search) -> list[Pool]:
    """Each collection by itself, if the leader was adopted or is one tactic, and so must show a link of its own."""
    needs_own = search.findings.is_adopted or (search.leader.rung and len(search.leader.collection) == 1)
    return [Pool.of([each.collection], search.log, search.dataset.actions) for each in search.candidates if needs_own]


class LinkChecks:
    """Against every pool at once, among the students who have sequences under every coding.

    The p-values in the evidence allow for so many `tests`.
    """

    def __init__(
        self, search: Search, pools: dict[Coding, Pool], tests: int, job: Job, picked_from: Sequence[Pool] = ()
    ) -> None:
        self._pools, self._students, self._tests, self._job = list(pools.values()), search.dataset.students, tests, job
        self._seed, self._main_work = search.settings.search.seed, next(iter(search.log.work.values()))
        self._active = np.all([search.log_of(coding).active for coding in pools], axis=0)
        self._picked_from, self._places = picked_from, search.log.draw_places(self._students)

    def design(self, outcome: Outcome) -> Design:
        design = design_of(outcome, self._students.classes, self._active).in_order(self._places)
        require_usable(design, outcome)
        return design

    def test(self, design: Design, within_problems: bool = False) -> LinkTest:
        """The first of those that were `picked_from` must also show a link by itself, allowing for them all."""
        test, *own = (
            link_test(
                [pool.within_problems if within_problems else pool for pool in pools], design, self._seed, self._job
            )
            for pools in (self._pools, self._picked_from)
            if pools
        )
        return replace(own[0], p=np.append(own[0].p[0], test.p[1:])) if own and own[0].p[0] > test.p[0] else test

    def evidence(self, outcome: Outcome, test: LinkTest, with_power: bool = True) -> Evidence:
        """All but prediction, given the plain `test` of this outcome."""
        design, pool = self.design(outcome), self._pools[0]
        comparisons, rivals = [(pool, design)], []
        if groupings := rival_groupings(self._students, design):
            comparisons.append((pool, grouped := within_groups(design, groupings)))
            rivals.append(Rival("groups", self._p(grouped), tuple(each.name for each in groupings)))
        if pool.expected is not None:
            comparisons.append((pool.within_problems, design))
            rivals.append(Rival("problems", self._p(design, within_problems=True)))
        dropout = Dropout(pool, design, self._active)
        if dropout.unscored and dropout.unscored.p <= ALPHA:
            rivals.append(Rival("dropout", self._p(dropout.discounted())))
        alpha = ALPHA / (len(self._pools) * self._tests)
        detectable = detectable_r2(comparisons, alpha, self._seed) if with_power else None
        chance = self._chance(design, test, detectable)
        return Evidence(chance, self._pre_test(outcome), rivals=tuple(rivals), unscored=dropout.unscored)

    def _p(self, design: Design, within_problems: bool = False) -> float:
        return allowing_for(self._tests, self.test(design, within_problems).p[0])

    def _chance(self, design: Design, test: LinkTest, detectable: float | None) -> Chance:
        p, work = allowing_for(self._tests, test.p[0]), work_link(self._main_work, design, self._seed, self._job)
        return Chance(
            p=p,
            observed=float(test.strengths[0]),
            shuffles=test.strengths[1:],
            students=len(design),
            within_classes=design.class_count > 1,
            work_r=work[0] if work else None,
            work_p=allowing_for(self._tests, work[1]) if work else None,
            detectable_r2=detectable,
            work_held=test.work_held,
            inseparable_from=inseparable_from(test, self._pools, design, self._seed, self._job) if p <= ALPHA else None,
        )

    def _pre_test(self, outcome: Outcome) -> PreTest | None:
        designs = [
            each.in_order(self._places) for each in pre_test_designs(outcome, self._students.classes, self._active)
        ]
        if not designs:
            return None
        *changes, before = designs
        gain_p, post_p, standing_p = map(self._p, changes)
        same_way = point_the_same_way(changes, self._pools[0])
        return PreTest(gain_p, post_p, standing_p, same_way, float(self.test(before).p[0]))
