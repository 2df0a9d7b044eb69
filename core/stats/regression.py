"""A fitted regression, and the tests and intervals that follow from it."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtrc, fdtrc, stdtr, stdtrit

CONFIDENCE = 0.95


@dataclass(frozen=True)
class Estimate:
    value: float
    standard_error: float
    p: float
    interval: tuple[float, float]

    @property
    def t(self) -> float:
        return self.value / self.standard_error if self.standard_error else math.nan


UNKNOWN = Estimate(math.nan, math.nan, math.nan, (math.nan, math.nan))


@dataclass(frozen=True)
class Omnibus:
    """Wald's test that several coefficients are all 0."""

    f: float  # in a logistic regression, χ² over its degrees of freedom
    degrees: tuple[int, float]
    p: float


@dataclass(frozen=True, eq=False)
class Regression:
    coefficients: np.ndarray
    covariances: tuple[np.ndarray, ...]  # of the coefficients, each in its own way; the most cautious one counts
    degrees: float  # of freedom; infinite for a logistic regression
    # Per coefficient, the weights of the students who alone fix a part of the fit. Their errors cannot be known.
    unknowable: np.ndarray | None = None

    def estimate(self, contrast: np.ndarray, tests: int = 1) -> Estimate:
        """Of a weighted sum of the first coefficients. Its p and interval allow for so many `tests` (Bonferroni)."""
        contrast = np.pad(contrast, (0, len(self.coefficients) - len(contrast)))
        value = float(contrast @ self.coefficients)
        error = math.sqrt(max(0, *(contrast @ each @ contrast for each in self.covariances)))
        error = math.inf if self._is_unknowable(contrast) else error
        margin = error * float(stdtrit(self.degrees, 1 - (1 - CONFIDENCE) / 2 / tests))
        p = 2 * stdtr(self.degrees, -abs(value) / max(error, 1e-300))
        return Estimate(value, error, min(1.0, tests * float(p)), (value - margin, value + margin))

    def term(self, place: int) -> Estimate:
        return self.estimate(np.eye(len(self.coefficients))[place])

    def omnibus(self, count: int) -> Omnibus:
        """Of the first `count` coefficients."""
        tested = self.coefficients[:count]
        f = min(float(tested @ np.linalg.pinv(each[:count, :count]) @ tested) / count for each in self.covariances)
        p = chdtrc(count, f * count) if math.isinf(self.degrees) else fdtrc(count, self.degrees, f)
        is_unknowable = any(map(self._is_unknowable, np.eye(len(self.coefficients))[:count]))
        return Omnibus(f, (count, self.degrees), 1.0 if is_unknowable else float(p))

    def _is_unknowable(self, contrast: np.ndarray) -> bool:
        if self.unknowable is None:
            return False
        return bool((np.abs(contrast @ self.unknowable) > 1e-8 * np.abs(contrast).max()).any())
