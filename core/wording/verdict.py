"""The verdict: what the checks, taken together, allow one to say."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from core import apa
from core.data.students import Students
from core.evidence.model import ALPHA, Evidence
from core.wording.evidence import explained, held_equal, percent, rival_names

ANY = "any"
Claim = Literal["link", "beyond_prior_knowledge", "beyond_counting", "replicates"]


@dataclass(frozen=True)
class Verdict:
    key: str
    tone: Literal["finding", "caution", "none"]
    headline: str
    text: str


class Conditions(NamedTuple):
    tactics: str = ANY  # "several"; or a single one, as there is "one way" of working or sequences are left "undivided"
    link: str = ANY  # "yes", "no", "no scores", or "rivalled" if it does not survive some rival explanation
    work: str = ANY  # is the amount of work linked to the outcome: "yes" or "no"; or "inseparable" from tactics' link
    pre_test: str = ANY  # do the ways of allowing for it agree: "yes", "no", or "none" without a pre-test
    predicts: str = ANY  # do tactics add to the amount of work for new students: "yes" or "no"
    counting: str = ANY  # "better" if tactics add to counting; else "worse" if alone they trail it, or "cannot tell"
    stable: str = ANY  # do the tactics replicate, taken as a whole: "yes" or "no"

    @property
    def claims(self) -> tuple[Claim, ...]:
        """What its verdict asserts."""
        link = self.tactics == "several" and self.link == "yes"
        asserted: dict[Claim, bool] = {
            "link": link,
            "beyond_prior_knowledge": link and self.pre_test == "yes",
            "beyond_counting": link and self.predicts == "yes" and self.counting == "better",
            "replicates": self.tactics == "several" and self.stable == "yes",
        }
        return tuple(claim for claim, holds in asserted.items() if holds)


class Rule(NamedTuple):
    when: Conditions
    key: str
    tone: Literal["finding", "caution", "none"]
    headline: str
    detail: str


# The first rule that matches applies. docs/method.md shows this table, and a test keeps the two equal.
VERDICTS = (
    Rule(
        Conditions(tactics="one way"),
        "one way",
        "none",
        "These students have one way of working.",
        "Their sequences do not fall into distinct tactics, so there are none to link to learning.",
    ),
    Rule(
        Conditions(tactics="undivided"),
        "undivided",
        "none",
        "The sequences are not divided into tactics.",
        "A single tactic is every student's whole work, so it cannot be linked to learning.",
    ),
    Rule(
        Conditions(link="no scores", stable="no"),
        "not replicated",
        "none",
        "These tactics do not replicate.",
        "Other students would give other tactics, so read these as one of several ways to sort the sequences.",
    ),
    Rule(
        Conditions(link="no scores"),
        "explored",
        "none",
        "These tactics describe how the students worked.",
        "Without scores, nothing can be said about learning.",
    ),
    Rule(
        Conditions(link="no", work="yes"),
        "work",
        "none",
        "These data show no reliable link between tactics and {outcome}, beyond the amount of work.",
        "Students who did more had {work} {outcome}; among those who did as much, how they worked told nothing sure.",
    ),
    Rule(
        Conditions(link="no", predicts="yes", counting="better"),
        "conflict",
        "none",
        "These data show no reliable link between tactics and {outcome}.",
        "The tactics did predict new students, but a link this strong is too common by chance to rely on.",
    ),
    Rule(
        Conditions(link="no"),
        "no link",
        "none",
        "These data show no reliable link between tactics and {outcome}.",
        "Scrambled scores give a link as strong too often.",
    ),
    Rule(
        Conditions(link="rivalled"),
        "confounded",
        "caution",
        "Tactics seem linked to {outcome}, but that may only reflect {rivals}.",
        "Once that is allowed for, the link could be chance.",
    ),
    Rule(
        Conditions(pre_test="no"),
        "prior knowledge",
        "caution",
        "Tactics are linked to {outcome}, but that may only reflect what students already knew.",
        "The link does not hold up in every way of allowing for the pre-test.",
    ),
    Rule(
        Conditions(work="inseparable"),
        "inseparable",
        "caution",
        "Tactics are linked to {outcome}, but cannot be told apart from the {measure} they take.",
        "Some tactics take more than others, and either may be what matters. {explained}",
    ),
    Rule(
        Conditions(predicts="no"),
        "no prediction",
        "caution",
        "How students worked is linked to {outcome}, but these tactics do not predict new students.",
        "The link is unlikely to be chance, yet with the scores hidden, tactics added nothing to the amount of work.",
    ),
    Rule(
        Conditions(counting="worse"),
        "counting wins",
        "caution",
        "Tactics are linked to {outcome}, but simply counting {counted} predicts it better.",
        "{explained}",
    ),
    Rule(
        Conditions(stable="no"),
        "unstable",
        "caution",
        "How students worked is linked to {outcome}, but these tactics do not replicate.",
        "{explained}",
    ),
    Rule(
        Conditions(counting="cannot tell"),
        "counting ties",
        "finding",
        "Tactics are linked to {outcome}, though simply counting {counted} may predict it as well.",
        "{explained}",
    ),
    Rule(
        Conditions(counting="better"),
        "tactics win",
        "finding",
        "Tactics are linked to {outcome}, and tell more than simply counting {counted}.",
        "{explained}",
    ),
)


def conditions_of(evidence: Evidence, tactics: str) -> Conditions:
    chance, new = evidence.chance, evidence.new_students
    stable = _yes(bool(evidence.replication and evidence.replication.holds))
    if chance is None or new is None:
        return Conditions(tactics, "no scores", "no", "none", "no", "cannot tell", stable)
    return Conditions(
        tactics,
        "no" if chance.p > ALPHA else "yes" if evidence.has_link else "rivalled",
        "inseparable" if chance.inseparable_from else _yes(chance.work_p is not None and chance.work_p <= ALPHA),
        "none" if evidence.pre_test is None else _yes(evidence.pre_test.agree),
        _yes(new.predicts),
        new.against_counting,
        stable,
    )


def rule_for(conditions: Conditions) -> Rule:
    return next(rule for rule in VERDICTS if all(w in (ANY, a) for w, a in zip(rule.when, conditions, strict=True)))


def verdict(evidence: Evidence, conditions: Conditions, students: Students, has_hints: bool) -> Verdict:
    chance, new, rule = evidence.chance, evidence.new_students, rule_for(conditions)
    words = {"counted": "hints and attempts" if has_hints else "actions"}
    if chance and new:
        words |= {
            "outcome": students.outcomes[0].name,
            "work": "higher" if (chance.work_r or 0) > 0 else "lower",
            "measure": chance.inseparable_from or "",
            "rivals": rival_names(evidence.standing_rivals),
            "explained": explained(new),
        }
    if conditions.tactics != "several":
        closing = ["Another level, or finer action labels, may show differences that these sequences hide."]
    else:
        closing = [_missed(evidence) if conditions.link == "no" else _caveat(evidence, conditions)]
        closing += [held_equal(evidence, students)] if chance else []
    text = " ".join([rule.detail.format_map(words), *closing])
    return Verdict(rule.key, rule.tone, rule.headline.format_map(words), text)


def _missed(evidence: Evidence) -> str:
    assert evidence.chance is not None
    students, detectable = apa.counted(evidence.chance.students, "student"), evidence.chance.detectable_r2
    if detectable is None:
        return f"With these {students}, even a very strong link could have been missed."
    return f"With {students}, tactics that explain under {percent(detectable)} of the differences could be missed."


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
