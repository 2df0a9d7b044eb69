"""One search: which students it may learn from, and with what settings."""

from dataclasses import dataclass

import numpy as np

from core.search.coded_log import CodedLog
from core.search.model import SearchSettings
from core.stats.design import Design


@dataclass(frozen=True, eq=False)
class Task:
    log: CodedLog
    students: np.ndarray  # True for each student whose sequences may be fitted
    design: Design | None  # the only outcomes that it ever sees; None for a method that is blind to them
    settings: SearchSettings
    replicate: bool = False  # whether to measure how well the collections replicate, if the method can
    stream: int = 0  # searches of one analysis differ in this, and so draw independent random numbers

    def rng(self, *part: int) -> np.random.Generator:
        """Each part of the work has its own numbers, so the order in which threads reach it changes nothing."""
        return np.random.default_rng([self.settings.seed, self.stream, *part])
