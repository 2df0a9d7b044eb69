"""Each student's strategy, under the user's name for it or one that says what sets it apart."""

import numpy as np

from core.data.actions import Labels
from core.errors import InputError
from core.tactics.tactics import Tactics

ALL_STUDENTS = "All students"
MORE, LESS = 1.3, 0.7  # times the class's amount of work
SHIFT = 0.1  # from the middle of the course, by which work is early or late
LEANING = 0.1  # of share


def strategy_labels(tactics: Tactics) -> Labels:
    """Blank for a student with no sequence. Raises InputError."""
    if tactics.sequences.are_one_per_student:
        raise InputError("Each student has a single sequence, so the tactics are already the kinds of student.")
    codes = np.full(len(tactics.log.active), -1, np.int32)
    codes[tactics.log.active] = tactics.kinds.of_student
    sizes = strategy_sizes(tactics)
    own = {each.index: each.name for each in tactics.questions.strategy_names if each.sizes == sizes}
    names = (own.get(index) or automatic_strategy_name(tactics, codes == index) for index in range(len(sizes)))
    return Labels(codes, tuple(f"{chr(ord('A') + index)}. {name}" for index, name in enumerate(names)))


def strategy_sizes(tactics: Tactics) -> tuple[int, ...]:
    return tuple(np.bincount(tactics.kinds.of_student).tolist())


def automatic_strategy_name(tactics: Tactics, members: np.ndarray) -> str:
    """By how much its students work, when, and with which tactic, against all students."""
    sequences, calendar, active = tactics.sequences, tactics.calendar, tactics.log.active
    if members.sum() == active.sum():
        return ALL_STUDENTS
    amount = sequences.per_student[members].mean() / sequences.per_student[active].mean()
    words = ["busy"] if amount > MORE else ["light"] if amount < LESS else []
    if calendar.period != "part":
        when = np.nan_to_num(calendar.time / calendar.count, nan=0.5)[members[sequences.student]].mean()
        words.append("late" if when > 0.5 + SHIFT else "early" if when < 0.5 - SHIFT else "steady")
    leaning = tactics.mix[members].mean(axis=0) - tactics.mix[active].mean(axis=0)
    if leaning.max() > LEANING:
        words.append(f"more of tactic {leaning.argmax() + 1}")
    name = ", ".join(words) or "typical"
    return name[0].upper() + name[1:]
