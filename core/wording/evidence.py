"""What the checks allowed for and what explains how much, in the words that the verdict and its cards share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from core import apa
from core.data.actions import Labels
from core.data.dataset import Dataset
from core.data.students import Outcome, Students
from core.evidence.model import LEAST_R2, Evidence, NewStudents, Rival, Work
from core.stats.effects import Effect
from core.wording import glossary

MEASURES: dict[Work, str] = {"sequences": "number of sequences", "actions": "number of actions", "time": "time on task"}
RIVALS = {"groups": "Within groups", "problems": "Within problems", "dropout": "Despite dropout"}
INDEPENDENT = "Students were treated as independent, since no class, teacher or school tells them apart."


def explained(new: NewStudents) -> str:
    """Each step of the ladder, with what it adds to the one below."""
    if new.work_r2 is None or new.combined_r2 is None:
        return (
            f"For new students, tactics and the amount of work explain {percent(new.r2)} of the differences, and "
            f"counts of actions and the amount of work {percent(new.counting_r2)}."
        )
    work = f"For new students, the amount of work alone explains {_part(new.work_r2)} of the differences"
    tactics = f"{work}, and tactics {'add' if new.work_r2 >= LEAST_R2 else 'explain'} {_added(new.r2, new.work_r2)}."
    is_sure = new.against_counting == "better" and new.predicts
    more = _added(new.combined_r2, new.counting_r2) if is_sure else "nothing sure"
    return f"{tactics} Work and counts of actions explain {_part(new.counting_r2)}, and tactics add {more} to that."


def held_equal(evidence: Evidence, students: Students) -> str:
    """What the link was tested with, and whether students were taken to be independent."""
    groups = [name for rival in evidence.rivals for name in rival.names]
    held = ["the amount of work", *each_quoted([*covariate_names(students.outcomes[0]), *groups])]
    held += ["the problems" for rival in evidence.rivals if rival.kind == "problems"]
    divisions = {apa.quoted(each.name): each.groups for each in students.every_grouping if each.name in groups}
    if evidence.chance and evidence.chance.within_classes:
        sentences = [f"Controlled for: {listed([class_name(students), *held])}."]
        divisions |= {class_name(students): students.classes} if students.classes else {}
    else:
        sentences = [f"Controlled for: {listed(held)}.", INDEPENDENT]
    return " ".join([*sentences, *_lacking(divisions, students.outcomes[0])])


def _lacking(divisions: Mapping[str, Labels], outcome: Outcome) -> Iterator[str]:
    """Yield a warning for each class or group that some scored students lack, since they count as one more group."""
    for name, labels in divisions.items():
        if count := int(((labels.codes < 0) & np.isfinite(outcome.values)).sum()):
            yield (
                f"{name[0].upper()}{name[1:]} is blank for {apa.counted(count, 'student')} with a score, so it is only "
                "partly controlled for. Fill it in, since that may change the verdict."
            )


def rival_names(rivals: Iterable[Rival]) -> str:
    names = {"problems": "which problems students were given", "dropout": "who has no score"}
    return " or ".join(
        names.get(rival.kind) or f"differences in {listed(each_quoted(rival.names))}" for rival in rivals
    )


def higher_value(dataset: Dataset) -> str:
    """Of an outcome with two values, as its column has it: such as “result” being pass."""
    outcome = dataset.outcome
    assert outcome
    assert outcome.two_values
    words = [each.names[-1] for each in (dataset.check.outcome if dataset.check else ()) if each.kind == "two-values"]
    return f"“{outcome.name}” being {words[0] if words else f'{outcome.two_values[1]:g}'}"


def class_name(students: Students) -> str:
    return f"“{students.class_columns[-1]}”" if students.class_columns else "the class"


def covariate_names(outcome: Outcome) -> list[str]:
    """A covariate in words is a column per value, and a value may be one student's."""
    return list(dict.fromkeys(name.partition(": ")[0] for name in outcome.held_equal))


def each_quoted(names: Iterable[str]) -> list[str]:
    return [apa.quoted(name) for name in dict.fromkeys(names)]


def listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else "".join(items)


def percent(r2: float) -> str:
    return "none" if r2 <= 0 else f"{r2:.0%}" if r2 >= 0.01 else f"{100 * r2:.1g}%"


def _part(r2: float) -> str:
    return percent(r2 if r2 >= LEAST_R2 else 0)


def _added(r2: float, below: float) -> str:
    return percent(gain) if (gain := r2 - max(0, below)) >= LEAST_R2 else "nothing"


def effect_phrase(effect: Effect) -> str:
    between, within = effect.degrees
    return f"F({between:.0f}, {within:.0f}) = {apa.fixed(effect.f)}, {glossary.P.phrase(effect.p)}"
