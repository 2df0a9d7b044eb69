"""The ranking, a regression and a sweep, as tables."""

from collections.abc import Sequence

from core import apa
from core.analysis.model import Analysis
from core.evidence.model import STABLE, Link, SweepRow
from core.search.model import Candidate, Regression
from core.search.ranking import ranking_of
from core.sequences.alphabet import Coding
from core.wording import glossary
from core.wording.table import ResultTable, result_table

RANKED_BY = {
    "fit": "how well they describe the sequences (BIC), without looking at any score",
    "adjusted_r2": "adjusted R², so the top figures are flattered by the search",
    "extended_bic": "extended BIC, which looks at the scores but penalizes a wide search",
}


def ranking_table(analysis: Analysis, top: int | None = None) -> ResultTable:
    """A row per candidate, best first."""
    shown = analysis.candidates[:top]
    ranking = ranking_of(analysis.settings.search, analysis.dataset.outcome is not None)
    note = f"{apa.counted(len(analysis.candidates), 'collection')}, ranked by {RANKED_BY[ranking]}."
    tests = [candidate.test_r for candidate in analysis.candidates if candidate.test_r is not None]
    if tests:
        note += f" The best test r, {apa.bounded(max(tests))}, is only an upper bound: it was picked after the test."
    elif any(candidate.adjusted_r2 is not None for candidate in shown) and analysis.sequences.per_student.max() == 1:
        note += " There is no test r: with one sequence per student, no later work can be set aside."
    columns = [
        (glossary.RANK, range(1, len(shown) + 1)),
        (glossary.HMMS, [len(candidate.collection) for candidate in shown]),
        (glossary.STATES, [candidate.collection.states for candidate in shown]),
        (glossary.BIC, [candidate.bic for candidate in shown] if ranking == "fit" else None),
        (glossary.EXTENDED_BIC, [c.extended_bic for c in shown] if ranking == "extended_bic" else None),
        (glossary.ADJUSTED_R2, [candidate.adjusted_r2 for candidate in shown]),
        (glossary.TEST_R, [candidate.test_r for candidate in shown]),
    ]
    return result_table("Ranking of collections", columns, note)


def collection_name(analysis: Analysis, candidate: Candidate) -> str:
    sizes = apa.counted(len(candidate.collection), "tactic"), apa.counted(candidate.collection.states, "state")
    return f"Rank {analysis.candidates.index(candidate) + 1}: {', '.join(sizes)}"


def regression_table(regression: Regression, names: Sequence[str], outcome_name: str) -> ResultTable:
    terms = regression.terms
    fit = f"{glossary.R2.phrase(regression.r2)}, adjusted {glossary.R2.phrase(regression.adjusted_r2)}"
    columns = [
        (glossary.TERM, [term.name if term.tactic is None else names[term.tactic] for term in terms]),
        (glossary.COEFFICIENT, [term.coefficient for term in terms]),
        (glossary.STANDARD_ERROR, [term.standard_error for term in terms]),
        (glossary.TERM_INTERVAL, [(term.low, term.high) for term in terms]),
        (glossary.T, [term.t for term in terms]),
        (glossary.TERM_P, [term.p for term in terms]),
    ]
    note = f"N = {apa.count(regression.students)}, {fit}. {regression.note}"
    return result_table(f"Regression of {outcome_name} on tactics", columns, note)


def link_table(links: Sequence[Link], names: Sequence[str], outcome_name: str) -> ResultTable:
    """A row per tactic."""
    note = (
        f"The difference in {outcome_name} that goes with 10 percentage points more of a tactic in place of the "
        "others. It is an association, and does not show that the tactic brings it about. "
    )
    if any(link.p is not None for link in links):
        note += "Intervals and p-values allow for the number of tactics."
    else:
        note += "These links only describe this class: no valid test of them can be given."
    columns = [
        (glossary.TACTIC, names),
        (glossary.LINK, [link.effect for link in links]),
        (glossary.LINK_INTERVAL, [None if link.low is None else (link.low, link.high) for link in links]),
        (glossary.LINK_P, [link.p for link in links]),
    ]
    return result_table(f"Each tactic’s link to {outcome_name}", columns, note)


def setting_name(coding: Coding) -> str:
    return (f"{coding.level.title()} level, " if coding.level else "") + f"τ {coding.tau_text}"


def sweep_table(sweep: Sequence[SweepRow], in_use: Coding | None = None) -> ResultTable:
    """A row per setting, about its top collection."""
    note = (
        f"A tactic recurs if it overlaps one found at that setting by {apa.bounded(STABLE)} or more. "
        "Tactics that recur at most settings do not hang on the choice of τ or level."
    )
    if any(row.p is not None for row in sweep):
        note += " Each p allows for all the settings tried."
    if any(row.best_test_r is not None for row in sweep):
        note += " The best test r is only an upper bound."
    columns = [
        (glossary.LEVEL, [row.coding.level for row in sweep]),
        (glossary.TAU, [row.coding.tau_text + " (in use)" * (row.coding == in_use) for row in sweep]),
        (glossary.HMMS, [row.hmms for row in sweep]),
        (glossary.STATES, [row.states for row in sweep]),
        (glossary.ADJUSTED_R2, [row.adjusted_r2 for row in sweep]),
        (glossary.TEST_R, [row.test_r for row in sweep]),
        (glossary.BEST_TEST_R, [row.best_test_r for row in sweep]),
        (glossary.SWEEP_P, [row.p for row in sweep]),
        (glossary.RECURRING, [int((row.recurrence >= STABLE).sum()) for row in sweep]),
    ]
    return result_table("Settings compared", columns, note)
