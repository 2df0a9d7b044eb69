"""How do the tactics agree with labels that the researcher already has?"""

from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import Answer
from core.answers.variables import commonest_labels
from core.data.actions import Labels
from core.errors import InputError
from core.explore.selection import Selection
from core.stats.agreement import rand_index
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

CLOSEST = Statistic("Closest label", "The label that the tactic agrees with best.")
KAPPA = Statistic("κ", "Cohen’s kappa between the tactic and that label: 0 is chance, and 1 the same.", apa.bounded)


@dataclass(frozen=True, eq=False)
class AgreementAnswer(Answer):
    column: str
    labels: Labels  # per sequence
    held: np.ndarray  # (ways of working, labels): sequences in both
    totals: np.ndarray  # per label

    @property
    def summary(self) -> str:
        index = apa.bounded(rand_index(self.held[: len(self.tactics)]))
        return (
            f"On the {apa.counted(int(self.totals.sum()), 'sequence')} that have one, the tactics agree with "
            f"{apa.quoted(self.column)} at an adjusted Rand index of {index}, where 0 is chance and 1 the same."
        )

    @property
    def table(self) -> ResultTable:
        ways, every, sizes = self.tactics.ways, self.totals.sum(), self.held.sum(axis=1, keepdims=True)
        by_chance = sizes * self.totals / every
        kappas = (self.held - by_chance) / np.maximum((sizes + self.totals) / 2 - by_chance, 1e-12)
        closest = kappas.argmax(axis=1)
        columns = [
            (glossary.TACTIC, [way.label for way in ways]),
            *(
                (glossary.SEQUENCES.called(name), each)
                for name, each in zip(self.labels.names, self.held.T, strict=True)
                if each.any()
            ),
            (CLOSEST, [self.labels.names[label] for label in closest]),
            (KAPPA, kappas.max(axis=1)),
        ]
        note = "Counts of sequences. A sequence takes the commonest label among its actions."
        colours = [way.colour for way in ways]
        return result_table(
            f"Tactics against {self.column}", columns, note, colours, lambda row: self.selection(row, closest[row])
        )

    def selection(self, way: int, label: int) -> Selection:
        labelled = Selection(sequences=np.flatnonzero(self.labels.codes == label), label=self.labels.names[label])
        return self.tactics.ways[way].among(labelled)


def agreement_of(tactics: Tactics) -> AgreementAnswer:
    """With the column that the tactics' questions name. Raises InputError."""
    name = tactics.questions.labels
    column = next((each for each in tactics.dataset.actions.columns if each.name == name), None)
    if column is None:
        raise InputError(
            "Choose a column of the log that labels what students did with a few values, such as your own codes."
        )
    labels = commonest_labels(tactics, column.labels)
    held, totals = tactics.tally(labels.codes, len(labels.names))
    if not totals.any():
        raise InputError(f"No sequence has a value of “{name}”.")
    return AgreementAnswer(tactics, name, labels, held.T, totals)
