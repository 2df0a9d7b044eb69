"""Forward stepwise regression, on the Gram matrix."""

from dataclasses import dataclass

import numpy as np

from core.stats.design import Design

COLLINEAR = 1e-9  # a column with less than this of its variance unexplained adds nothing


@dataclass(frozen=True, eq=False)
class StepwiseFit:
    columns: tuple[int, ...]  # in the order they entered
    coefficients: np.ndarray  # for every column; 0 where it did not enter
    r2: float  # of what classes and covariates leave
    adjusted_r2: float


def forward_selection(design: Design, x: np.ndarray, everything: bool = False) -> StepwiseFit:
    """Add the column that raises adjusted R² most, while one does; with `everything`, while one is not collinear."""
    table = np.column_stack([design.residual(x), design.y_residual])
    gram = table.T @ table
    floor, total = COLLINEAR * gram.diagonal()[:-1], gram[-1, -1]
    entered: list[int] = []
    degrees, left = design.degrees, total
    while degrees > 1 and left > COLLINEAR * total:
        pivots = gram.diagonal()[:-1]
        gains = np.square(gram[-1, :-1]) / np.where(pivots > floor, pivots, np.inf)
        best = int(gains.argmax())
        if gains[best] <= (0 if everything else left / degrees):
            break
        # Eliminating the column from the others leaves its coefficient in its own row.
        row = gram[best] / gram[best, best]
        gram -= np.outer(gram[:, best], row)
        gram[best], floor[best] = row, np.inf
        entered.append(best)
        degrees, left = degrees - 1, max(gram[-1, -1], 0)
    coefficients = np.zeros(x.shape[1])
    coefficients[entered] = gram[entered, -1]
    unexplained = left / total if total else 1.0
    return StepwiseFit(tuple(entered), coefficients, 1 - unexplained, 1 - unexplained * design.degrees / degrees)
