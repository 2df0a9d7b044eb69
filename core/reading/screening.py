"""What a known format has to say about its rows, beyond their columns' roles."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from core.data.actions import Labels
from core.data.remarks import Remark


@dataclass(frozen=True, eq=False)
class Screened:
    student: Labels  # per row
    left_out: Mapping[Remark, np.ndarray] = field(default_factory=dict)  # each reason, and the rows that it applies to
    lists: Mapping[Remark, list[str]] = field(default_factory=dict)  # of students
    notes: tuple[Remark, ...] = ()
