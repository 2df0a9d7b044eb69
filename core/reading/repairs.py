"""Habits of real logs that would make sequences mean nothing: finding them, and mending them where that is clear."""

from dataclasses import replace

import numpy as np

from core.data.actions import HINT, Actions, Labels
from core.data.draw_order import ranks_by_work
from core.data.recipe import Recipe
from core.data.remarks import Remark
from core.reading.timing import last_known

FEWEST = 10  # times that something must happen to be a habit of the log
RETRY_SHARE = 0.5  # of the new views of a problem that follow at once on a failure there
STEPLESS_SHARE = 0.2  # of the hints
FEW_UNKNOWN = 30  # so few unknown durations form no pattern, and count as long


def repaired(actions: Actions, recipe: Recipe) -> tuple[Actions, Recipe, list[Remark]]:
    """The actions with the repairs that the recipe asks for or leaves open; the recipe with its guesses; and notes."""
    notes = []
    retries = _retries_cut_apart(actions) if recipe.role("view") else 0
    join_retries = bool(retries) if recipe.join_retries is None else recipe.join_retries
    if join_retries:
        actions = _with_retries_joined(actions)
    if retries:
        notes.append(Remark("retries-joined" if join_retries else "retries-apart", count=retries))

    stepless = _stepless_hints(actions)
    hints_take_step = bool(stepless) if recipe.hints_take_step is None else recipe.hints_take_step
    if hints_take_step:
        actions, placed = _with_hints_on_steps(actions)
        notes += [Remark("hints-placed", count=placed)] if placed else []
    elif stepless:
        notes.append(Remark("hints-stepless", count=stepless))

    if _is_minute_clock(actions) and not (recipe.role("duration") or recipe.role("end")):
        notes.append(Remark("minute-clock"))
    if recipe.timing != "with-pauses":
        actions = _with_durations_drawn(actions, recipe)
    if actions.drawn is not None:
        notes.append(Remark("drawn", count=int(actions.drawn.sum())))
    return actions, replace(recipe, join_retries=join_retries, hints_take_step=hints_take_step), notes


def _is_type(actions: Actions, name: str) -> np.ndarray:
    return np.array([kind.name == name for kind in actions.types])[actions.type]


def _failed(actions: Actions) -> np.ndarray:
    """Which actions leave their step unsolved: wrong attempts, and hints."""
    hints = _is_type(actions, HINT.name)
    return hints if actions.correct is None else hints | (actions.correct == 0)


def _retries_cut_apart(actions: Actions) -> int:
    """How often a retry has a new view number, if that is what most new views of a problem are; else 0."""
    if actions.problem is None or actions.visit is None:
        return 0
    known = actions.visit >= 0
    work = actions.student.astype(np.int64) * len(actions.problem.names) + actions.problem.codes
    begins = known & (np.diff(actions.visit, prepend=-1) != 0)  # a visit is one problem's, so its first action will do
    returns = len(np.unique(actions.visit[begins])) - len(np.unique(work[begins]))
    retries = int((known[1:] & (np.diff(work) == 0) & (np.diff(actions.visit) != 0) & _failed(actions)[:-1]).sum())
    return retries if retries >= max(FEWEST, RETRY_SHARE * returns) else 0


def _with_retries_joined(actions: Actions) -> Actions:
    """A visit goes on, whatever its view number, until the problem is solved or the session ends."""
    if actions.problem is None or actions.visit is None:
        return actions
    order = np.lexsort((actions.problem.codes, actions.student))
    student, problem, visit = actions.student[order], actions.problem.codes[order], actions.visit[order]
    goes_on = _failed(actions)[order][:-1]
    if actions.session is not None:
        goes_on &= np.diff(actions.session[order]) == 0
    begins = (np.diff(student) != 0) | (np.diff(problem) != 0) | ((np.diff(visit) != 0) & ~goes_on)
    joined = np.empty_like(visit)
    joined[order] = np.where(visit < 0, -1, np.cumsum(np.append(False, begins)))
    return replace(actions, visit=joined)


def _stepless_hints(actions: Actions) -> int:
    """How many hints have no step, if that is many; else 0."""
    if actions.step is None:
        return 0
    hints = _is_type(actions, HINT.name)
    stepless = int((hints & (actions.step.codes < 0)).sum())
    return stepless if stepless >= max(FEWEST, STEPLESS_SHARE * hints.sum()) else 0


def _with_hints_on_steps(actions: Actions) -> tuple[Actions, int]:
    """Each hint with no step joins the next action that has one, in the same session; and how many did.

    Some tutors log such a hint under a problem of its own, so it takes that action's problem and visit too.
    """
    if actions.step is None:
        return actions, 0
    has_step = actions.step.codes >= 0
    following = len(actions) - 1 - last_known(has_step[::-1])[::-1]
    sitting = actions.student if actions.session is None else actions.session
    moved = _is_type(actions, HINT.name) & ~has_step & has_step[following] & (sitting == sitting[following])
    moved &= actions.student == actions.student[following]
    source = np.where(moved, following, np.arange(len(actions)))
    placed = replace(
        actions,
        step=Labels(actions.step.codes[source], actions.step.names),
        problem=actions.problem and Labels(actions.problem.codes[source], actions.problem.names),
        visit=None if actions.visit is None else actions.visit[source],
    )
    return placed, int(moved.sum())


def _is_minute_clock(actions: Actions) -> bool:
    """Whether nearly all longer gaps are within seconds of a whole minute, as where seconds only break ties."""
    if actions.clock is None or actions.duration is None:
        return False
    gaps = np.diff(actions.clock)[np.diff(actions.student) == 0]
    gaps = gaps[gaps >= 15]
    return len(gaps) >= 5 * FEWEST and bool(np.mean(np.abs(gaps - 60 * np.round(gaps / 60)) <= 3) >= 0.8)


def _with_durations_drawn(actions: Actions, recipe: Recipe) -> Actions:
    """If many durations are unknown, each gets that of a random action of its type.

    Counted as long, they would mark the end of each session, or whichever students the clock failed for, and a search
    would find that. A student's first action is no such pattern where the clock cannot time anyone's.
    """
    if actions.duration is None:
        return actions
    unknown = np.isnan(actions.duration)
    is_first = np.diff(actions.student, prepend=-1) != 0
    if (unknown & ~(is_first & (recipe.timing == "since-previous"))).sum() < FEW_UNKNOWN:
        return actions
    duration, rng = actions.duration.copy(), np.random.default_rng(0)
    # One draw for each, in an order that depends on what neither the types nor the students are called.
    order = np.arange(len(actions))
    if not recipe.earlier_rules:
        times = np.column_stack([duration, duration if actions.clock is None else actions.clock])
        order = np.argsort(ranks_by_work(times, actions.student, len(actions.students))[actions.student], kind="stable")
    places, timed = order[unknown[order]], order[~unknown[order]]
    draws, types, seconds = rng.random(len(places)), actions.type[timed], duration[timed]
    for kind in np.unique(actions.type[places]):
        known, own = seconds[types == kind], actions.type[places] == kind
        if len(known):
            duration[places[own]] = known[(draws[own] * len(known)).astype(int)]
    drawn = unknown & ~np.isnan(duration)
    return replace(actions, duration=duration, drawn=drawn) if drawn.any() else actions
