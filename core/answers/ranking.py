"""What else was tried? The collections, the settings of a sweep and the outcomes, as tables."""

from collections.abc import Sequence

from core import apa
from core.analysis.model import Search
from core.evidence.chance import allowing_for
from core.evidence.model import RECURS, OutcomeTest, SweepRow
from core.search.model import BLIND_RANKINGS, Candidate
from core.sequences.alphabet import Coding
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.table import ResultTable, result_table

RANKED_BY = {
    "replication": "replication: the most tactics that other students show too, without looking at any score",
    "fit": "how well they describe the sequences (BIC), without looking at any score",
    "adjusted_r2": "adjusted R², so the top figures are flattered by the search",
    "extended_bic": "extended BIC, which looks at the scores but penalizes a wide search",
}


def listed_candidates(search: Search) -> tuple[Candidate, ...]:
    """The rows of `ranking_table`."""
    return search.ladder or search.candidates


def ranking_table(search: Search, top: int | None = None) -> ResultTable:
    """A row for each number of tactics; or, without such a ladder, for each of the `top` candidates in rank order."""
    if search.ladder:
        return _ladder_table(search)
    shown, ranking = search.candidates[:top], search.findings.ranking
    fits = [fit for candidate in shown if (fit := search.fit_of(candidate))]
    note = f"{apa.counted(len(search.candidates), 'collection')}, ranked by {RANKED_BY[ranking]}."
    if tests := [fit.test_r for fit in search.findings.fits if fit.test_r is not None]:
        note += f" The best test r, {apa.bounded(max(tests))}, is only an upper bound: it was picked after the test."
    elif fits and search.sequences.are_one_per_student:
        note += " There is no test r: with one sequence per student, no later work can be set aside."
    columns = [
        (glossary.RANK, range(1, len(shown) + 1)),
        (glossary.HMMS, [len(candidate.collection) for candidate in shown]),
        (glossary.STATES, [candidate.collection.states for candidate in shown]),
        (glossary.BIC, [candidate.bic for candidate in shown] if ranking == "fit" else None),
        (glossary.EXTENDED_BIC, [fit.extended_bic for fit in fits] if ranking == "extended_bic" else None),
        (glossary.ADJUSTED_R2, [fit.adjusted_r2 for fit in fits]),
        (glossary.TEST_R, [fit.test_r for fit in fits]),
    ]
    return result_table("Ranking of collections", columns, note)


def _ladder_table(search: Search) -> ResultTable:
    rungs = [candidate.rung for candidate in search.ladder if candidate.rung]
    # A single tactic always agrees with itself.
    replications = [each.replication if len(each.collection) > 1 else None for each in search.ladder]
    fits = [search.fit_of(candidate) for candidate in search.ladder]
    by_outcome = search.findings.ranking not in BLIND_RANKINGS
    columns = [
        (glossary.HMMS, [len(candidate.collection) for candidate in search.ladder]),
        (glossary.REPLICATION, [each and each.rand_index for each in replications]),
        (glossary.FOUND_AGAIN, [each and int(each.found_again.sum()) for each in replications]),
        (glossary.FIT_GAIN, [rung.gain for rung in rungs]),
        (glossary.BIC, [each.bic for each in search.ladder] if search.findings.ranking == "fit" else None),
        (glossary.ADJUSTED_R2, [fit and fit.adjusted_r2 for fit in fits] if by_outcome else None),
        (glossary.Statistic("Note", "What became of it."), [role_of(search, each) for each in search.ladder]),
    ]
    note = f"The collection is chosen by {RANKED_BY[search.findings.ranking]}."
    if any(replications):
        note += " These figures come from splits that took no part in the choice, so a close call can look otherwise."
    return result_table("Fewer or more tactics", columns, note)


def role_of(search: Search, candidate: Candidate) -> str:
    """In a word or two."""
    rung = candidate.rung
    if rung is None:
        return f"Rank {search.candidates.index(candidate) + 1}"
    if candidate is search.leader and not rung.reason:
        return "Adopted" if search.findings.is_adopted else "Ranked first"
    if rung.reason:
        return "Recommended"
    return "" if rung.distinct else "Not distinct"


def collection_name(search: Search, candidate: Candidate) -> str:
    tactics, role = apa.counted(len(candidate.collection), "tactic"), role_of(search, candidate)
    if candidate.rung:
        return f"{tactics} ({role.lower()})" if candidate is search.leader or candidate.rung.reason else tactics
    return f"{role}: {tactics}, {apa.counted(candidate.collection.states, 'state')}"


def setting_name(coding: Coding) -> str:
    return (f"{coding.level.title()} level, " if coding.level else "") + coding.tau_phrase


def sweep_table(sweep: Sequence[SweepRow], in_use: Coding | None = None) -> ResultTable:
    """A row per setting, about its top collection."""
    note = (
        f"A tactic recurs if it overlaps one found at that setting by {apa.bounded(RECURS)} or more. "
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
        (glossary.RECURRING, [int((row.recurrence >= RECURS).sum()) for row in sweep]),
    ]
    return result_table("Settings compared", columns, note)


def outcomes_table(outcomes: Sequence[OutcomeTest]) -> ResultTable:
    """A row per outcome that has been tested."""
    corrected = [None if each.p is None else allowing_for(len(outcomes), each.p) for each in outcomes]
    columns = [
        (Statistic("Outcome", glossary.OUTCOME.meaning), [each.label for each in outcomes]),
        (glossary.P.called("p alone"), [each.p for each in outcomes]),
        (glossary.CORRECTED_P, corrected),
        (glossary.NEW_STUDENT_R2, [each.new_student_r2 for each in outcomes]),
    ]
    note = (
        "Trying several outcomes gives chance several tries, so each p-value about an outcome is multiplied by "
        f"{len(outcomes)} (Bonferroni). Each row is as it stood when that outcome was last on show."
    )
    return result_table("Outcomes tested", columns, note)
