"""What a search's collections say of the outcome. Nothing here searches."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from core import __version__
from core.analysis.link_checks import LinkChecks, pools_of, pools_on_offer
from core.analysis.model import CodingRun, Findings, Search
from core.data.dataset import Dataset
from core.data.students import Outcome
from core.evidence.behaviour import Behaviour
from core.evidence.chance import allowing_for
from core.evidence.folds import fold_count, folds
from core.evidence.model import NewStudents, OutcomeTest, SweepRow
from core.evidence.new_students import FoldModel, new_students
from core.evidence.stability import actions_in_common, against_refits, tactic_of_action
from core.jobs import Job
from core.search.coded_log import CodedLog
from core.search.model import BLIND_RANKINGS, Candidate, OutcomeFit, Ranking
from core.search.ranking import ranked, ranking_of
from core.search.task import Task
from core.sequences.alphabet import Coding
from core.stats.agreement import overlap
from core.stats.design import Design, design_of, require_usable
from core.stats.predictor import as_shares


def usable_design(dataset: Dataset, outcome: Outcome, log: CodedLog) -> Design:
    """Raises InputError if the outcome cannot be predicted among these students."""
    design = design_of(outcome, dataset.students.classes, log.active).in_order(log.draw_places(dataset.students))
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
    evidence, pools = findings.evidence, pools_of(search, job) if outcomes else {}
    # Bonferroni covers the outcomes, and any setting whose tactics an old study did not keep.
    tests = len(rows) * (1 + len(search.runs) - len(pools))

    sweep_p: dict[Coding, float] = {}
    if outcomes and pools:
        checks = LinkChecks(search, pools, tests, job, pools_on_offer(search))
        behaviour = Behaviour.of(search.log, search.dataset.actions)
        for outcome in outcomes:
            is_shown, test = outcome is outcomes[0], checks.test(checks.design(outcome))
            if is_shown:
                sweep_p = {coding: allowing_for(tests, p) for coding, p in zip(pools, test.p, strict=True)}
                evidence = replace(
                    checks.evidence(outcome, test), replication=evidence.replication, sweep=evidence.sweep
                )
                yield replace(findings, evidence=evidence)
            new = _new_students(search, behaviour, outcome, job) if is_shown or not search.method.sees_outcome else None
            rows[outcome.label] = OutcomeTest(outcome.label, float(test.p[0]), new.r2 if new else None)
            evidence = replace(evidence, new_students=new) if is_shown else evidence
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


def _new_students(search: Search, behaviour: Behaviour, outcome: Outcome, job: Job) -> NewStudents | None:
    """Whatever looked at the outcome is done again without each fold: the regression, the ranking, or the search."""
    design, findings = usable_design(search.dataset, outcome, search.log), search.findings

    def cross_validated(contests: Sequence[tuple[Design, Sequence[Candidate]]], ranking: Ranking) -> NewStudents:
        models = [_fold_model(search, training, candidates, ranking, job) for training, candidates in contests]
        return new_students(behaviour, design, models, job)

    if search.method.sees_outcome:
        refitted = [(design.among(refit.students[design.rows]), [refit.candidate]) for refit in search.refits]
        return cross_validated(refitted, findings.ranking) if refitted else None
    whole = Task(search.log, search.log.active, design, search.settings.search)
    trainings = [fold.design for fold in folds(whole, fold_count(len(design))) if fold.design]

    def picking(field: Sequence[Candidate], ranking: Ranking) -> NewStudents:
        return cross_validated([(training, field) for training in trainings], ranking)

    if not findings.is_adopted:
        return picking([search.leader] if findings.ranking in BLIND_RANKINGS else search.candidates, findings.ranking)
    # The user may have picked it for its fit to the outcome, so it is credited with no more than such picking earns.
    return min(picking([search.leader], "fit"), picking(search.candidates, "adjusted_r2"), key=lambda each: each.r2)


def _fold_model(search: Search, training: Design, field: Sequence[Candidate], ranking: Ranking, job: Job) -> FoldModel:
    """Of the candidate that ranks first among the training students."""
    job.check()
    log, method = search.log, search.method
    fitted = training if method.sees_outcome else training.for_prediction
    fits = {each.number: method.fit_outcome(each, log, fitted, search.settings.search) for each in field}
    best = ranked(field, fits.values(), ranking)[0]
    features = method.training_features(best.collection, log)
    return FoldModel(training, fits[best.number].predictor, features, as_shares(log.use(best.collection).whole))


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
