"""Leave out some of the students at a time."""

from dataclasses import replace

import numpy as np

from core.data.actions import by_first_use
from core.search.task import Task

FOLDS = 5
SMALL_CLASS = 100  # under this, a fifth fewer students predict clearly worse, so cheap refits leave out a tenth


def fold_count(students: int) -> int:
    return min(students, 2 * FOLDS) if students < SMALL_CLASS else FOLDS


def folds(whole: Task, count: int = FOLDS) -> list[Task]:
    """The task so many times, each without one part of the students, sequences and outcomes alike.

    With an outcome, the parts are of the students who have one, and are spread evenly over the classes.
    """
    design = whole.design
    rows = whole.log.in_draw_order(whole.students) if design is None else design.rows
    classes = np.zeros(len(rows)) if design is None else by_first_use(design.classes)
    fold = np.argsort(np.lexsort((whole.rng(9).random(len(rows)), classes))) % count
    tasks = []
    for number in range(count):
        students = whole.students.copy()
        # With so few students that a fold would have none left, the searches differ by their starts alone.
        if len(rows) >= count:
            students[rows[fold == number]] = False
        training = None if design is None else design.among(fold != number)
        tasks.append(replace(whole, students=students, design=training, stream=1 + number))
    return tasks
