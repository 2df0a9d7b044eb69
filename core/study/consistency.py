"""Whether the parts of a study fit together. Compiled code trusts these shapes and indices without checking."""

import numpy as np

from core.analysis.model import Analysis
from core.data.actions import Actions, Labels
from core.data.dataset import Dataset
from core.evidence.model import Evidence
from core.hmm.model import HMM, MAX_STATES
from core.search.model import Candidate
from core.search.tally import work_measures
from core.sequences.alphabet import Alphabet, Coding
from core.sequences.cut import Ragged, Sequences
from core.study.model import Study


def check_study(study: Study) -> None:
    """Raises ValueError at the first part that does not fit."""
    analysis = study.analysis
    if study.dataset is not None and (analysis is None or analysis.dataset is not study.dataset):
        _dataset(study.dataset)
    if analysis is not None:
        _analysis(analysis)
        numbers = [candidate.number for candidate in analysis.candidates]
        _require(len(set(numbers)) == len(numbers), "two collections share a number")
    _require(all(note.tactic >= 0 for note in study.notes), "a note is about no tactic")
    if (tactics := study.tactics) is not None:
        types = dict.fromkeys(symbol.type for symbol in tactics.alphabet.symbols)
        _require(tactics.alphabet == Alphabet.of(types, tactics.coding), "the symbols are not those of τ")
        _candidate(tactics.candidate, len(tactics.alphabet), tactics.coding)
        _require(len(tactics.names) == len(tactics.candidate.collection), "tactics and names differ in number")


def _dataset(dataset: Dataset) -> None:
    _actions(dataset.actions)
    students = len(dataset.actions.students)
    _labels(dataset.groups, students)
    if (outcome := dataset.outcome) is not None:
        for values in (outcome.values, outcome.pre, outcome.post, *dict(outcome.covariates).values()):
            _numbers(values, students)
        _require(outcome.kind != "post" or outcome.pre is not None, "the pre-test is missing")
        _labels(outcome.classes, students)


def _actions(actions: Actions) -> None:
    count = len(actions)
    _indices(actions.student, count, 0, len(actions.students))
    steps = np.diff(actions.student, prepend=-1, append=len(actions.students))
    _require(count > 0 and steps[0] == steps[-1] == steps.max() == 1 and steps.min() >= 0, "students are out of order")
    _indices(actions.type, count, 0, len(actions.types))
    _require(all(kind.letter[:1].islower() for kind in actions.types), "an action type has no letter")
    for numbers in (actions.row, actions.visit, actions.session):
        if numbers is not None:
            _indices(numbers, count, -1, 2**31)
    _numbers(actions.duration, count)
    _labels(actions.problem, count)
    _labels(actions.step, count)


def _analysis(analysis: Analysis) -> None:
    _dataset(analysis.dataset)
    _sequences(analysis.sequences, analysis.dataset.actions)
    for candidate in analysis.candidates:
        _candidate(candidate, len(analysis.sequences.alphabet), analysis.sequences.coding)
    if analysis.evidence is not None:
        _evidence(analysis.evidence, len(analysis.sequences.students), len(analysis.candidates[0].collection))


def _sequences(sequences: Sequences, actions: Actions) -> None:
    _require(sequences.students == actions.students, "the sequences are of other students")
    _require(sequences.coding.level in actions.levels, "the log lacks the sequences' level")
    _require(sequences.alphabet == Alphabet.of(actions.types, sequences.coding), "the symbols are not the log's")
    _ragged(sequences.actions, len(actions))
    _ragged(sequences.patterns, len(sequences.alphabet))
    count = len(sequences.actions)
    _indices(sequences.student, count, 0, len(actions.students))
    _indices(sequences.pattern, count, 0, len(sequences.patterns))
    first = sequences.actions.values[sequences.actions.offsets[:-1]]
    _require(np.array_equal(actions.student[first], sequences.student), "a sequence is another student's")
    lengths = sequences.patterns.lengths[sequences.pattern]
    _require(np.array_equal(lengths, sequences.actions.lengths), "a sequence is not as long as its pattern")


def _candidate(candidate: Candidate, symbols: int, coding: Coding) -> None:
    collection = candidate.collection
    _require(len(collection) > 0, "a collection is empty")
    for hmm in collection.hmms:
        _hmm(hmm, symbols)
    _require(len({hmm.end is None for hmm in collection.hmms}) == 1, "only some HMMs model the end")
    if collection.weights is not None:
        _probabilities(collection.weights, len(collection))
    if (predictor := candidate.predictor) is not None:
        work = () if collection.weights is None else work_measures(coding)
        terms = len(collection) + len(work) + len(predictor.columns)
        _numbers(predictor.coefficients, terms)
        _numbers(predictor.means, terms)
        _require(all(0 <= hmm < len(collection) for hmm in predictor.selected), "a predictor uses a missing HMM")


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
    if (stability := evidence.stability) is not None:
        _numbers(stability.agreement, max(len(stability.agreement), 1), tactics)
    for row in evidence.sweep:
        _numbers(row.recurrence, tactics)


def _ragged(rows: Ragged, below: int) -> None:
    _indices(rows.values, rows.values.size, 0, below)
    _indices(rows.offsets, rows.offsets.size, 0, rows.values.size + 1)
    _require(rows.offsets[0] == 0 and rows.offsets[-1] == rows.values.size and rows.lengths.min() > 0, "a row is empty")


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
