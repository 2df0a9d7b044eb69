"""Do groups use the tactics differently? The student is the unit."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core import apa
from core.answers.answer import FEWEST_SHOWN, Answer
from core.data.actions import Labels
from core.data.students import Grouping
from core.errors import InputError
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.stats.two_groups import GroupDifference, GroupTest, fitting_test, group_difference
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.table import ResultTable, result_table

MAX_GROUPS = 12


TEST_NOTES: dict[GroupTest, str] = {
    "students": "Welch’s t test treats students as independent. If they were taught in several classes, point out "
    "the class column: classmates resemble each other, and ignoring that makes p too small.",
    "within classes": "Students are compared with their own classmates (a regression with a term per class and HC3 "
    "standard errors), so the difference need not equal the gap between the means.",
    "between classes": "Most classes belong to one group, and classmates resemble each other, so the difference and "
    "Welch’s t test rest on class means.",
    "untestable": "No test is given where a group is a single class, as its difference cannot be told from that "
    "class’s own.",
}


@dataclass(frozen=True)
class GroupContrast:
    """One group against the reference group, on one tactic."""

    tactic: int
    group: int
    test: GroupTest
    result: GroupDifference  # its p is corrected over all the contrasts


@dataclass(frozen=True, eq=False)
class GroupAnswer(Answer):
    name: str  # of the grouping
    groups: Labels  # blank too for a student with no sequence, or in a group that is withheld
    present: tuple[int, ...]  # the groups that are shown, the reference first
    means: np.ndarray  # (present, tactics)
    contrasts: tuple[GroupContrast, ...]
    withheld: int  # groups that are too small to show

    @property
    def p(self) -> float | None:
        """For any difference in the whole mix of tactics: the least of the corrected p-values."""
        return min((each.result.p for each in self.contrasts if not math.isnan(each.result.p)), default=None)

    @property
    def summary(self) -> str:
        if self.p is None:
            return "These groups can be described, but their differences cannot be tested."
        clear = [
            f"{self.groups.names[each.group]} used “{self.tactics[each.tactic].name}” "
            + ("more" if each.result.difference > 0 else "less")
            for each in self.contrasts
            if each.result.p <= ALPHA
        ]
        found = "; ".join(clear) or "no difference in the use of tactics is larger than chance could explain"
        return f"Compared with {self.groups.names[self.present[0]]}, {found}."

    @property
    def table(self) -> ResultTable:
        """A row per contrast."""
        names, results, several = self.groups.names, [each.result for each in self.contrasts], len(self.present) > 2
        reference, other = (names[group] for group in self.present[:2])
        columns = [
            (glossary.TACTIC, [self.tactics[each.tactic].label for each in self.contrasts]),
            (glossary.GROUP, [names[each.group] for each in self.contrasts] if several else None),
            (glossary.MEAN_SHARE.called("Its mean" if several else other), [result.mean for result in results]),
            (glossary.MEAN_SHARE.called(reference), [result.reference_mean for result in results]),
            (glossary.DIFFERENCE, [result.difference for result in results]),
            (glossary.HEDGES_G, [result.g for result in results]),
            (glossary.G_INTERVAL, [result.interval for result in results]),
            (glossary.CORRECTED_P, [result.p for result in results]),
        ]
        return result_table(f"Use of tactics by {self.name}", columns, " ".join(self._notes()))

    def selection(self, group: int, tactic: int) -> Selection:
        members = tuple(np.flatnonzero(self.groups.codes == group).tolist())
        return Selection(tactic, members, label=f"the group {self.groups.names[group]}")

    def _notes(self) -> Iterator[str]:
        names, codes = self.groups.names, self.groups.codes
        sizes = ", ".join(f"{names[group]} {apa.count((codes == group).sum())}" for group in self.present)
        yield f"Mean shares; the difference is in percentage points, against {names[self.present[0]]}."
        yield f"Students: {sizes}."
        yield from dict.fromkeys(TEST_NOTES[each.test] for each in self.contrasts)
        yield "The Holm–Šidák correction covers every row. Shares sum to 100%, so more of one tactic is less of others."
        if self.withheld:
            yield f"Withheld, for having under {FEWEST_SHOWN} students: {apa.counted(self.withheld, 'group')}."
        if blank := int((codes < 0).sum()):
            yield f"Left out for having no sequence, or no group that is shown: {apa.counted(blank, 'student')}."


def compare_groups(tactics: Tactics, grouping: Grouping, reference: int | None = None) -> GroupAnswer:
    """The reference is by default a group called control, or else the first. Raises InputError."""
    from statsmodels.stats.multitest import multipletests

    shares, names, classes = tactics.mix, grouping.groups.names, tactics.dataset.students.classes
    codes = np.where(tactics.log.active, grouping.groups.codes, -1)
    sizes = np.bincount(codes[codes >= 0], minlength=len(names))
    present = np.flatnonzero(sizes >= FEWEST_SHOWN).tolist()
    if not 2 <= len(present) <= MAX_GROUPS:
        raise InputError(
            f"“{grouping.name}” gives {apa.counted(len(present), 'group')} of {FEWEST_SHOWN} students or more, and a "
            f"comparison takes 2 to {MAX_GROUPS}. The figures of smaller groups are withheld."
        )
    present.sort(key=lambda group: (group != reference, "control" not in names[group].casefold()))
    codes = np.where(np.isin(codes, present), codes, -1)
    # Students of unknown class count as one more class.
    class_of = np.zeros(len(codes), int) if classes is None else classes.codes

    contrasts = []
    for group in present[1:]:
        pair = (codes == group) | (codes == present[0])
        member, in_class = codes[pair] == group, class_of[pair]
        test = fitting_test(member, in_class)
        for tactic, share in enumerate(shares[pair].T):
            contrasts.append(GroupContrast(tactic, group, test, group_difference(test, share, member, in_class)))
    p = np.array([contrast.result.p for contrast in contrasts])
    if (tested := ~np.isnan(p)).any():
        # Plain Holm runs the garbage collector, which stalls the window and frees its objects in this thread.
        with np.errstate(divide="ignore"):  # a p of 1 stays 1
            p[tested] = multipletests(p[tested], method="holm-sidak")[1]
    return GroupAnswer(
        tactics,
        name=grouping.name,
        groups=Labels(codes, names),
        present=tuple(present),
        means=np.array([shares[codes == group].mean(axis=0) for group in present]),
        contrasts=tuple(
            replace(each, result=replace(each.result, p=float(value))) for each, value in zip(contrasts, p, strict=True)
        ),
        withheld=int(np.count_nonzero(sizes)) - len(present),
    )
