"""What the report says, from the same sentences and tables as the window."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from core import __version__, apa
from core.analysis.model import Analysis
from core.analysis.run import tactic_links
from core.answers.applied import check_table
from core.answers.checks import Status, checks, could_have_missed, standing
from core.answers.groups import Comparison, compare_groups, group_summary, group_table
from core.answers.ranking import link_table, ranking_table, regression_table, sweep_table
from core.answers.students import mix, shift_table, student_table
from core.errors import InputError
from core.evidence.model import Evidence, Link
from core.report.blocks import (
    Block,
    Callout,
    Commonest,
    Heading,
    Key,
    Numbered,
    Paragraph,
    Report,
    ReportTone,
    Section,
    Slot,
    Tiles,
)
from core.search.model import Candidate, Partition, Regression
from core.search.partition import partition
from core.search.regression import regression
from core.study.model import Study
from core.tactics.tactics import Tactic, tactics_of
from core.wording import glossary
from core.wording.methods import CITATION, methods_paragraph
from core.wording.table import ResultTable, result_table

RANKED = 5  # collections listed
PLOTS = 2  # tactics to a figure of small plots
TYPICAL = 0.25  # commonest sequences that cover less of a tactic do not show what it holds
VERDICT_TONES: dict[str, ReportTone] = {"finding": "good", "caution": "caution", "none": "plain"}
CHECK_TONES: dict[Status, ReportTone] = {"passed": "good", "unclear": "caution", "failed": "bad"}

Blocks = Iterator[Block | ResultTable]


@dataclass(frozen=True, eq=False)
class Results:
    """Everything that the report's text and figures draw on."""

    analysis: Analysis
    candidate: Candidate
    tactics: tuple[Tactic, ...]
    top_tactics: tuple[Tactic, ...]  # the checks are about the top-ranked collection, whichever is on show
    partition: Partition
    links: tuple[Link, ...]
    regression: Regression | None
    groups: Comparison | None
    groups_refused: str  # why a group column gives no comparison
    stale: bool

    @classmethod
    def of(cls, study: Study) -> "Results":
        analysis, candidate = study.results()
        dataset, outcome = analysis.dataset, analysis.dataset.outcome
        taken = partition(candidate.collection, analysis.sequences)
        groups, refused = None, ""
        if dataset.groups is not None:
            try:
                groups = compare_groups(mix(taken), dataset.groups, outcome.classes if outcome else None)
            except InputError as error:
                refused = str(error)
        return cls(
            analysis=analysis,
            candidate=candidate,
            tactics=tactics_of(analysis, candidate, study.notes),
            top_tactics=tactics_of(analysis, analysis.candidates[0], study.notes),
            partition=taken,
            links=tactic_links(analysis, candidate),
            regression=regression(candidate, analysis.sequences, outcome) if outcome else None,
            groups=groups,
            groups_refused=refused,
            stale=study.stale,
        )

    @property
    def evidence(self) -> Evidence:
        return self.analysis.evidence or Evidence()

    @property
    def labels(self) -> list[str]:
        return [tactic.label for tactic in self.tactics]


def compose(results: Results, name_students: bool = False) -> Report:
    dataset, search = results.analysis.dataset, results.analysis.settings.search
    coding = results.analysis.sequences.coding
    parts = [
        *_summary(results),
        *_evidence(results),
        *_tactics(results),
        *_students(results, name_students),
        *_collections(results),
        *_data(results, name_students),
        *_methods(results),
    ]
    numbers = count(1)
    blocks = [Numbered(next(numbers), part) if isinstance(part, ResultTable) else part for part in parts]
    method = "Recommended method" if search.method == "recommended" else "Method as published"
    simulated = ["Simulated data"] * dataset.simulated
    return Report(
        title=f"Tactics in “{dataset.name}”",
        subtitle=" · ".join(
            [*simulated, method, f"{coding.level} level", f"τ = {coding.tau_text}", f"seed {search.seed}"]
        ),
        footer=" · ".join([f"TacticLens {__version__}", *simulated, "These results are associations, not causes."]),
        blocks=(*blocks, *_glossary(blocks)),
    )


def _summary(results: Results) -> Blocks:
    analysis, verdict = results.analysis, standing(results.analysis)
    yield Callout(verdict.headline, verdict.text, VERDICT_TONES[verdict.tone])
    if analysis.dataset.simulated:
        yield Paragraph("These students were made up by a program, and say nothing of real ones.", "Simulated data.")
    if results.stale:
        yield Paragraph("The study’s data or settings have changed since the analysis reported here.", "Out of date.")
    if (rank := analysis.candidates.index(results.candidate) + 1) > 1:
        text = f"The tactics shown are those ranked {rank}. The verdict and the checks are about those ranked first."
        yield Paragraph(text, "Another collection.")
    sizes = {
        "Students": len(analysis.sequences.students),
        "Actions": len(analysis.dataset.actions),
        "Sequences": len(analysis.sequences),
        "Tactics": len(results.tactics),
    }
    yield Tiles(tuple((apa.count(size), label) for label, size in sizes.items()))
    columns = [
        (glossary.TACTIC, results.labels),
        (glossary.Statistic("What students do", ""), [tactic.description for tactic in results.tactics]),
        (glossary.SHARE, [tactic.share for tactic in results.tactics]),
    ]
    yield result_table("The tactics that were found", columns)
    if analysis.dataset.outcome:
        yield link_table(results.links, results.labels, analysis.dataset.outcome.name)


def _evidence(results: Results) -> Blocks:
    analysis, evidence = results.analysis, results.evidence
    if not analysis.settings.evidence and not evidence.sweep:
        return
    yield Section("Evidence")
    for check in checks(analysis, [tactic.name for tactic in results.top_tactics]):
        yield Heading(check.question, check.answer, CHECK_TONES.get(check.status, "plain"))
        yield Paragraph(check.text)
        if check.key == "chance" and evidence.chance:
            yield Paragraph(could_have_missed(evidence.chance))
        if check.numbers:
            yield Paragraph("; ".join(statistic.phrase(value) for statistic, value in check.numbers) + ".", "Result:")
        yield Slot(check.key)
    if evidence.sweep:
        yield Heading("Do the tactics depend on τ and the level?")
        yield sweep_table(evidence.sweep, analysis.sequences.coding)
        yield Slot("recurrence")


def _tactics(results: Results) -> Blocks:
    yield Section("Tactics")
    yield Paragraph(
        "Each tactic is a hidden Markov model, and holds the sequences that it accounts for best. A model’s diagram "
        "alone can mislead, since other tactics take sequences away from it, so read it with the sequences it holds."
    )
    yield Key(results.analysis.sequences.alphabet)
    for tactic in results.tactics:
        yield Heading(tactic.name, f"{apa.share(tactic.share)} of sequences", tactic=tactic.index)
        used = f"It holds {apa.counted(tactic.count, 'sequence')} by {apa.counted(tactic.students, 'student')}."
        link = [results.links[tactic.index].sentence] if results.links else []
        yield Paragraph(" ".join([tactic.description, used, *link]))
        if tactic.notes:
            yield Paragraph(tactic.notes, "Notes.")
        if tactic.commonest:
            title = f"Commonest sequences ({apa.share(tactic.covered)} of those it holds)"
            yield Commonest(title, tactic, results.analysis.sequences.alphabet)
            if tactic.covered < TYPICAL:
                yield Slot("positions", tactic.index)
        yield Slot("model", tactic.index)


def _students(results: Results, name_students: bool) -> Blocks:
    analysis = results.analysis
    yield Section("Students")
    yield Slot("mixes")
    yield from (Slot("shares", first) for first in range(0, len(results.tactics), PLOTS))
    if shifts := shift_table(analysis.sequences, results.partition, results.labels):
        yield Slot("shift")
        yield shifts
    if analysis.dataset.groups is not None:
        yield Heading("Groups compared")
    if results.groups_refused:
        yield Paragraph(results.groups_refused)
    if results.groups:
        yield Paragraph(group_summary(results.groups, [tactic.name for tactic in results.tactics]))
        yield group_table(results.groups, results.labels)
        yield Slot("groups")
    if name_students:
        yield Heading("Student by student")
        predicted = results.regression.predicted if results.regression else None
        numbers = [str(tactic.index + 1) for tactic in results.tactics]
        students = student_table(analysis.dataset, results.partition, numbers, predicted)
        yield replace(students, note=f"The numbered columns are the tactics: {'; '.join(results.labels)}.")


def _collections(results: Results) -> Blocks:
    outcome = results.analysis.dataset.outcome
    yield Section("Ranking and regression" if outcome else "Ranking")
    yield ranking_table(results.analysis, RANKED)
    if results.regression and outcome:
        yield regression_table(results.regression, results.labels, outcome.name)


def _data(results: Results, name_students: bool) -> Blocks:
    dataset, sequences = results.analysis.dataset, results.analysis.sequences
    yield Section("Data")
    if dataset.check is not None:
        yield check_table(dataset.check, ids=name_students)
    patterns = sequences.patterns
    uses = np.bincount(patterns.values, np.repeat(sequences.counts, patterns.lengths), len(sequences.alphabet))
    columns = [
        (glossary.Statistic("Symbol", ""), sequences.alphabet.letters),
        (glossary.Statistic("Meaning", ""), [symbol.name for symbol in sequences.alphabet.symbols]),
        (glossary.Statistic("Actions", "", apa.count), uses),
        (glossary.Statistic("Share of actions", "", apa.share), uses / uses.sum()),
    ]
    left_out = f"In no sequence, for having no {sequences.coding.level}: {apa.counted(sequences.left_out, 'action')}."
    yield result_table("Symbols", columns, left_out if sequences.left_out else "")


def _methods(results: Results) -> Blocks:
    yield Section("Methods")
    yield Paragraph(methods_paragraph(results.analysis))
    yield Paragraph(CITATION, "Reference.")


def _glossary(blocks: Sequence[Block]) -> Iterator[Block]:
    """The meaning of each table's numbers, which the window gives on pointing and paper cannot."""
    yield Section("What the numbers mean")
    seen = set()
    for block in (block for block in blocks if isinstance(block, Numbered)):
        for column in block.table.columns:
            statistic = column.statistic
            if statistic.numeric and statistic.meaning and statistic.meaning not in seen:
                seen.add(statistic.meaning)
                yield Paragraph(f"(Table {block.number}). {statistic.meaning}", statistic.label, quiet=True)
