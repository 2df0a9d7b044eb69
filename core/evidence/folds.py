"""Leave out a fifth of the students at a time."""

from dataclasses import replace

import numpy as np

from core.search.task import Task

FOLDS = 5


def folds(whole: Task) -> list[Task]:
    """The task five times, each without a fifth of the students, sequences and outcomes alike.

    With an outcome, the fifths are of the students who have one, and are spread evenly over the classes.
    """
    design = whole.design
    rows = np.flatnonzero(whole.students) if design is None else design.rows
    classes = np.zeros(len(rows)) if design is None else design.classes
    fold = np.argsort(np.lexsort((whole.rng(9).random(len(rows)), classes))) % FOLDS
    tasks = []
    for number in range(FOLDS):
        students = whole.students.copy()
        # With so few students that a fold would have none left, the searches differ by their starts alone.
        students[rows[fold == number]] = len(rows) < FOLDS
        training = None if design is None else design.among(fold != number)
        tasks.append(replace(whole, students=students, design=training, stream=1 + number))
    return tasks
