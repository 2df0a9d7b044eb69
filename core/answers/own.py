"""Do the user's own tactics go with the outcome? Each faces the tests of a link that the found ones face together."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from core import apa
from core.analysis.link_checks import LinkChecks
from core.answers.answer import Answer
from core.answers.link_model import STEP, link_design, link_fit
from core.data.students import Outcome
from core.evidence.model import ALPHA
from core.evidence.pool import Pool
from core.explore.selection import Selection
from core.jobs import Job
from core.sequences.alphabet import Alphabet
from core.stats.least_squares import independent_columns
from core.stats.logistic import odds_ratios
from core.stats.predictor import correlation
from core.tactics.tactics import Tactics
from core.tactics.ways import Way
from core.wording import glossary
from core.wording.evidence import each_quoted, listed
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

DEFINITION = Statistic("Definition", "The pattern that its sequences hold, or the tactics that were merged.")
BEYOND = Statistic("Beyond the pre-test", "Whether the link holds up in every way of allowing for the pre-test.")


@dataclass(frozen=True)
class OwnLink:
    r: float = math.nan
    size: float = math.nan  # standardised, or the odds ratio of ten points more
    interval: tuple[float, float] = (math.nan, math.nan)
    p: float = math.nan
    is_higher: bool = False
    beyond_pre_test: bool | None = None  # None without a pre-test, or a link


@dataclass(frozen=True, eq=False)
class OwnAnswer(Answer):
    ways: tuple[Way, ...]
    links: tuple[OwnLink, ...]  # none without an outcome

    @property
    def summary(self) -> str:
        outcome = self.tactics.outcome
        if outcome is None:
            return ""
        sure = [
            f"{apa.quoted(way.name)} goes with {'higher' if link.is_higher else 'lower'} {outcome.name}"
            f"{', which may only reflect what students already knew' * (link.beyond_pre_test is False)}."
            for way, link in zip(self.ways, self.links, strict=True)
            if link.p <= ALPHA
        ]
        return " ".join(sure) or f"None of your own tactics surely goes with {outcome.name}."

    @property
    def table(self) -> ResultTable:
        tactics, links, outcome = self.tactics, self.links, self.tactics.outcome
        size = glossary.ODDS_RATIO if outcome and outcome.two_values else glossary.STANDARD_LINK
        beyond = {True: "Yes", False: "No", None: None}
        columns = [
            (glossary.TACTIC, [way.label for way in self.ways]),
            (DEFINITION, [_definition(way, tactics.sequences.alphabet) for way in self.ways]),
            (glossary.SHARE, [tactics.sequences.counts[way.holds].sum() / len(tactics.sequences) for way in self.ways]),
            (glossary.CORRELATION, [link.r for link in links]),
            (size, [link.size for link in links]),
            (glossary.LINK_INTERVAL, [link.interval for link in links]),
            (glossary.LINK_P, [link.p for link in links]),
            (BEYOND, [beyond[link.beyond_pre_test] for link in links]),
        ]
        note = "They may overlap with each other and with the tactics that were found."
        if links:
            note += f" Intervals and p-values allow for all {_tried(tactics)} that you have defined, removed ones too."
        if unused := [each.name for each in tactics.questions.own if each not in {way.own for way in self.ways}]:
            note += f" Not shown, for needing other symbols or another collection: {listed(each_quoted(unused))}."
        colours = [way.colour for way in self.ways]
        return result_table("Your own tactics", columns, note, colours, lambda row: self.ways[row].among(Selection()))


def own_of(tactics: Tactics) -> OwnAnswer | None:
    """None if the user has defined none."""
    ways, outcome = tactics.ways[len(tactics) :], tactics.outcome
    if not tactics.questions.own:
        return None
    return OwnAnswer(tactics, ways, tuple(Job().map(partial(_link, tactics, outcome), ways)) if outcome else ())


def _link(tactics: Tactics, outcome: Outcome, way: Way) -> OwnLink:
    search = tactics.search
    tests = _tried(tactics) * max(1, len(search.findings.outcomes))
    pool = Pool.of_sets([way.holds[:, None]], tactics.log, tactics.dataset.actions)
    checks = LinkChecks(search, {search.coding: pool}, tests, Job())
    evidence = checks.evidence(outcome, checks.test(checks.design(outcome)), with_power=False)
    design = link_design(tactics, outcome, evidence)
    rate = pool.shares[design.rows]
    if not independent_columns(design, rate):
        return OwnLink()
    found = link_fit(design, rate).estimate(np.ones(1), tests)
    sizes = np.array([found.value, *found.interval])
    size, low, high = (odds_ratios(STEP * sizes) if design.is_binary else sizes * rate.std() / design.y.std()).tolist()
    # Tactics that were found with the outcome in view have no valid test, merged or not.
    is_untestable = search.method.sees_outcome and way.own is not None and bool(way.own.merged)
    p = math.nan if is_untestable else max(found.p, evidence.link_p or 0)
    beyond = evidence.pre_test.agree if evidence.pre_test and p <= ALPHA else None
    return OwnLink(correlation(rate[:, 0], design.y) or 0, size, (low, high), p, found.value > 0, beyond)


def _tried(tactics: Tactics) -> int:
    return max(tactics.questions.own_tried, len(tactics.questions.own))


def _definition(way: Way, alphabet: Alphabet) -> str:
    """Return what an own tactic holds: its pattern with the meaning of each letter, or the tactics that were merged."""
    assert way.own
    if way.motif is None:
        return f"Tactics {listed([str(index + 1) for index in way.own.merged])}"
    names = ", ".join(dict.fromkeys(alphabet.symbols[each].name for each in way.motif.symbols if each >= 0))
    pattern = f"{way.motif.where.capitalize()} {way.motif.spelled(alphabet)}"
    return f"{pattern} ({names})" if names else pattern
