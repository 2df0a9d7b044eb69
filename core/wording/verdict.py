"""The verdict: what the checks, taken together, allow one to say."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from core import apa
from core.evidence.model import ALPHA, Evidence

ANY = "any"


@dataclass(frozen=True)
class Verdict:
    key: str
    tone: Literal["finding", "caution", "none"]
    headline: str
    text: str


class Conditions(NamedTuple):
    tactics: str  # "several"; or a single one, as there is "one way" of working or the sequences are left "undivided"
    link: str  # "yes", "no", or "no scores"
    work: str  # is the amount of work linked to the outcome: "yes" or "no"
    pre_test: str  # do the two tests agree: "yes", "no", or "none" without a pre-test
    predicts: str  # is new students' R² above 0: "yes" or "no"
    counting: str  # tactics against counting: "better", "worse" or "cannot tell"
    stable: str  # do the tactics replicate, taken as a whole: "yes" or "no"


class Rule(NamedTuple):
    when: Conditions
    key: str
    tone: Literal["finding", "caution", "none"]
    headline: str
    detail: str


# The first rule that matches applies. docs/method.md shows this table, and a test keeps the two equal.
VERDICTS = (
    Rule(
        Conditions("one way", ANY, ANY, ANY, ANY, ANY, ANY),
        "one way",
        "none",
        "These students have one way of working.",
        "Their sequences do not fall into distinct tactics, so there are none to link to learning.",
    ),
    Rule(
        Conditions("undivided", ANY, ANY, ANY, ANY, ANY, ANY),
        "undivided",
        "none",
        "The sequences are not divided into tactics.",
        "A single tactic is every student's whole work, so it cannot be linked to learning.",
    ),
    Rule(
        Conditions(ANY, "no scores", ANY, ANY, ANY, ANY, "no"),
        "not replicated",
        "none",
        "These tactics do not replicate.",
        "Other students would give other tactics, so read these as one of several ways to sort the sequences.",
    ),
    Rule(
        Conditions(ANY, "no scores", ANY, ANY, ANY, ANY, ANY),
        "explored",
        "none",
        "These tactics describe how the students worked.",
        "Without scores, nothing can be said about learning.",
    ),
    Rule(
        Conditions(ANY, "no", "yes", ANY, ANY, ANY, ANY),
        "work",
        "none",
        "These data show no reliable link between tactics and {outcome}, beyond the amount of work.",
        "Students who did more had {work} {outcome}; among those who did as much, how they worked told nothing sure.",
    ),
    Rule(
        Conditions(ANY, "no", "no", ANY, "yes", "better", ANY),
        "conflict",
        "none",
        "These data show no reliable link between tactics and {outcome}.",
        "The tactics did predict new students, but a link this strong is too common by chance to rely on.",
    ),
    Rule(
        Conditions(ANY, "no", "no", ANY, ANY, ANY, ANY),
        "no link",
        "none",
        "These data show no reliable link between tactics and {outcome}.",
        "Shuffling the scores among the students gives a link as strong too often.",
    ),
    Rule(
        Conditions(ANY, "yes", ANY, "no", ANY, ANY, ANY),
        "prior knowledge",
        "caution",
        "Tactics are linked to {outcome}, but that may only reflect what students already knew.",
        "The link holds up in at most one of the two ways of allowing for the pre-test.",
    ),
    Rule(
        Conditions(ANY, "yes", ANY, ANY, "no", ANY, ANY),
        "no prediction",
        "caution",
        "How students worked is linked to {outcome}, but these tactics do not predict new students.",
        "The link is unlikely to be chance, yet for students with hidden scores, the average was a better guess.",
    ),
    Rule(
        Conditions(ANY, "yes", ANY, ANY, "yes", "worse", ANY),
        "counting wins",
        "caution",
        "Tactics are linked to {outcome}, but simply counting {counted} predicts it better.",
        "For new students, tactics explain {r2} of the differences, and counting {counting_r2}.",
    ),
    Rule(
        Conditions(ANY, "yes", ANY, ANY, "yes", ANY, "no"),
        "unstable",
        "caution",
        "How students worked is linked to {outcome}, but these tactics do not replicate.",
        "For new students, tactics explain {r2} of the differences, and simply counting {counted} {counting_r2}.",
    ),
    Rule(
        Conditions(ANY, "yes", ANY, ANY, "yes", "cannot tell", "yes"),
        "counting ties",
        "finding",
        "Tactics are linked to {outcome}, though simply counting {counted} may predict it as well.",
        "For new students, tactics explain {r2} of the differences, and counting {counting_r2}; the gap may be luck.",
    ),
    Rule(
        Conditions(ANY, "yes", ANY, ANY, "yes", "better", "yes"),
        "tactics win",
        "finding",
        "Tactics are linked to {outcome}, and predict it better than simply counting {counted}.",
        "For new students, tactics explain {r2} of the differences, and counting {counting_r2}.",
    ),
)


def conditions_of(evidence: Evidence, tactics: str) -> Conditions:
    chance, new = evidence.chance, evidence.new_students
    stable = _yes(bool(evidence.replication and evidence.replication.holds))
    if chance is None or new is None:
        return Conditions(tactics, "no scores", "no", "none", "no", "cannot tell", stable)
    return Conditions(
        tactics,
        _yes(chance.p <= ALPHA),
        _yes(chance.work_p is not None and chance.work_p <= ALPHA),
        "none" if evidence.pre_test is None else _yes(evidence.pre_test.agree),
        _yes(new.r2 > 0),
        new.against_counting,
        stable,
    )


def rule_for(conditions: Conditions) -> Rule:
    return next(rule for rule in VERDICTS if all(w in (ANY, a) for w, a in zip(rule.when, conditions, strict=True)))


def verdict(evidence: Evidence, tactics: str, outcome_name: str, has_hints: bool) -> Verdict:
    conditions, chance, new = conditions_of(evidence, tactics), evidence.chance, evidence.new_students
    rule = rule_for(conditions)
    words = {"outcome": outcome_name, "counted": "hints and attempts" if has_hints else "actions"}
    if chance and new:
        words |= {"work": "higher" if (chance.work_r or 0) > 0 else "lower"}
        words |= {"r2": _percent(new.r2), "counting_r2": _percent(new.counting_r2)}
    if tactics != "several":
        closing = "Another level, or finer action labels, may show differences that these sequences hide."
    else:
        closing = _missed(evidence) if conditions.link == "no" else _caveat(evidence, conditions)
    return Verdict(rule.key, rule.tone, rule.headline.format_map(words), f"{rule.detail.format_map(words)} {closing}")


def _missed(evidence: Evidence) -> str:
    assert evidence.chance is not None
    students, detectable = apa.counted(evidence.chance.students, "student"), evidence.chance.detectable_r2
    if detectable is None:
        return f"With these {students}, even a very strong link could have been missed."
    return f"With {students}, a link explaining under {_percent(detectable)} of the differences could have been missed."


def _caveat(evidence: Evidence, conditions: Conditions) -> str:
    if evidence.replication is None:
        return "With a single student, there is nobody to replicate them on."
    stable = evidence.replication.found_again
    some = f"only {stable.sum()} of the {len(stable)} tactics" if stable.any() else "none of the tactics"
    untested = conditions.link == "yes" and conditions.pre_test == "none"
    prior = "; with no pre-test, the link may reflect what students already knew" if untested else ""
    return f"Separate searches found {'every tactic' if stable.all() else some} again{prior}."


def _yes(condition: bool) -> str:
    return "yes" if condition else "no"


def _percent(r2: float) -> str:
    return "none" if r2 <= 0 else f"{r2:.0%}" if r2 >= 0.01 else f"{r2:.1%}"
