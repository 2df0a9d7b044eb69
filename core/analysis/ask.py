"""Ask a finished search a new question: other scores, covariates, classes or groups."""

import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from core.analysis.findings import checked_findings, ranked_findings
from core.analysis.model import CodingRun, Findings, Search
from core.analysis.settings import Settings, allowed_settings, codings_of
from core.data.actions import by_first_use
from core.data.dataset import Dataset
from core.data.same import same
from core.data.students import Students
from core.errors import InputError
from core.evidence.model import Evidence, OutcomeTest
from core.hmm.model import Collection
from core.hmm.pairs import renumbered
from core.jobs import Job
from core.search.coded_log import CodedLog
from core.search.model import BLIND_RANKINGS, Candidate
from core.search.ranking import ranking_of
from core.sequences.cut import Sequences, cut
from core.stats.design import design_of


def is_same_search(search: Search, dataset: Dataset, settings: Settings) -> bool:
    """Whether these settings, as far as this data set allows them, are those that the search consumed."""

    def consumed(of: Settings) -> object:
        # A method that is blind to the outcome is ranked afterwards.
        ranking = ranking_of(of.search, True) if search.method.sees_outcome else None
        return codings_of(dataset.actions, of), replace(of.search, ranking=ranking)

    return consumed(search.settings) in (consumed(settings), consumed(allowed_settings(settings, dataset)))


def asked_of(search: Search, settings: Settings) -> Settings:
    """The search's own settings, with those of `settings` that it did not consume."""
    own = search.settings
    ranking = own.search.ranking if search.method.sees_outcome else settings.search.ranking
    # Turning the checks off for a later search takes none away from this one.
    evidence = own.evidence or settings.evidence
    return replace(own, search=replace(own.search, ranking=ranking), evidence=evidence, adopted=settings.adopted)


def ask(search: Search, dataset: Dataset, settings: Settings, job: Job) -> Search | None:
    """The search with its findings about `dataset`, or None if that would not give it what it consumed.

    Of the `settings`, only the ranking, the adopted collection and whether to run the checks are taken. The p-values
    allow for every outcome that the search was asked about before. Raises InputError if the new outcome cannot be used.
    """
    moved = moved_to(search, dataset, job)
    if moved is None:
        return None
    asked = replace(moved, settings=asked_of(moved, settings))
    is_same = is_same_question(replace(search, settings=moved.settings), asked)
    return asked if is_same else answered(asked, search.findings.outcomes, job)


def is_same_question(before: Search, now: Search) -> bool:
    """Whether the findings of the one hold for the other. Groups had no part in those of version 1.0.0."""

    def asked(students: Students) -> object:
        return (
            students.outcomes,
            students.classes,
            () if before.findings.is_of_first_version else students.every_grouping,
        )

    return same(asked(before.dataset.students), asked(now.dataset.students)) and before.settings == now.settings


def answered(search: Search, tested: Sequence[OutcomeTest], job: Job) -> Search:
    """The search with its findings worked out afresh, allowing for the outcomes `tested` before."""
    began, earlier = time.perf_counter(), search.findings
    job.report(0, "Working out the answers")
    with threadpool_limits(1):  # as in the search, so that every digit is the same
        job.map(search.log.use, [candidate.collection for candidate in search.candidates])
        findings = replace(ranked_findings(search, search.runs[0]), outcomes=tuple(tested))
        if not search.finished:
            return replace(search, findings=findings)
        if findings.order[0] == earlier.order[0] and search.settings.evidence:
            findings = replace(findings, evidence=_without_outcome(earlier))
        *_, findings = checked_findings(replace(search, findings=findings), tested, job)
    return replace(search, findings=replace(findings, seconds=time.perf_counter() - began))


def _without_outcome(findings: Findings) -> Evidence:
    """The evidence that holds for any outcome. An old study lacks the collections to measure it again."""
    rows = findings.evidence.sweep if findings.ranking in BLIND_RANKINGS else ()
    sweep = tuple(replace(row, adjusted_r2=None, test_r=None, best_test_r=None, p=None) for row in rows)
    return Evidence(replication=findings.evidence.replication, sweep=sweep)


def moved_to(search: Search, dataset: Dataset, job: Job) -> Search | None:
    """The search as it would have been on this data set, with its findings as they are; None if that takes a search."""
    moved: Search | None = replace(search, dataset=dataset)
    if dataset.actions is not search.dataset.actions:
        moved = _on_other_actions(search, dataset, job)
    if moved and search.method.sees_outcome and not same(_steering(search), _steering(moved)):
        return None
    return moved


def _steering(search: Search) -> object:
    """What a method that sees the outcome is given of it."""
    outcome = search.dataset.outcome
    if outcome is None:
        return None
    design = design_of(outcome, search.dataset.students.classes, search.log.active)
    return design.rows, design.y, design.covariates, by_first_use(design.classes)


def _on_other_actions(search: Search, dataset: Dataset, job: Job) -> Search | None:
    """Actions that were read in another way may still give the same sequences, though their symbols be renamed."""
    logs, runs, translators, names = {}, [], {}, dataset.renamed_since(search.dataset)
    for run in search.runs:
        job.report(0, "Comparing the data with what was searched")
        coding = run.coding.with_types_renamed(names)
        try:
            logs[coding] = CodedLog(cut(dataset.actions, coding))
        except InputError:  # the level, or the durations, are gone
            return None
        symbols = _former_symbols(search.log_of(run.coding).sequences, logs[coding].sequences)
        if symbols is None:
            return None
        translators[run.coding] = renumber = partial(_with_symbols, symbols)
        runs.append(CodingRun(coding, tuple(map(renumber, run.candidates)), tuple(map(renumber, run.blind))))
    refits = (replace(refit, candidate=translators[search.coding](refit.candidate)) for refit in search.refits)
    sweep = tuple(replace(row, coding=row.coding.with_types_renamed(names)) for row in search.evidence.sweep)
    return replace(
        search,
        dataset=dataset,
        settings=search.settings.with_types_renamed(names),
        runs=tuple(runs),
        findings=replace(search.findings, evidence=replace(search.evidence, sweep=sweep)),
        refits=tuple(refits),
        logs=logs,
    )


def _former_symbols(old: Sequences, new: Sequences) -> np.ndarray | None:
    """For each symbol of `new`, its number in `old`; None unless both are the same sequences of the same students."""
    if len(old.alphabet) != len(new.alphabet) or len(old.students) != len(new.students):
        return None
    before, after = (each.patterns.take(each.pattern) for each in (old, new))
    if not same((old.student, before.offsets), (new.student, after.offsets)):
        return None
    former = np.full(len(new.alphabet), -1)
    former[after.values] = before.values
    in_use = former[former >= 0]
    if len(set(in_use.tolist())) < len(in_use) or not np.array_equal(former[after.values], before.values):
        return None
    former[former < 0] = np.setdiff1d(np.arange(len(former)), in_use)
    return former


def _with_symbols(former: np.ndarray, candidate: Candidate) -> Candidate:
    old = candidate.collection
    hmms = tuple(replace(hmm, emission=hmm.emission[:, former]) for hmm in old.hmms)
    profiles = old.profiles and replace(old.profiles, scores=renumbered(old.profiles.scores, former))
    return replace(candidate, collection=Collection(hmms, old.weights, profiles))
