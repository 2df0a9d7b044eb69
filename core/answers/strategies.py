"""Which kinds of student are there, and how did each do?"""

from dataclasses import dataclass, replace

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.group_tests import Cells, Compared, compare
from core.answers.periods import period_counts
from core.answers.strategy_names import strategy_labels
from core.data.actions import Labels
from core.errors import InputError
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.search.strategies import FEWEST_STUDENTS
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import each_quoted, effect_phrase
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

NEVER_ACTED = "Never acted"
TYPICAL = 3
STRATEGY = Statistic("Strategy", "A kind of student, by how much of each tactic they use, and when.")
AMOUNT = Statistic("Sequences each", "How many sequences its students have, on average.", apa.number)


@dataclass(frozen=True, eq=False)
class StrategyAnswer(Answer):
    strategies: Labels  # per student
    profiles: np.ndarray  # (strategies, periods, tactics): mean sequences per student; NaN for too few students
    typical: tuple[tuple[int, ...], ...]  # per strategy, the students nearest its profile

    @property
    def never_acted(self) -> int:
        absent = self.tactics.dataset.students.absent
        return absent.count if absent else 0

    @property
    def summary(self) -> str:
        kinds, text = self.tactics.kinds, "There are no distinct kinds of student: they differ only by degrees."
        if len(kinds.of_student) < FEWEST_STUDENTS:
            text = f"Finding kinds of student takes {FEWEST_STUDENTS} students or more."
        elif kinds.replication:
            figure = glossary.REPLICATION.phrase(kinds.replication.rand_index).lower()
            text = f"The students fall into {kinds.count} distinct strategies that replicate ({figure})."
            if kinds.count != kinds.recommended:
                usual = f"{kinds.recommended} strategies are" if kinds.recommended > 1 else "no division is"
                text = f"You asked for {kinds.count} strategies ({figure}), but {usual} both distinct and replicable."
        if self.never_acted:
            text += f" In the scores but never in the log: {apa.counted(self.never_acted, 'student')}."
        return text

    @property
    def table(self) -> ResultTable:
        tactics, replication = self.tactics, self.tactics.kinds.replication
        members = [self.strategies.codes == index for index in range(len(self.strategies.names))]

        def means(values: np.ndarray) -> list[float]:
            return [values[each].mean() if each.sum() >= FEWEST_SHOWN else np.nan for each in members]

        absent = [np.nan] * bool(self.never_acted)
        columns = [
            (STRATEGY, [*self.strategies.names, *[NEVER_ACTED] * len(absent)]),
            (glossary.STUDENTS, [*(each.sum() for each in members), *[self.never_acted] * len(absent)]),
            (AMOUNT, means(tactics.sequences.per_student) + [0] * len(absent)),
            *(
                (glossary.MEAN_SHARE.called(way.label), means(tactics.rates[:, way.index]) + absent)
                for way in tactics.ways
            ),
            (glossary.AGREEMENT, replication and [*replication.per_tactic, *absent]),
        ]
        note = f"They were found without the outcome, from each tactic’s use in each quarter. {tactics.calendar.axis}."
        return result_table("Strategies", columns, note, behind=self.selection)

    def selection(self, strategy: int) -> Selection:
        if strategy >= len(self.strategies.names):
            return Selection(sequences=np.empty(0, int), label="those who never acted")
        students = np.flatnonzero(self.strategies.codes == strategy)
        return Selection(students=tuple(students.tolist()), label=self.strategies.names[strategy])


@dataclass(frozen=True, eq=False)
class StrategyOutcomeAnswer(Answer):
    outcome_name: str
    compared: Compared  # a student who never acted has the number -1

    @property
    def summary(self) -> str:
        kinds = self.tactics.kinds
        caution = " You chose their number, and other students might not divide in this way."
        return self._difference + caution * (kinds.count not in (1, kinds.recommended))

    @property
    def _difference(self) -> str:
        (effect,), means = self.compared.effects, self.compared.means[:, 0]
        if np.isnan(effect.p):
            return "These strategies can be described, but their differences cannot be tested."
        figures = f"{effect_phrase(effect)}, {glossary.ETA_SQUARED.phrase(effect.explained)}"
        if effect.p > ALPHA:
            return f"The strategies do not surely differ in {self.outcome_name} ({figures})."
        high, low = each_quoted(
            self.compared.cells.names[self.compared.present[at]] for at in (means.argmax(), means.argmin())
        )
        return (
            f"The strategies differ in {self.outcome_name} ({figures}). It is highest for {high}, and lowest for {low}."
        )

    @property
    def table(self) -> ResultTable:
        title = f"Strategies compared on {self.outcome_name}"
        table = self.compared.contrasts_table(title, glossary.OUTCOME, [self.outcome_name], glossary.MEAN)
        caution = " Nothing is held equal, so a difference may reflect how much students did, or what they knew."
        return replace(table, columns=table.columns[1:], note=table.note + caution)


def strategies_of(tactics: Tactics) -> StrategyAnswer:
    """Raises InputError."""
    strategies, counts = strategy_labels(tactics), period_counts(tactics)[0][:, :, : len(tactics)]
    profiles, typical = [], []
    for members in (np.flatnonzero(strategies.codes == index) for index in range(len(strategies.names))):
        roots = np.sqrt(counts[members])
        nearest = members[np.argsort(np.square(roots - roots.mean(axis=0)).sum(axis=(1, 2)), kind="stable")]
        profiles.append(np.where(len(members) >= FEWEST_SHOWN, counts[members].mean(axis=0), np.nan))
        typical.append(tuple(nearest[:TYPICAL].tolist()))
    return StrategyAnswer(tactics, strategies, np.array(profiles), tuple(typical))


def strategies_on(tactics: Tactics, name: str, values: np.ndarray) -> StrategyOutcomeAnswer:
    """Compared on any number per student. Those who never acted join in where it is an outcome. Raises InputError."""
    strategies = strategy_labels(tactics)
    student, group = np.arange(len(values)), strategies.codes
    classes = tactics.dataset.class_codes
    absent = tactics.dataset.students.absent
    if absent and (theirs := next((each for each in absent.outcomes if each.name == name), None)):
        student = np.append(student, np.full(absent.count, -1))
        group = np.append(group, np.full(absent.count, len(strategies.names)))
        classes, values = np.append(classes, absent.classes), np.append(values, theirs.values)
    cells = Cells(student, group, classes, values[:, None], (*strategies.names, NEVER_ACTED))
    if len(np.unique(group[group >= 0])) < 2:
        raise InputError("There is a single kind of student, so there is nothing to compare.")
    return StrategyOutcomeAnswer(tactics, name, compare(cells, STRATEGY.label))
