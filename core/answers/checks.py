"""Each check behind the verdict, as a question and its answer in plain words."""

from dataclasses import dataclass
from typing import Any, Literal

from core import apa
from core.analysis.model import Search
from core.answers.choice import what_to_try
from core.answers.verdict import verdict_of
from core.data.students import Students
from core.evidence.model import ALPHA, Chance, Evidence, NewStudents, PreTest
from core.search.model import Replication
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.evidence import MEASURES, RIVALS, held_equal, listed, rival_names
from core.wording.glossary import Statistic

FEW_STUDENTS = 20
Status = Literal["passed", "failed", "unclear", "waiting", "not run"]

QUESTIONS = {
    "chance": "Could this be chance?",
    "rivals": "Could something else explain it?",
    "new_students": "Would it predict new students?",
    "counting": "Is it more than counting?",
    "pre_test": "Is it just prior knowledge?",
    "replication": "Would other students show these tactics?",
}
NO_LINK = "No link to explain"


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
    if outcome and evidence.chance and evidence.chance.work_held:
        done.append(_rivals(evidence, evidence.chance, search.dataset.students))
    if evidence.new_students:
        done += [
            _new_students(evidence.new_students, evidence.has_link),
            _counting(evidence.new_students, evidence.has_link),
        ]
    if evidence.pre_test:
        done.append(_pre_test(evidence.pre_test, evidence.has_link))
    by_key = {check.key: check for check in done}
    keys = QUESTIONS if outcome else ("replication",)
    return tuple(by_key.get(key) or _missing(key, search, running) for key in keys)


def could_have_missed(chance: Chance) -> str:
    students = apa.counted(chance.students, "student")
    if chance.detectable_r2 is None:
        return f"With {students}, even a strong link could have been missed. A study with more students could tell."
    return (
        f"With {students}, a link would be found four times in five if tactics accounted for about "
        f"{100 * chance.detectable_r2:.2g}% of the differences between students. A weaker one could be missed."
    )


def _missing(key: str, search: Search, running: bool) -> CheckResult:
    outcome = search.dataset.outcome
    if key == "pre_test" and outcome and (outcome.pre is None or outcome.post is None):
        text = "This takes a pre-test and a post-test. Without them, a link may only reflect what students knew before."
        return CheckResult(key, "not run", "No pre-test", text)
    if not search.settings.evidence:
        return CheckResult(key, "not run", "Not checked", "The checks were turned off for this analysis.")
    if key == "rivals" and search.evidence.chance:
        text = "Version 1.0.0 did not allow for conditions, problems or dropout. Search again to have that checked."
        return CheckResult(key, "not run", "Not checked", text)
    if search.findings.finished and not verdict_of(search):
        return CheckResult(key, "not run", "Not checked", "This takes a search with the checks turned on.")
    if search.findings.finished:
        return CheckResult(key, "not run", "Not checked", "These data do not allow this check.")
    if running:
        return CheckResult(key, "waiting", "Checking…")
    return CheckResult(key, "not run", "Not checked", "The analysis was stopped before this check was finished.")


def _chance(chance: Chance, outcome: str, search: Search) -> CheckResult:
    among = "within each class" if chance.within_classes else "among the students"
    text, found = f"The scores were scrambled {among} {apa.count(len(chance.shuffles))} times. ", chance.p <= ALPHA
    if found:
        text += f"The mix of tactics follows the real {outcome} more closely than it usually does a scrambled one."
    else:
        text += (
            f"The mix of tactics follows a scrambled {outcome} as closely as the real one too often to rule out chance."
        )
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
        text += f" By itself, doing more {how} {outcome} ({figures})."
    numbers = ((glossary.P, chance.p),)
    if found and not search.evidence.has_link:
        return CheckResult("chance", "unclear", "Unlikely, but see the next check", text, numbers)
    return CheckResult(
        "chance", "passed" if found else "failed", "Unlikely" if found else "Yes, it could", text, numbers
    )


def _rivals(evidence: Evidence, chance: Chance, students: Students) -> CheckResult:
    text = held_equal(evidence, students)
    if unscored := evidence.unscored:
        how = "differently from" if unscored.p <= ALPHA else "much like"
        text += f" The {apa.count(unscored.count)} students with no score work {how} the others"
        text += f" ({glossary.P.phrase(unscored.p)})."
    numbers = tuple((glossary.RIVAL_P.called(f"{RIVALS[rival.kind]} p"), rival.p) for rival in evidence.rivals)
    if chance.p > ALPHA:
        return CheckResult("rivals", "not run", NO_LINK, text, numbers)
    if evidence.standing_rivals:
        text += f" The link may only reflect {rival_names(evidence.standing_rivals)}."
        return CheckResult("rivals", "failed", "It may", text, numbers)
    if chance.inseparable_from:
        text += f" Among students with the same {MEASURES[chance.inseparable_from]}, no sure link is left."
        return CheckResult("rivals", "unclear", "In part", text, numbers)
    text += " The link survives all that. What the files do not record could still explain it."
    return CheckResult("rivals", "passed", "Nothing that is known", text, numbers)


def _new_students(new: NewStudents, has_link: bool) -> CheckResult:
    text = "Each student was predicted from their tactics and amount of work, by a model that never saw their scores. "
    figures = (glossary.NEW_STUDENT_R2, new.r2), (glossary.WORK_R2, new.work_r2), (glossary.AUC, new.auc)
    numbers = tuple(figure for figure in figures if figure[1] is not None)
    rival = "the amount of work alone" if (new.work_r2 or 0) > 0 else "a guess made without the log"
    if not new.predicts:
        return CheckResult("new_students", "failed", "No", f"{text}That did no better than {rival}.", numbers)
    text += f"That did better than {rival}."
    if not has_link:
        return CheckResult(
            "new_students", "unclear", "Perhaps", f"{text} With no sure link, it proves little.", numbers
        )
    return CheckResult("new_students", "passed", "In part", text, numbers)


def _counting(new: NewStudents, has_link: bool) -> CheckResult:
    answers: dict[str, tuple[Status, str, str]] = {
        "better": ("passed", "Yes", "Tactics added more than luck would explain."),
        "worse": ("failed", "No", "Counting did better than tactics by themselves, and they added nothing sure to it."),
        "cannot tell": ("unclear", "Cannot tell", "Tactics added nothing sure, so counting may be as good."),
    }
    status, answer, result = answers[new.against_counting]
    if status == "passed" and not (has_link and new.predicts):
        status, answer, result = "unclear", "Perhaps", "Tactics added to it, but with no sure link that proves little."
    text = f"The same students were predicted from counts of their actions and of any right answers. {result}"
    figures = (
        (glossary.COUNTING_R2, new.counting_r2),
        (glossary.COMBINED_R2, new.combined_r2),
        (glossary.R2_DIFFERENCE, new.difference),
    )
    return CheckResult("counting", status, answer, text, tuple(figure for figure in figures if figure[1] is not None))


def _pre_test(pre_test: PreTest, has_link: bool) -> CheckResult:
    numbers = tuple(zip((glossary.GAIN_P, glossary.POST_P, glossary.STANDING_P), pre_test.p_values, strict=False))
    ways = "plain gain", "the post-test among students with the same pre-test", "who rose or fell against the others"
    shown = [way for way, p in zip(ways, pre_test.p_values, strict=False) if p <= ALPHA]
    absent = [way for way in ways[: len(numbers)] if way not in shown]
    if not has_link:
        return CheckResult("pre_test", "not run", NO_LINK, f"A link would have to show in {listed(ways[:2])}.", numbers)
    if pre_test.agree:
        text = f"The link shows in {listed(shown)}, so what students knew before is unlikely to explain it."
        return CheckResult("pre_test", "passed", "Unlikely", text, numbers)
    if absent:
        text = f"The link does not surely show in {', nor in '.join(absent)}."
    else:
        text = "Which tactics look good depends on how the pre-test is allowed for."
    return CheckResult(
        "pre_test", "failed", "It may be", f"{text} It may only reflect what students knew before.", numbers
    )


def _replication(replication: Replication, leader: Tactics) -> CheckResult:
    missed = [apa.quoted(name) for name, found in zip(leader.names, replication.found_again, strict=True) if not found]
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
