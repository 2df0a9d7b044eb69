"""Each check behind the verdict, as a question and its answer in plain words."""

from dataclasses import dataclass
from typing import Any, Literal

from core import apa
from core.analysis.model import Search
from core.answers.choice import what_to_try
from core.answers.ranking import setting_name
from core.data.actions import ATTEMPT, HINT
from core.evidence.model import ALPHA, Chance, NewStudents, PreTest
from core.search.model import Replication
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.glossary import Statistic
from core.wording.verdict import Verdict, verdict

FEW_STUDENTS = 20
NO_VERDICT = "no verdict"
Status = Literal["passed", "failed", "unclear", "waiting", "not run"]

QUESTIONS = {
    "chance": "Could this be chance?",
    "new_students": "Would it predict new students?",
    "counting": "Is it more than counting?",
    "pre_test": "Is it just prior knowledge?",
    "replication": "Would other students show these tactics?",
}


@dataclass(frozen=True)
class CheckResult:
    key: str
    status: Status
    answer: str  # a few words
    text: str = ""
    numbers: tuple[tuple[Statistic, Any], ...] = ()

    @property
    def question(self) -> str:
        return QUESTIONS[self.key]


def checks(leader: Tactics, running: bool = False) -> tuple[CheckResult, ...]:
    """Without scores there is only one question to ask, and of a single tactic none."""
    search = leader.search
    if len(leader) == 1:
        return ()
    evidence, outcome = search.evidence, search.dataset.outcome
    done = []
    if evidence.replication:
        done.append(_replication(evidence.replication, leader))
    if outcome and evidence.chance:
        done.append(_chance(evidence.chance, outcome.name, search))
    if evidence.new_students:
        done += [_new_students(evidence.new_students, evidence.chance), _counting(evidence.new_students)]
    if evidence.pre_test:
        done.append(_pre_test(evidence.pre_test))
    by_key = {check.key: check for check in done}
    keys = QUESTIONS if outcome else ("replication",)
    return tuple(by_key.get(key) or _missing(key, search, running) for key in keys)


def verdict_of(search: Search) -> Verdict | None:
    """None unless every check is in."""
    evidence, outcome = search.evidence, search.dataset.outcome
    leader = search.leader
    # One student cannot be split in half, so there the search is as checked as it can be.
    is_alone = leader.rung is not None and search.log.active.sum() < 2 and search.settings.evidence
    needed = [evidence.replication or is_alone, *([evidence.chance, evidence.new_students] if outcome else [])]
    if not (search.findings.finished and all(needed)):
        return None
    is_one_way = leader.rung is not None and leader.rung.reason == "one_way"
    tactics = "several" if len(leader.collection) > 1 else "one way" if is_one_way else "undivided"
    has_hints = {ATTEMPT, HINT} == set(search.dataset.actions.types)
    return verdict(evidence, tactics, outcome.name if outcome else "", has_hints)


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


def could_have_missed(chance: Chance) -> str:
    students = apa.counted(chance.students, "student")
    if chance.detectable_r2 is None:
        return f"With {students}, even a strong link could have been missed. A study with more students could tell."
    return (
        f"With {students}, a link would be found four times in five if tactics accounted for about "
        f"{100 * chance.detectable_r2:.3g}% of the differences between students. A weaker one could be missed."
    )


def _missing(key: str, search: Search, running: bool) -> CheckResult:
    outcome = search.dataset.outcome
    if key == "pre_test" and outcome and (outcome.pre is None or outcome.post is None):
        text = "This takes a pre-test and a post-test. Without them, a link may only reflect what students knew before."
        return CheckResult(key, "not run", "No pre-test", text)
    if not search.settings.evidence:
        return CheckResult(key, "not run", "Not checked", "The checks were turned off for this analysis.")
    if search.findings.finished and not verdict_of(search):
        return CheckResult(key, "not run", "Not checked", "This takes a search with the checks turned on.")
    if search.findings.finished:
        return CheckResult(key, "not run", "Not checked", "These data do not allow this check.")
    if running:
        return CheckResult(key, "waiting", "Checking…")
    return CheckResult(key, "not run", "Not checked", "The analysis was stopped before this check was finished.")


def _chance(chance: Chance, outcome: str, search: Search) -> CheckResult:
    among = "within each class" if chance.within_classes else "among the students"
    text = f"The scores were shuffled {among} {apa.count(len(chance.shuffles))} times. "
    found = chance.p <= ALPHA
    if found:
        text += f"The real link between the mix of tactics and {outcome} is stronger than shuffling usually gives."
    else:
        text += f"Shuffling gives links as strong as the real one with {outcome} too often to rule out chance."
    if len(search.runs) > 1:
        text += " The p-value allows for every setting that was compared."
    if search.findings.is_adopted:
        text += " It allows for your having picked this collection."
    if (outcomes := len(search.findings.outcomes)) > 1:
        text += f" It allows for the {outcomes} outcomes that were tested."
    if chance.work_r is not None and chance.work_p is not None:
        direction = "higher" if chance.work_r > 0 else "lower"
        how = "has no clear link to" if chance.work_p > ALPHA else "goes with " + direction
        figures = f"{glossary.WORK_R.phrase(chance.work_r)}, {glossary.P.phrase(chance.work_p)}"
        text += f" The amount of work is held equal; by itself, doing more {how} {outcome} ({figures})."
    status: Status = "passed" if found else "failed"
    return CheckResult("chance", status, "Unlikely" if found else "Yes, it could", text, ((glossary.P, chance.p),))


def _new_students(new: NewStudents, chance: Chance | None) -> CheckResult:
    text = "Each student was predicted by a model that never saw their scores. "
    numbers = ((glossary.NEW_STUDENT_R2, new.r2), *([(glossary.AUC, new.auc)] if new.auc is not None else []))
    if new.r2 <= 0:
        text += "The predictions were no better than a guess made without the log."
        return CheckResult("new_students", "failed", "No", text, numbers)
    text += "The predictions were better than a guess made without the log."
    if chance and chance.p > ALPHA:
        text += " As the link itself could be chance, this may be luck too."
        return CheckResult("new_students", "unclear", "Perhaps", text, numbers)
    return CheckResult("new_students", "passed", "In part", text, numbers)


def _counting(new: NewStudents) -> CheckResult:
    answers: dict[str, tuple[Status, str, str]] = {
        "better": ("passed", "Yes", "Tactics did better, by more than luck would explain."),
        "worse": ("failed", "No", "Counting did better, by more than luck would explain."),
        "cannot tell": ("unclear", "Cannot tell", "Tactics were not shown to do better, so counting may be as good."),
    }
    status, answer, result = answers[new.against_counting]
    text = f"The same students were predicted by just counting each kind of action and the amount of work. {result}"
    numbers: list[tuple[Statistic, Any]] = [
        (glossary.COUNTING_R2, new.counting_r2),
        (glossary.R2_DIFFERENCE, new.difference),
    ]
    if new.counting_auc is not None:
        numbers.append((glossary.AUC.called("Counting AUC"), new.counting_auc))
    return CheckResult("counting", status, answer, text, tuple(numbers))


def _pre_test(pre_test: PreTest) -> CheckResult:
    gain, post = "in plain gain", "in the post-test among students with the same pre-test"
    numbers = ((glossary.GAIN_P, pre_test.gain_p), (glossary.POST_P, pre_test.post_p))
    if pre_test.agree:
        text = f"The link shows both {gain} and {post}, so what students knew before is unlikely to explain it."
        return CheckResult("pre_test", "passed", "Unlikely", text, numbers)
    if min(pre_test.gain_p, pre_test.post_p) > ALPHA:
        text = f"No reliable link shows {gain}, nor {post}."
        return CheckResult("pre_test", "unclear", "No link either way", text, numbers)
    shown, absent = (gain, post) if pre_test.gain_p <= ALPHA else (post, gain)
    text = f"The link shows {shown}, but not {absent}. It may only reflect what students knew before."
    return CheckResult("pre_test", "failed", "It may be", text, numbers)


def _replication(replication: Replication, leader: Tactics) -> CheckResult:
    missed = [f"“{name}”" for name, found in zip(leader.names, replication.found_again, strict=True) if not found]
    times = len(replication.agreement)
    text = (
        f"The students were split in half {times} times, and each half was searched by itself. "
        if replication.of_halves
        else f"The search was repeated {times} times on four fifths of the same students, which flatters it. "
    )
    if replication.of_halves and leader.log.active.sum() < FEW_STUDENTS:
        text += f"With under {FEW_STUDENTS} students the splits are much alike, so another class may agree far less. "
    numbers = ((glossary.REPLICATION if replication.of_halves else glossary.RAND_INDEX, replication.rand_index),)
    if not replication.holds:
        text += "These tactics do not replicate, so read them as one of several ways to sort the sequences. "
        return CheckResult("replication", "failed", "No", text + what_to_try(leader), numbers)
    if not missed:
        return CheckResult("replication", "passed", "Yes", text + "Every tactic was found again.", numbers)
    text += f"Be careful with what was not reliably found again: {', '.join(missed)}."
    return CheckResult("replication", "unclear", f"Only {len(leader) - len(missed)} of {len(leader)}", text, numbers)
