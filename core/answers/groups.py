"""Compare groups' use of tactics, with the student as the unit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from core import apa
from core.data.actions import Labels
from core.errors import InputError
from core.evidence.model import ALPHA
from core.explore.selection import Selection
from core.wording import glossary
from core.wording.table import ResultTable, result_table

MAX_GROUPS = 12

GroupTest = Literal["students", "within classes", "between classes", "untestable"]

TEST_NOTES: dict[GroupTest, str] = {
    "students": "Welch’s t test treats students as independent. If they were taught in several classes, point out "
    "the class column: classmates resemble each other, and ignoring that makes p too small.",
    "within classes": "Students are compared with their own classmates (a regression with a term per class and HC3 "
    "standard errors), so the difference need not equal the gap between the means.",
    "between classes": "Most classes belong to one group, and classmates resemble each other, so the difference and "
    "Welch’s t test rest on class means.",
    "untestable": "No test is given where a group is a single class, as its difference cannot be told from that "
    "class’s own, or where it has one student.",
}


@dataclass(frozen=True)
class GroupContrast:
    """One group against the reference group, on one tactic. What cannot be estimated is NaN."""

    tactic: int
    group: int
    design: GroupTest
    mean: float
    reference_mean: float
    difference: float
    g: float
    interval: tuple[float, float]  # of g
    p: float  # corrected over all the contrasts


@dataclass(frozen=True, eq=False)
class Comparison:
    groups: Labels  # blank too for a student with no sequence
    present: tuple[int, ...]  # the groups that have students, the reference first
    means: np.ndarray  # (present, tactics)
    contrasts: tuple[GroupContrast, ...]

    def selection(self, group: int, tactic: int) -> Selection:
        members = tuple(np.flatnonzero(self.groups.codes == group).tolist())
        return Selection(tactic, members, label=f"the group {self.groups.names[group]}")


def compare_groups(
    shares: np.ndarray, groups: Labels, classes: Labels | None, reference: int | None = None
) -> Comparison:
    """`shares` is a mix. The reference is by default a group called control, or else the first."""
    from statsmodels.stats.multitest import multipletests

    codes = np.where(np.isnan(shares[:, 0]), -1, groups.codes)
    present = np.unique(codes[codes >= 0]).tolist()
    if not 2 <= len(present) <= MAX_GROUPS:
        raise InputError(
            f"The group column puts these students in {apa.counted(len(present), 'group')}, and a comparison takes "
            f"2 to {MAX_GROUPS}. Choose another group column under Data."
        )
    present.sort(key=lambda group: (group != reference, "control" not in groups.names[group].casefold()))
    # Students of unknown class count as one more class.
    class_of = np.zeros(len(codes), int) if classes is None else classes.codes
    contrasts = []
    for group in present[1:]:
        pair = (codes == group) | (codes == present[0])
        member, in_class = codes[pair] == group, class_of[pair]
        design = _design(member, in_class)
        contrasts += [
            _contrast(tactic, group, design, share, member, in_class) for tactic, share in enumerate(shares[pair].T)
        ]
    p = np.array([contrast.p for contrast in contrasts])
    if (tested := ~np.isnan(p)).any():
        # Plain Holm runs the garbage collector, which stalls the window and frees its objects in this thread.
        p[tested] = multipletests(p[tested], method="holm-sidak")[1]
    corrected = tuple(replace(contrast, p=float(value)) for contrast, value in zip(contrasts, p, strict=True))
    means = np.array([shares[codes == group].mean(axis=0) for group in present])
    return Comparison(Labels(codes, groups.names), tuple(present), means, corrected)


def group_table(comparison: Comparison, names: Sequence[str]) -> ResultTable:
    """A row per contrast."""
    contrasts, groups, present = comparison.contrasts, comparison.groups, comparison.present
    several = len(present) > 2
    sizes = ", ".join(f"{groups.names[group]} {apa.count((groups.codes == group).sum())}" for group in present)
    note = [
        f"Mean shares; the difference is in percentage points, against {groups.names[present[0]]}. Students: {sizes}.",
        *dict.fromkeys(TEST_NOTES[contrast.design] for contrast in contrasts),
        "The Holm–Šidák correction covers every row. Shares sum to 100%, so more of one tactic is less of others.",
    ]
    if blank := int((groups.codes < 0).sum()):
        note.append(f"Left out for having no group or no sequence: {apa.counted(blank, 'student')}.")
    columns = [
        (glossary.TACTIC, [names[contrast.tactic] for contrast in contrasts]),
        (glossary.GROUP, [groups.names[contrast.group] for contrast in contrasts] if several else None),
        (glossary.MEAN_SHARE.called("Its mean" if several else groups.names[present[1]]), [c.mean for c in contrasts]),
        (glossary.MEAN_SHARE.called(groups.names[present[0]]), [contrast.reference_mean for contrast in contrasts]),
        (glossary.DIFFERENCE, [contrast.difference for contrast in contrasts]),
        (glossary.HEDGES_G, [contrast.g for contrast in contrasts]),
        (glossary.G_INTERVAL, [contrast.interval for contrast in contrasts]),
        (glossary.CORRECTED_P, [contrast.p for contrast in contrasts]),
    ]
    return result_table("Use of tactics by group", columns, " ".join(note))


def group_summary(comparison: Comparison, names: Sequence[str]) -> str:
    if all(np.isnan(contrast.p) for contrast in comparison.contrasts):
        return "These groups can be described, but their differences cannot be tested."
    groups = comparison.groups.names
    clear = [
        f"{groups[contrast.group]} used “{names[contrast.tactic]}” {'more' if contrast.difference > 0 else 'less'}"
        for contrast in comparison.contrasts
        if contrast.p <= ALPHA
    ]
    against = f"Compared with {groups[comparison.present[0]]}, "
    if not clear:
        return against + "no difference in the use of tactics is larger than chance could explain."
    return against + "; ".join(clear) + "."


def _design(member: np.ndarray, classes: np.ndarray) -> GroupTest:
    if min(member.sum(), (~member).sum()) < 2:
        return "untestable"
    if len(np.unique(classes)) == 1:
        return "students"
    mixed = _in_mixed_class(member, classes)
    if mixed.mean() >= 0.5 and min(member[mixed].sum(), (~member[mixed]).sum()) >= 2:
        return "within classes"
    fewest_classes = min(len(np.unique(classes[side])) for side in (member, ~member))
    return "between classes" if fewest_classes >= 2 else "untestable"


def _in_mixed_class(member: np.ndarray, classes: np.ndarray) -> np.ndarray:
    return np.isin(classes, np.intersect1d(classes[member], classes[~member]))


def _contrast(
    tactic: int, group: int, design: GroupTest, share: np.ndarray, member: np.ndarray, classes: np.ndarray
) -> GroupContrast:
    from scipy.stats import t

    means = float(share[member].mean()), float(share[~member].mean())
    residuals = share - np.where(member, *means)
    if np.abs(residuals).max() < 1e-9:  # no spread to measure a difference against
        return GroupContrast(tactic, group, design, *means, means[0] - means[1], np.nan, (np.nan, np.nan), np.nan)
    difference, error, freedom, p = _test(design, share, member, classes)
    students = len(share)
    scale = (1 - 3 / (4 * students - 9)) / np.sqrt(residuals @ residuals / (students - 2))
    g = difference * scale
    # The second term is the uncertainty of the standard deviation that g divides by.
    margin = t.ppf(1 - ALPHA / 2, freedom) * np.sqrt((error * scale) ** 2 + g**2 / (2 * students))
    return GroupContrast(tactic, group, design, *means, difference, g, (g - margin, g + margin), p)


def _test(design: GroupTest, share: np.ndarray, member: np.ndarray, classes: np.ndarray) -> tuple[float, ...]:
    """The difference, its standard error, the degrees of freedom and p."""
    from statsmodels.regression.linear_model import OLS
    from statsmodels.stats.weightstats import CompareMeans

    if design == "within classes":
        mixed = _in_mixed_class(member, classes)
        terms = np.column_stack([member[mixed], classes[mixed, None] == np.unique(classes[mixed])]).astype(float)
        fit = OLS(share[mixed], terms).fit(cov_type="HC3", use_t=True)
        return fit.params[0], fit.bse[0], fit.df_resid, fit.pvalues[0]
    sides = [share[member], share[~member]]
    if design == "between classes":
        sides = [_class_means(share[side], classes[side]) for side in (member, ~member)]
    difference = sides[0].mean() - sides[1].mean()
    if design == "untestable" or max(map(np.ptp, sides)) < 1e-9:
        return difference, np.nan, np.nan, np.nan
    welch = CompareMeans.from_data(*sides)
    _, p, freedom = welch.ttest_ind(usevar="unequal")
    return difference, welch.std_meandiff_separatevar, freedom, p


def _class_means(share: np.ndarray, classes: np.ndarray) -> np.ndarray:
    index = np.unique(classes, return_inverse=True)[1]
    return np.bincount(index, share) / np.bincount(index)
