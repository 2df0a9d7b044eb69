"""What each tactic is made of: the tactic × action table."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from core import apa
from core.answers.answer import Answer
from core.explore.pattern_counts import PatternCounts
from core.explore.selection import Selection
from core.hmm.model import largest_first
from core.tactics.tactics import Tactics
from core.wording.glossary import Statistic
from core.wording.table import ResultColumn, ResultTable, result_table

ActionView = Literal["positions", "sequences", "models"]


def numbered_note(tactics: Tactics) -> str:
    return f"The numbered columns are the tactics: {'; '.join(tactics.labels)}."


def action_table(tactics: Tactics) -> ResultTable:
    """A row for each symbol that occurs, the commonest first, with its share of each tactic's actions."""
    symbols, sequences = tactics.sequences.alphabet.symbols, tactics.sequences
    overall = PatternCounts.of(sequences, sequences.counts).symbol_shares
    shown = largest_first(overall)
    meaning = "The part of this tactic's actions that are of this kind."
    columns: list[tuple[Statistic, object] | ResultColumn] = [
        (Statistic("Action", "An action type, and how long it took."), [symbols[each].name for each in shown]),
        *(
            ResultColumn(
                Statistic(str(each.index + 1), meaning, apa.share), each.held.symbol_shares[shown], each.colour
            )
            for each in tactics
        ),
        (Statistic("All", "The part of all actions that are of this kind.", apa.share), overall[shown]),
    ]

    def behind(row: int) -> Selection:
        held = np.logical_or.reduceat(sequences.patterns.values == shown[row], sequences.patterns.offsets[:-1])
        return Selection(patterns=np.flatnonzero(held), label=f"those with {symbols[shown[row]].name}")

    note = f"{numbered_note(tactics)} Each column sums to 100%."
    return result_table("The actions in each tactic", columns, note, behind=behind)


@dataclass(frozen=True, eq=False)
class ActionAnswer(Answer):
    view: ActionView = "positions"  # the figure that goes with the table

    @cached_property
    def table(self) -> ResultTable:
        return action_table(self.tactics)
