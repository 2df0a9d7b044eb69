"""The parts of a report, which the user can leave out one by one."""

from dataclasses import dataclass

PARTS = {
    "summary": "The verdict and the tactics found",
    "evidence": "The checks behind the verdict",
    "tactics": "Each tactic in detail",
    "students": "Students’ mix of tactics",
    "groups": "Groups",
    "skills": "Skills",
    "time": "Time",
    "strategies": "Strategies",
    "networks": "Networks",
    "collections": "Other numbers of tactics, and the regression",
    "data": "The sample and the data check",
    "paper": "Methods and Results paragraphs, with references",
    "glossary": "What the numbers mean",
}


@dataclass(frozen=True)
class ReportChoices:
    parts: frozenset[str] = frozenset(PARTS)
    name_students: bool = False
    greyscale: bool = False
