"""A collection's tactics with what is known of each: its link to the outcome, and whether it is found again."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from core import apa
from core.analysis.model import Analysis
from core.analysis.run import tactic_links
from core.evidence.model import Link
from core.search.model import Candidate
from core.tactics.tactics import Note, Tactic, tactics_of
from core.wording import glossary
from core.wording.table import ResultTable, result_table

USERS = glossary.Statistic("Students", "How many students have at least one sequence in this tactic.", apa.count)


@dataclass(frozen=True, eq=False)
class Overview:
    analysis: Analysis
    candidate: Candidate
    tactics: tuple[Tactic, ...]
    links: tuple[Link, ...]  # empty without an outcome
    agreement: np.ndarray | None  # known only for the top-ranked collection, once it has been checked

    @property
    def headline(self) -> str:
        sequences, rank = self.analysis.sequences, self.analysis.candidates.index(self.candidate) + 1
        which = "the top-ranked collection" if rank == 1 else f"the collection ranked {rank}"
        return (
            f"{apa.counted(len(self.tactics), 'tactic')} of {which}, in "
            f"{apa.counted(len(sequences), 'sequence')} at {sequences.coding.level} level"
        )

    @property
    def table(self) -> ResultTable:
        outcome = self.analysis.dataset.outcome
        columns = [
            (glossary.TACTIC, [tactic.label for tactic in self.tactics]),
            (glossary.SHARE, [tactic.share for tactic in self.tactics]),
            (glossary.SEQUENCES, [tactic.count for tactic in self.tactics]),
            (USERS, [tactic.students for tactic in self.tactics]),
            (glossary.LINK.called(f"Link to {outcome.name if outcome else ''}"), [link.effect for link in self.links]),
            (glossary.LINK_P, [link.p for link in self.links]),
            (glossary.AGREEMENT, self.agreement),
        ]
        return result_table("Tactics", columns)


def overview(analysis: Analysis, candidate: Candidate, notes: Iterable[Note] = ()) -> Overview:
    stability = analysis.evidence.stability if analysis.evidence and candidate is analysis.candidates[0] else None
    tactics, links = tactics_of(analysis, candidate, notes), tactic_links(analysis, candidate)
    return Overview(analysis, candidate, tactics, links, stability.per_tactic if stability else None)
