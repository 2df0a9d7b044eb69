"""The part of a study that can be applied to another class."""

from core.analysis.model import TacticSet
from core.study.model import Study
from core.tactics.tactics import tactics_of


def tactic_set(study: Study) -> TacticSet:
    """The collection on show, under the user's names."""
    if study.tactics is not None and study.analysis is None:
        return study.tactics
    analysis, candidate = study.results()
    names = tuple(tactic.name for tactic in tactics_of(analysis, candidate, study.notes))
    sequences, dataset = analysis.sequences, analysis.dataset
    outcome_name = dataset.outcome.name if dataset.outcome else None
    return TacticSet(sequences.coding, sequences.alphabet, candidate, names, outcome_name, dataset.simulated)
