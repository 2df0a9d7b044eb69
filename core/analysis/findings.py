"""What a search's collections say of the outcome. Nothing here searches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from core import __version__
from core.analysis.model import CodingRun, Findings, Search
from core.data.dataset import Dataset
from core.data.students import Outcome
from core.evidence.chance import Pool, ShuffleTest, allowing_for, chance, shuffle_test
from core.evidence.folds import folds
from core.evidence.model import NewStudents, OutcomeTest, PreTest, SweepRow
from core.evidence.new_students import FoldModel, new_students
from core.evidence.pre_test import pre_test_designs
from core.evidence.stability import actions_in_common, against_refits, tactic_of_action
from core.jobs import Job
from core.search.coded_log import CodedLog
from core.search.model import BLIND_RANKINGS, Candidate, OutcomeFit, Ranking
from core.search.ranking import ranked, ranking_of
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.stats.agreement import overlap
from core.stats.design import Design, design_of, require_usable


def usable_design(dataset: Dataset, outcome: Outcome, log: CodedLog) -> Design:
    """Raises InputError if the outcome cannot be predicted among these students."""
    design = design_of(outcome, dataset.students.classes, log.active)
    require_usable(design, outcome)
    return design


def ranked_findings(search: Search, run: CodingRun, known: Sequence[OutcomeFit] = ()) -> Findings:
    """A run's candidates fitted to the outcome and ranked, with no check yet. The `known` fits are kept."""
    outcome, settings = search.dataset.outcome, search.settings.search
    fits: list[OutcomeFit] = []
    if outcome is not None:
        log, by_number = search.log_of(run.coding), {fit.candidate: fit for fit in known}
        if missing := [candidate for candidate in run.candidates if candidate.number not in by_number]:
            design = usable_design(search.dataset, outcome, log)
            by_number |= {each.number: search.method.fit_outcome(each, log, design, settings) for each in missing}
        fits = [by_number[candidate.number] for candidate in run.candidates]
    ranking = ranking_of(settings, outcome is not None)
    ladder = [candidate.number for candidate in run.candidates if candidate.rung]
    if ranking == "replication" and not ladder:
        ranking = "fit"
    order = [candidate.number for candidate in ranked(run.candidates, fits, ranking)]
    adopted = search.settings.adopted
    is_adopted = run.coding == search.coding and adopted in ladder and adopted != order[0]
    if is_adopted:
        order.sort(key=lambda number: number != adopted)
    return Findings(__version__, ranking, tuple(order), is_adopted, tuple(fits))


def checked_findings(search: Search, tested: Sequence[OutcomeTest], job: Job) -> Iterator[Findings]:
    """The search's ranked findings, after each check in turn. The last are the finished ones.

    The p-values allow for the outcomes `tested` before, and for all of the data set's own.
    """
    outcomes = search.dataset.students.outcomes if search.settings.evidence else ()
    rows = {test.label: test for test in tested} | {each.label: OutcomeTest(each.label) for each in outcomes}
    findings = replace(search.findings, outcomes=tuple(rows.values()))
    evidence, pools = findings.evidence, _pools(search, job) if outcomes else {}
    # Bonferroni covers the outcomes, and any setting whose tactics an old study did not keep.
    tests = len(rows) * (1 + len(search.runs) - len(pools))

    sweep_p: dict[Coding, float] = {}
    if outcomes and pools:
        shuffles = _Shuffles(search, pools, job)
        design = shuffles.design(outcomes[0])
        test = shuffles.test(design)
        sweep_p = {coding: allowing_for(tests, p) for coding, p in zip(pools, test.p, strict=True)}
        evidence = replace(evidence, chance=chance(design, test, tests, shuffles.seed, job))
        yield replace(findings, evidence=evidence)
        if designs := pre_test_designs(outcomes[0], search.dataset.students.classes, shuffles.active):
            gain_p, post_p = (allowing_for(tests, shuffles.test(each).p[0]) for each in designs)
            evidence = replace(evidence, pre_test=PreTest(gain_p, post_p))
        for outcome in outcomes:
            is_shown = outcome is outcomes[0]
            p = (test if is_shown else shuffles.test(shuffles.design(outcome))).p[0]
            predictions = _new_students(search, outcome, job) if is_shown or not search.method.sees_outcome else None
            rows[outcome.label] = OutcomeTest(outcome.label, float(p), predictions.r2 if predictions else None)
            evidence = replace(evidence, new_students=predictions) if is_shown else evidence
        yield replace(findings, evidence=evidence)

    if len(search.runs) > 1:
        evidence = replace(evidence, sweep=tuple(_sweep_rows(search, sweep_p, job)))
    if search.settings.evidence and search.leader.rung:
        evidence = replace(evidence, replication=search.leader.replication)
    elif search.settings.evidence and search.refits:
        job.check()
        others = [refit.candidate.collection for refit in search.refits]
        evidence = replace(evidence, replication=against_refits(search.leader.collection, others, search.log))
    yield replace(findings, evidence=evidence, outcomes=tuple(rows.values()), finished=True)


def _pools(search: Search, job: Job) -> dict[Coding, Pool]:
    """The tactics that were found without the outcome, for each coding that has any. None unless the first has."""
    pools = {}
    for run in search.runs:
        job.check()
        if blind := (run.blind if search.method.sees_outcome else run.candidates):
            pools[run.coding] = Pool.of(blind, search.log_of(run.coding))
    return pools if search.coding in pools else {}


class _Shuffles:
    """Shuffle tests against every pool at once, among the students who have sequences under every coding."""

    def __init__(self, search: Search, pools: dict[Coding, Pool], job: Job) -> None:
        self._pools, self.seed = list(pools.values()), search.settings.search.seed
        self.active = np.all([search.log_of(coding).active for coding in pools], axis=0)
        self._classes, self._job = search.dataset.students.classes, job
        needs_own = search.findings.is_adopted or (search.leader.rung and len(search.leader.collection) == 1)
        self._picked_from = [Pool.of([each], search.log) for each in search.candidates] if needs_own else []

    def design(self, outcome: Outcome) -> Design:
        design = design_of(outcome, self._classes, self.active)
        require_usable(design, outcome)
        return design

    def test(self, design: Design) -> ShuffleTest:
        """An adopted collection, or a single tactic, must also show a link of its own, allowing for all on offer."""
        test = shuffle_test(self._pools, design, self.seed, self._job)
        if not self._picked_from:
            return test
        own = shuffle_test(self._picked_from, design, self.seed, self._job)
        return replace(own, p=np.append(own.p[0], test.p[1:])) if own.p[0] > test.p[0] else test


def _new_students(search: Search, outcome: Outcome, job: Job) -> NewStudents | None:
    """Whatever looked at the outcome is done again without each fold: the regression, the ranking, or the search."""
    design, findings = usable_design(search.dataset, outcome, search.log), search.findings
    if search.method.sees_outcome:
        refitted = [(design.among(refit.students[design.rows]), [refit.candidate]) for refit in search.refits]
        return _cross_validated(search, design, refitted, findings.ranking, job)
    trainings = [fold.design for fold in folds(Task(search.log, search.log.active, design, search.settings.search))]

    def picking(field: Sequence[Candidate], ranking: Ranking) -> NewStudents | None:
        return _cross_validated(search, design, [(each, field) for each in trainings if each], ranking, job)

    if not findings.is_adopted:
        return picking([search.leader] if findings.ranking in BLIND_RANKINGS else search.candidates, findings.ranking)
    # The user may have picked it for its fit to the outcome, so it is credited with no more than such picking earns.
    both = picking([search.leader], "fit"), picking(search.candidates, "adjusted_r2")
    return min((each for each in both if each), key=lambda each: each.r2, default=None)


def _cross_validated(
    search: Search, design: Design, contests: Sequence[tuple[Design, Sequence[Candidate]]], ranking: Ranking, job: Job
) -> NewStudents | None:
    """Each contest is a fold's training students, and the candidates that are ranked among them."""
    log, method, models = search.log, search.method, []
    for training, candidates in contests:
        job.check()
        fits = {each.number: method.fit_outcome(each, log, training, search.settings.search) for each in candidates}
        best = ranked(candidates, fits.values(), ranking)[0]
        models.append(FoldModel(training, fits[best.number].predictor, method.training_features(best.collection, log)))
    return new_students(log, design, models) if models else None


def _sweep_rows(search: Search, p: dict[Coding, float], job: Job) -> Iterator[SweepRow]:
    actions, leader = len(search.dataset.actions), search.leader.collection
    ours = tactic_of_action(leader, search.log, actions)
    for run in search.runs:
        job.check()
        if not run.candidates:
            yield from (row for row in search.evidence.sweep if row.coding == run.coding)
            continue
        findings = search.findings if run is search.runs[0] else ranked_findings(search, run)
        best = next(each.collection for each in run.candidates if each.number == findings.order[0])
        fit = next((fit for fit in findings.fits if fit.candidate == findings.order[0]), None)
        theirs = tactic_of_action(best, search.log_of(run.coding), actions)
        yield SweepRow(
            coding=run.coding,
            hmms=len(best),
            states=best.states,
            adjusted_r2=fit.adjusted_r2 if fit else None,
            test_r=fit.test_r if fit else None,
            best_test_r=max((fit.test_r for fit in findings.fits if fit.test_r is not None), default=None),
            p=p.get(run.coding),
            recurrence=overlap(actions_in_common(ours, theirs, (len(leader), len(best)))),
        )
