"""Students who lack a class or group that is controlled for are told of."""

from dataclasses import replace

import numpy as np

from core.data.actions import Labels
from core.data.students import Grouping, Outcome, Students
from core.evidence.model import Evidence, Rival
from core.wording.data_check import check_lines
from core.wording.evidence import held_equal


def test_the_data_check_lists_them(read):
    log = "student,action\n" + "".join(f"s{number},hint\n" for number in range(4))
    lines = check_lines(read(log, "student,score,group,arm\ns0,1,A,x\ns1,2,,y\ns2,3,B,\n").check, ids=True)
    assert "Students with no value in “group”, which is controlled for: 1 (s1)" in lines
    assert "Students with no value in “arm”, which is controlled for: 1 (s2)" in lines


def test_the_verdict_counts_those_who_have_a_score():
    evidence = Evidence(rivals=(Rival("groups", 0.01, ("arm",)),))
    students = Students(
        outcomes=(Outcome("score", "column", np.array([1, 2, 3, 4, np.nan])),),
        conditions=(Grouping("arm", Labels.of(["x", "", "y", "", ""])),),
    )
    assert "“arm” is blank for 2 students with a score, so it is only partly" in held_equal(evidence, students)
    filled = replace(students, conditions=(Grouping("arm", Labels.of(["x", "x", "y", "y", ""])),))
    assert "blank" not in held_equal(evidence, filled)
