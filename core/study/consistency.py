"""Whether the parts of a study fit together. Compiled code trusts these shapes and indices without checking."""

from collections.abc import Iterable

import numpy as np

from core.analysis.model import Search, TacticSet
from core.data.actions import COLOUR, Actions, ActionType, Labels
from core.data.dataset import Dataset
from core.data.roles import ROLES
from core.evidence.behaviour import column_count
from core.evidence.model import Evidence
from core.hmm.model import HMM, MAX_HMMS, MAX_STATES, Collection
from core.hmm.pairs import table_shape
from core.search.coded_log import work_measures
from core.search.methods import METHODS
from core.search.model import Replication
from core.search.strategies import MOST_STRATEGIES
from core.sequences.alphabet import Alphabet
from core.stats.predictor import Predictor
from core.study.model import Study
from core.wording.data_check import check_items


def check_study(study: Study) -> None:
    """Raises ValueError at the first part that does not fit."""
    numbers = [analysis.number for analysis in study.analyses]
    _require(len(set(numbers)) == len(numbers) and study.current in numbers, "the analyses are misnumbered")
    for dataset in study.datasets:
        _dataset(dataset)
    for analysis in study.analyses:
        _require(analysis.settings.search.method in METHODS, "the method is unknown")
        _require(all(note.tactic >= 0 for note in analysis.notes), "a note is about no tactic")
        _require(1 <= (analysis.questions.strategies or 1) <= MOST_STRATEGIES, "there are too many strategies")
        if analysis.search:
            _search(analysis.search)
        for kept in analysis.questions.kept_strategies:
            students = analysis.search.dataset.actions.students if analysis.search else ()
            _indices(kept.of_student, len(students), -1, MOST_STRATEGIES)
            _replication(kept.replication, kept.of_student.max() + 1)
    if (tactics := study.tactics) is not None:
        types = dict.fromkeys(symbol.type for symbol in tactics.alphabet.symbols)
        _colours(types)
        _require(tactics.alphabet == Alphabet.of(types, tactics.coding), "the symbols are not those of τ")
        _collection(tactics.collection, len(tactics.alphabet))
        _require(len(tactics.names) == len(tactics.colours) == len(tactics.collection), "a tactic has no name")
        if tactics.predictor:
            _predictor(tactics.predictor, _columns_read(tactics), len(tactics.collection))


def _columns_read(tactics: TacticSet) -> int:
    hmms, symbols, pairs = len(tactics.collection), len(tactics.alphabet), tactics.pair_codes
    if pairs is None:
        return METHODS[tactics.method].feature_count(hmms, tactics.coding)
    _indices(pairs, len(pairs), 0, (symbols + 1) ** 2)
    return column_count(len(work_measures(tactics.coding)), symbols, hmms, len(pairs))


def _dataset(dataset: Dataset) -> None:
    _actions(dataset.actions)
    students = len(dataset.actions.students)
    for labels in (dataset.students.classes, *(grouping.groups for grouping in dataset.students.every_grouping)):
        _labels(labels, students)
    for grouping in dataset.students.categories:
        _labels(grouping.groups, students)
    for measure in dataset.students.measures:
        _numbers(measure.values, students)
    if absent := dataset.students.absent:
        _indices(absent.classes, absent.count, -1, 2**31)
        for measure in absent.outcomes:
            _numbers(measure.values, absent.count)
    for outcome in dataset.students.outcomes:
        for values in (outcome.values, outcome.pre, outcome.post, *dict(outcome.covariates).values()):
            _numbers(values, students)
        _require(outcome.kind != "post" or outcome.pre is not None, "the pre-test is missing")
    for recipe in (dataset.recipe, dataset.first_recipe):
        _require(recipe is None or all(role in ROLES for role, _ in recipe.columns), "a role is unknown")
        for lookup in recipe.lookups if recipe else ():
            _require(all(len(row) == len(lookup.header) > 1 for row in lookup.rows), "a lookup table is ragged")
    for table in dataset.tables:
        table.check_size()
        _require(table.per_row > 0, "a table's rows are misnumbered")
    if dataset.check:
        _require(dataset.check.per_row > 0, "the log's rows are misnumbered")
        check_items(dataset.check)  # which fails on a remark or a format that is unknown


def _search(search: Search) -> None:
    actions, findings = search.dataset.actions, search.findings
    _require(search.settings.search.method in METHODS, "the method is unknown")
    for run in search.runs:
        _require(run.coding.level in actions.levels, "the log lacks the sequences' level")
        refitted = [refit.candidate for refit in search.refits] if run is search.runs[0] else []
        for candidate in (*run.candidates, *run.blind, *refitted):
            _collection(candidate.collection, len(Alphabet.of(actions.types, run.coding)))
            _replication(candidate.replication, len(candidate.collection))
    candidates = {candidate.number: candidate for candidate in search.runs[0].candidates}
    _require(len(candidates) == len(search.runs[0].candidates) > 0, "two collections share a number")
    _require(sorted(findings.order) == sorted(candidates), "the ranking is incomplete")
    _require(len(findings.fits) == (len(candidates) if search.dataset.outcome else 0), "a regression is missing")
    for fit in findings.fits:
        hmms = len(candidates[fit.candidate].collection)
        _predictor(fit.predictor, search.method.feature_count(hmms, search.coding), hmms)
    for refit in search.refits:
        _require(refit.students.dtype == bool and refit.students.shape == (len(actions.students),), "a fold is amiss")
    _evidence(findings.evidence, len(actions.students), len(search.leader.collection))


def _collection(collection: Collection, symbols: int) -> None:
    _require(1 <= len(collection) <= MAX_HMMS, "a collection is empty, or has too many HMMs")
    for hmm in collection.hmms:
        _hmm(hmm, symbols)
    _require(len({hmm.end is None for hmm in collection.hmms}) == 1, "only some HMMs model the end")
    if collection.weights is not None:
        _probabilities(collection.weights, len(collection))
    if profiles := collection.profiles:
        _numbers(profiles.scores, *table_shape(symbols), len(collection))
        is_usable = np.isfinite(profiles.scores).all() and profiles.most_actions > 0
        _require(is_usable and collection.weights is not None, "the profiles cannot sort sequences")


def _replication(replication: Replication | None, tactics: int) -> None:
    if replication is not None:
        _numbers(replication.agreement, max(len(replication.agreement), 1), tactics)


def _predictor(predictor: Predictor, features: int, hmms: int) -> None:
    terms = features + len(predictor.columns)
    _numbers(predictor.coefficients, terms)
    _numbers(predictor.means, terms)
    _require(all(0 <= hmm < hmms for hmm in predictor.selected), "a predictor uses a missing HMM")


def _actions(actions: Actions) -> None:
    count = len(actions)
    _indices(actions.student, count, 0, len(actions.students))
    steps = np.diff(actions.student, prepend=-1, append=len(actions.students))
    _require(count > 0 and steps[0] == steps[-1] == steps.max() == 1 and steps.min() >= 0, "students are out of order")
    _indices(actions.type, count, 0, len(actions.types))
    _require(all(kind.letter[:1].islower() for kind in actions.types), "an action type has no letter")
    _colours(actions.types)
    for numbers in (actions.row, actions.visit, actions.session, actions.correct):
        if numbers is not None:
            _indices(numbers, count, -1, 2**31)
    _numbers(actions.duration, count)
    _numbers(actions.clock, count)
    for marks in (actions.drawn, actions.after_gap):
        is_fitting = marks is None or (marks.dtype == bool and marks.shape == (count,))
        _require(is_fitting, "a column has the wrong type or length")
    _labels(actions.problem, count)
    _labels(actions.step, count)
    for column in actions.columns:
        _labels(column.labels, count)
    _labels(actions.skill, count)


def _colours(types: Iterable[ActionType]) -> None:
    _require(all(COLOUR.fullmatch(kind.colour) for kind in types if kind.colour), "an action type's colour is none")


def _hmm(hmm: HMM, symbols: int) -> None:
    states = hmm.states
    _require(1 <= states <= MAX_STATES, "an HMM has too many states")
    _probabilities(hmm.start, states)
    _probabilities(hmm.emission, states, symbols)
    if hmm.end is None:
        _probabilities(hmm.transition, states, states)
    else:
        _numbers(hmm.end, states)
        _probabilities(np.column_stack([hmm.transition, hmm.end]), states, states + 1)


def _evidence(evidence: Evidence, students: int, tactics: int) -> None:
    if (chance := evidence.chance) is not None:
        _numbers(chance.shuffles, max(chance.shuffles.size, 1))
    if (new := evidence.new_students) is not None:
        for values in (new.predicted, new.counted, new.reference):
            _numbers(values, students)
    _replication(evidence.replication, tactics)
    for row in evidence.sweep:
        _numbers(row.recurrence, tactics)


def _labels(labels: Labels | None, count: int) -> None:
    if labels is not None:
        _indices(labels.codes, count, -1, len(labels.names))


def _indices(values: np.ndarray, count: int, least: int, below: int) -> None:
    _require(values.dtype.kind == "i" and values.shape == (count,), "a column has the wrong type or length")
    _require(least <= values.min() and values.max() < below, "an index points at nothing")


def _numbers(values: np.ndarray | None, *shape: int) -> None:
    _require(values is None or (values.dtype == float and values.shape == shape), "an array has the wrong shape")


def _probabilities(values: np.ndarray, *shape: int) -> None:
    _numbers(values, *shape)
    _require(values.min() >= 0 and abs(values.sum(axis=-1) - 1).max() < 1e-4, "probabilities do not sum to 1")


def _require(holds: bool | np.bool_, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
