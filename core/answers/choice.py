"""Why these tactics, and what tells them apart? In plain words."""

from core import apa
from core.analysis.model import Search
from core.explore.flags import Flag
from core.search.model import Candidate, Reason
from core.tactics.tactics import Tactics

MANY_TYPES = 4  # of action; with more, some may well mean the same

REASONS: dict[Reason, str] = {
    "replicates": "Of the {tried} numbers of tactics tried, {k} is the most that are distinct and replicate.",
    "one_way": (
        "Students’ mixes differ no more than if their sequences had been dealt out at random, and several tactics fit "
        "new students no better than one."
    ),
    "not_replicated": "Students do differ, but no division into tactics replicated. This one came closest.",
    "not_distinct": "These tactics replicate, but some are only a cut through one way of working.",
    "untested": "The search had no choice to make by replication: there is one student, or one tactic was asked for.",
}


def about_the_choice(tactics: Tactics) -> list[str]:
    """Sentences on why this collection is the one, whether order was needed, and what to beware of."""
    search, rung, sentences = tactics.search, tactics.candidate.rung, []
    if rung and rung.reason:
        sentences.append(REASONS[rung.reason].format(k=len(tactics), tried=len(search.ladder)))
        if rung.reason == "one_way" and len(tactics) > 1:
            sentences.append(f"So there is one way of working, cut into the {len(tactics)} that were asked for.")
    elif rung and (usual := recommended(search)):
        own = apa.counted(len(usual.collection), "tactic")
        sentences.append(f"Without seeing any score, the search recommended {own} instead.")
        if not rung.distinct:
            sentences.append("Some of these may be only a cut through one way of working.")
    if rung and len(tactics) > 1:
        sentences.append(
            "The order of actions was needed to tell the tactics apart."
            if rung.order_needed
            else "Order was not needed to tell the tactics apart: how often each action occurs nearly does it."
        )
    return [*sentences, *(flag_text(flag, tactics) for flag in tactics.flags)]


def recommended(search: Search) -> Candidate | None:
    return next((each for each in search.ladder if each.rung and each.rung.reason), None)


def flag_text(flag: Flag, tactics: Tactics) -> str:
    numbers = [index + 1 for index in flag.tactics]
    if flag.kind == "length":
        return f"Tactics {numbers[0]} and {numbers[1]} differ in little but length: {numbers[1]} is the longer."
    return f"Tactic {numbers[0]} is mostly being right at once, which may show what students knew, not how they work."


def what_to_try(tactics: Tactics) -> str:
    """For tactics that do not replicate."""
    search, coding, ideas = tactics.search, tactics.search.coding, []
    if not search.ladder:
        ideas.append("a new search by the Recommended method")
    elif steady := [each for each in search.ladder if each.k > 1 and each.replication and each.replication.is_whole]:
        ideas.append(f"adopting {len(steady[-1].collection)} tactics, which do replicate, under Collections")
    if len(tactics.dataset.actions.types) > MANY_TYPES:
        ideas.append("merging similar action labels under Data")
    if coding.tau or coding.type_tau:
        ideas.append("ignoring time under Set-up")
    if len(tactics.dataset.actions.levels) > 1:
        ideas.append("another level")
    return f"Try {'; '.join([*ideas, 'or more students' if ideas else 'more students'])}."
