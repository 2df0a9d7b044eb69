"""What may be said of a search as a whole?"""

from core import apa
from core.analysis.model import Search
from core.answers.ranking import setting_name
from core.data.actions import ATTEMPT, HINT
from core.wording.verdict import Claim, Conditions, Verdict, conditions_of, verdict

NO_VERDICT = "no verdict"


def verdict_of(search: Search) -> Verdict | None:
    """None unless every check is in."""
    conditions, has_hints = _conditions(search), {ATTEMPT, HINT} == set(search.dataset.actions.types)
    return conditions and verdict(search.evidence, conditions, search.dataset.students, has_hints)


def claims_of(search: Search) -> tuple[Claim, ...]:
    """What the verdict asserts; nothing while there is none."""
    return conditions.claims if (conditions := _conditions(search)) else ()


def standing(search: Search, running: bool = False) -> Verdict:
    """The verdict, or in its place why there is none."""
    if found := verdict_of(search):
        return found
    if not search.settings.evidence:
        headline = "These tactics have not been checked."
        text = "The checks were turned off. A search finds strong numbers even in noise, so draw no conclusion yet."
    elif running:
        headline = "Checking how far to trust these tactics…" if search.finished else "Still searching…"
        text = "The verdict comes when every check is in. You can explore the tactics meanwhile."
    elif search.findings.finished:
        headline = "These tactics have been checked only in part."
        text = "Whether they replicate takes a search with the checks, so there is no verdict yet."
    else:
        headline = f"The analysis was stopped before the {'checks were' if search.finished else 'search was'} finished."
        text = "What was finished is kept, and can be explored. A verdict needs every check, so there is none."
    return Verdict(NO_VERDICT, "none", headline, text)


def scope(search: Search) -> str:
    """What the verdict is about, in a line."""
    sequences = search.sequences
    parts = [
        apa.counted(len(search.leader.collection), "tactic"),
        apa.counted(len(sequences.students), "student"),
        apa.counted(len(sequences), "sequence"),
        setting_name(sequences.coding),
    ]
    return " · ".join(parts + ["Simulated data"] * search.dataset.simulated)


def _conditions(search: Search) -> Conditions | None:
    evidence, outcome, leader = search.evidence, search.dataset.outcome, search.leader
    # One student cannot be split in half, so there the search is as checked as it can be.
    is_alone = leader.rung is not None and search.log.active.sum() < 2 and search.settings.evidence
    needed = [evidence.replication or is_alone, *([evidence.chance, evidence.new_students] if outcome else [])]
    if not (search.findings.finished and all(needed)):
        return None
    is_one_way = leader.rung is not None and leader.rung.reason == "one_way"
    return conditions_of(
        evidence, "several" if len(leader.collection) > 1 else "one way" if is_one_way else "undivided"
    )
