"""Which tactics go with the outcome?"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.answers.link_model import STEP, LinkModel, are_kinds_of_student, is_picked, link_model
from core.answers.verdict import claims_of
from core.evidence.model import ALPHA
from core.search.ranking import ranked
from core.stats.logistic import odds_ratios
from core.stats.predictor import correlation
from core.stats.regression import Estimate, Omnibus
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import each_quoted, higher_value, listed
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

USERS = Statistic("Students", "How many students have at least one sequence in this tactic.", apa.count)
GAP = Statistic("Difference", "How much higher the outcome is than that of the other students.", apa.number)


@dataclass(frozen=True)
class Link:
    """One tactic's. What the students differ too little to tell, or are too few to show, is NaN."""

    effect: float = math.nan  # of ten points more, or of being this kind of student; in log odds for two values
    size: float = math.nan  # as it is tabled: standardised, a difference between kinds, or an odds ratio
    interval: tuple[float, float] | None = None  # of the size; None, like p, where the link is only described
    p: float | None = None
    is_claimed: bool = False
    r: float = math.nan
    mean: float = math.nan  # of the outcome, among the students who use the tactic
    sd: float = math.nan


@dataclass(frozen=True, eq=False)
class LinkAnswer(Answer):
    links: tuple[Link, ...] = ()  # one per tactic; none without an outcome
    omnibus: Omnibus | None = None  # of kinds of student
    tested: tuple[str, ...] = ()  # the names of the tactics that the verdict tested, where those are not these

    @property
    def outcome_name(self) -> str:
        return self.tactics.outcome.name if self.tactics.outcome else ""

    @property
    def summary(self) -> str:
        """The answer in words, which claims no more than the verdict."""
        if not self.links:
            return ""
        if self.tactics.search.method.sees_outcome:
            tested = f" The verdict tested others, found without the scores: {listed(each_quoted(self.tested))}."
            text = "These tactics were found with the scores in view, so their links only describe this class."
            return text + tested * bool(self.tested)
        if "link" not in claims_of(self.tactics.search):
            return f"No tactic can be said to go with {self.goes_with(+1)}."
        sides = {sign: [i for i, link in enumerate(self.links) if link.effect * sign > 0] for sign in (+1, -1)}
        sure = {sign: [i for i in side if self.links[i].is_claimed] for sign, side in sides.items()}
        if any(sure.values()):
            return self._going_with(sure, "")
        clearest = {sign: sorted(side, key=lambda i: -self.links[i].r * sign)[:1] for sign, side in sides.items()}
        return (
            f"The mix is linked to {self.outcome_name}, but no one tactic surely. {self._going_with(clearest, 'may ')}"
        )

    @property
    def table(self) -> ResultTable:
        tactics, links, is_kinds = self.tactics, self.links, are_kinds_of_student(self.tactics)
        columns: list[tuple[Statistic, Any]] = [
            (glossary.TACTIC, tactics.labels),
            (glossary.SHARE, [tactic.share for tactic in tactics]),
        ]
        if is_kinds:
            mean = glossary.MEAN.called(f"Mean {self.outcome_name}")
            columns += [(mean, [link.mean for link in links]), (glossary.SD, [link.sd for link in links])]
        else:
            columns.append((glossary.CORRELATION, [link.r for link in links]))
        columns += [
            (self.size, [link.size for link in links]),
            (replace(glossary.LINK_INTERVAL, write=self.size.write), [link.interval for link in links]),
            (glossary.LINK_P, [link.p for link in links]),
            (glossary.AGREEMENT, tactics.replication and tactics.replication.per_tactic),
        ]
        title = f"Each tactic’s link to {self.outcome_name}" if links else "The tactics"
        return result_table(title, columns, self._note() if links else "")

    @property
    def overview(self) -> ResultTable:
        """All that is known of each tactic: its size, its link, and whether it is found again."""
        replication = self.tactics.replication
        columns = [
            (glossary.TACTIC, self.tactics.labels),
            (glossary.SHARE, [tactic.share for tactic in self.tactics]),
            (glossary.SEQUENCES, [tactic.count for tactic in self.tactics]),
            (USERS, [tactic.students for tactic in self.tactics]),
            (self.size, [link.size for link in self.links]),
            (glossary.LINK_P, [link.p for link in self.links]),
            (glossary.AGREEMENT, replication and replication.per_tactic),
        ]
        return result_table("Tactics", columns)

    @property
    def size(self) -> Statistic:
        """What a link's size is."""
        if self._is_binary:
            return glossary.ODDS_RATIO
        return GAP if are_kinds_of_student(self.tactics) else glossary.STANDARD_LINK

    def figures(self, tactic: int) -> str:
        """Its size, interval and p, as they stand in a sentence."""
        link = self.links[tactic]
        size = apa.equation(
            "β" if self.size is glossary.STANDARD_LINK else self.size.label.lower(), self.size.text(link.size)
        )
        return (
            size if link.p is None else f"{size}, 95% CI {self.size.text(link.interval)}, {glossary.P.phrase(link.p)}"
        )

    def goes_with(self, sign: float) -> str:
        """Such as "higher gain"."""
        what = f"odds of {higher_value(self.tactics.dataset)}" if self._is_binary else self.outcome_name
        return f"{'higher' if sign >= 0 else 'lower'} {what}"

    def sentence(self, tactic: int) -> str:
        """It speaks of "this tactic"."""
        link = self.links[tactic]
        if math.isnan(link.effect):
            return "These students are too few, or differ too little in this tactic, to tell its link apart."
        change = self.goes_with(link.effect)
        change = change if self._is_binary else f"{apa.number(abs(link.effect))} {change}"
        if are_kinds_of_student(self.tactics):
            text = f"Students who work this way have {change} than the others"
        else:
            text = f"10 points more of this tactic, in place of the others, goes with {change}"
        text += f" ({self.figures(tactic)})"
        if link.p is None:
            return f"{text}. This only describes this class, as the tactics were found with the outcome in view."
        if link.is_claimed:
            return f"{text}."
        return f"{text}, but that {'could be chance' if link.p > ALPHA else 'has not been checked'}."

    @property
    def _is_binary(self) -> bool:
        return bool(self.tactics.outcome and self.tactics.outcome.two_values)

    def _going_with(self, sides: dict[int, list[int]], hedge: str) -> str:
        names = {sign: each_quoted(self.tactics[i].name for i in side) for sign, side in sides.items() if side}
        verbs = {sign: f"{hedge}go" if hedge or len(each) > 1 else "goes" for sign, each in names.items()}
        return " ".join(f"{listed(each)} {verbs[sign]} with {self.goes_with(sign)}." for sign, each in names.items())

    def _note(self) -> str:
        if are_kinds_of_student(self.tactics):
            note = (
                "Each student has one tactic. Each kind is compared with all other students who are otherwise alike. "
            )
            note += f"That the kinds differ at all: {omnibus_phrase(self.omnibus)}. " if self.omnibus else ""
        elif self._is_binary:
            note = "An odds ratio is for 10 percentage points more of a tactic in place of the others. "
        else:
            note = "A link is for more of a tactic in place of the others. "
        note += "It is an association, and does not show that the tactic brings it about. "
        if all(link.p is None for link in self.links):
            return note + "These links only describe this class: no valid test of them can be given."
        outcomes = " and of outcomes" if len(self.tactics.search.findings.outcomes) > 1 else ""
        where = " in all the collections that could have been picked" if is_picked(self.tactics) else ""
        allowed = f"Intervals and p-values allow for the number of tactics{where}{outcomes}"
        return f"{note}{allowed}, and no p is smaller than the verdict’s."


def omnibus_phrase(test: Omnibus) -> str:
    between, within = test.degrees
    if math.isinf(within):
        return f"χ²({between}) = {apa.fixed(test.f * between)}, {glossary.P.phrase(test.p)}"
    return f"F({between}, {within:.0f}) = {apa.fixed(test.f)}, {glossary.P.phrase(test.p)}"


def links_of(tactics: Tactics) -> LinkAnswer:
    """Where tactics were found without the outcome, ordinary tests hold. Otherwise, links are only described."""
    outcome, search, k = tactics.outcome, tactics.search, len(tactics)
    if outcome is None:
        return LinkAnswer(tactics)
    model = link_model(tactics, outcome)
    links = tuple(_link(tactics, model, index, outcome.values[model.design.rows]) for index in range(k))
    if search.method.sees_outcome:
        blind = ranked(search.runs[0].blind, (), "replication")[:1]
        return LinkAnswer(tactics, links, tested=tuple(name for each in blind for name in Tactics(search, each).names))
    if not (model.fit and are_kinds_of_student(tactics)):
        return LinkAnswer(tactics, links)
    omnibus = model.fit.omnibus(k - 1)
    return LinkAnswer(tactics, links, replace(omnibus, p=max(omnibus.p, search.evidence.link_p or 0)))


def _link(tactics: Tactics, model: LinkModel, index: int, values: np.ndarray) -> Link:
    share, is_kinds = model.shares[:, index], are_kinds_of_student(tactics)
    own = values[share > 0]
    if is_kinds and len(own) < FEWEST_SHOWN:
        return Link()
    r = correlation(share, values)
    link = Link(r=math.nan if r is None else r)
    link = replace(link, mean=float(own.mean()), sd=float(own.std(ddof=1))) if is_kinds else link
    if not model.estimates:
        return link
    estimate: Estimate = model.estimates[index]
    sizes = np.array([estimate.value, *estimate.interval])
    if model.design.is_binary:
        sizes = odds_ratios(sizes)
    elif not is_kinds:
        sizes *= share.std() / STEP / values.std()
    size, low, high = sizes.tolist()
    link = replace(link, effect=estimate.value, size=size)
    if tactics.search.method.sees_outcome:
        return link
    is_claimed = estimate.p <= ALPHA and "link" in claims_of(tactics.search)
    return replace(link, interval=(low, high), p=estimate.p, is_claimed=is_claimed)
