"""Which tactics go with the outcome? Each one's link, as a substitution."""

import math
from dataclasses import dataclass

import numpy as np

from core import apa
from core.answers.answer import Answer
from core.evidence.chance import allowing_for
from core.evidence.model import ALPHA
from core.search.model import BLIND_RANKINGS
from core.stats.design import design_of
from core.stats.least_squares import independent_columns, least_squares, without_redundant
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

STEP = 0.1  # ten points of share
USERS = Statistic("Students", "How many students have at least one sequence in this tactic.", apa.count)


@dataclass(frozen=True)
class Link:
    """The change in outcome that goes with 10 points more of a tactic's share, in place of the other tactics."""

    effect: float = math.nan  # where the students differ too little to tell
    interval: tuple[float, float] | None = None  # None, like p, where the link is only described
    p: float | None = None


@dataclass(frozen=True, eq=False)
class LinkAnswer(Answer):
    links: tuple[Link, ...]  # one per tactic; none without an outcome

    @property
    def outcome_name(self) -> str:
        return self.tactics.outcome.name if self.tactics.outcome else ""

    @property
    def table(self) -> ResultTable:
        note = (
            f"The difference in {self.outcome_name} that goes with 10 percentage points more of a tactic in place of "
            "the others. It is an association, and does not show that the tactic brings it about. "
        )
        if any(link.p is not None for link in self.links):
            outcomes = " and of outcomes" if len(self.tactics.search.findings.outcomes) > 1 else ""
            where = " in all the collections that could have been picked" if _is_picked(self.tactics) else ""
            note += f"Intervals and p-values allow for the number of tactics{where}{outcomes}."
        else:
            note += "These links only describe this class: no valid test of them can be given."
        columns = [
            (glossary.TACTIC, self.tactics.labels),
            (glossary.LINK, [link.effect for link in self.links]),
            (glossary.LINK_INTERVAL, [link.interval for link in self.links]),
            (glossary.LINK_P, [link.p for link in self.links]),
        ]
        return result_table(f"Each tactic’s link to {self.outcome_name}", columns, note)

    @property
    def overview(self) -> ResultTable:
        """All that is known of each tactic: its size, its link, and whether it is found again."""
        replication = self.tactics.replication
        columns = [
            (glossary.TACTIC, self.tactics.labels),
            (glossary.SHARE, [tactic.share for tactic in self.tactics]),
            (glossary.SEQUENCES, [tactic.count for tactic in self.tactics]),
            (USERS, [tactic.students for tactic in self.tactics]),
            (glossary.LINK.called(f"Link to {self.outcome_name}"), [link.effect for link in self.links]),
            (glossary.LINK_P, [link.p for link in self.links]),
            (glossary.AGREEMENT, replication and replication.per_tactic),
        ]
        return result_table("Tactics", columns)

    def sentence(self, tactic: int) -> str:
        """It speaks of "this tactic"."""
        link = self.links[tactic]
        if math.isnan(link.effect):
            return "These students differ too little in this tactic to tell its link apart."
        text = (
            "10 points more of this tactic, in place of the others, goes with "
            f"{apa.number(abs(link.effect))} {'higher' if link.effect >= 0 else 'lower'} {self.outcome_name}"
        )
        if link.p is None:
            caution = "no test is valid for tactics that were found with the outcome in view"
            return f"{text}. This is descriptive: {caution}."
        return f"{text}." if link.p <= ALPHA else f"{text}, but that could be chance."


def links_of(tactics: Tactics) -> LinkAnswer:
    """Among students with equal work, class and covariates.

    Where tactics were found without the outcome, ordinary tests hold once they allow for the number of tactics,
    settings and outcomes (Bonferroni). Otherwise, links are only described.
    """
    outcome, search, k = tactics.outcome, tactics.search, len(tactics)
    if outcome is None:
        return LinkAnswer(tactics, ())
    design = design_of(outcome, tactics.dataset.students.classes, tactics.log.active)
    design = without_redundant(design.holding(*next(iter(tactics.log.work.items()))))
    shares = tactics.partition.shares[design.rows]
    columns = independent_columns(design, shares)[: k - 1]
    if k < 2 or len(columns) < k - 1:
        return LinkAnswer(tactics, (Link(),) * k)

    on_offer = sum(len(each.collection) for each in search.candidates) if _is_picked(tactics) else k
    tests = on_offer * len(search.runs) * max(1, len(search.findings.outcomes))
    usual, links = shares.mean(axis=0), []
    # A student who alone fixes a coefficient makes the robust error infinite, which is the honest answer.
    with np.errstate(all="ignore"):
        fits = [least_squares(design, shares[:, columns], robust) for robust in (False, True)]
        for tactic in range(k):
            change = np.where(np.arange(k) == tactic, STEP, -STEP * usual / (1 - usual[tactic]))
            contrast = np.pad(change[columns], (0, len(fits[0].params) - len(columns)))
            test = max((fit.t_test(contrast) for fit in fits), key=lambda each: np.nan_to_num(each.sd).item())
            low, high = test.conf_int(ALPHA / tests)[0].tolist()
            tested = Link(test.effect.item(), (low, high), allowing_for(tests, test.pvalue.item()))
            links.append(Link(tested.effect) if search.method.sees_outcome else tested)
    return LinkAnswer(tactics, tuple(links))


def _is_picked(tactics: Tactics) -> bool:
    """Whether the outcome may have had a part in which collection this is."""
    findings = tactics.search.findings
    return findings.is_adopted or findings.ranking not in BLIND_RANKINGS or tactics.rank > 1
