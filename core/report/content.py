"""What the report says, from the same sentences and tables as the window."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count

import numpy as np

from core import apa
from core.answers.actions import ActionAnswer, action_table, numbered_note
from core.answers.checks import Status, checks, could_have_missed
from core.answers.choice import about_the_choice
from core.answers.links import LinkAnswer, links_of
from core.answers.own import own_of
from core.answers.ranking import collection_name, outcomes_table, ranking_table, sweep_table
from core.answers.regression import regression_of
from core.answers.results import results_paragraph
from core.answers.sample import describe_sample
from core.answers.splits import splits_of
from core.answers.students import student_table
from core.answers.verdict import standing
from core.report.blocks import (
    Block,
    Callout,
    Commonest,
    FigureSlot,
    Heading,
    Key,
    Numbered,
    Paragraph,
    Report,
    ReportTone,
    Section,
    Tiles,
)
from core.report.fitting import fitted
from core.report.further import SECTIONS, asked_sections, further_answers
from core.report.parts import ReportChoices
from core.study.model import Analysis
from core.tactics.tactics import Tactics
from core.wording import glossary
from core.wording.data_check import check_table
from core.wording.methods import methods_parts
from core.wording.references import references_in
from core.wording.table import ResultTable, result_table

RANKED = 5  # collections listed
VERDICT_TONES: dict[str, ReportTone] = {"finding": "good", "caution": "caution", "none": "plain"}
CHECK_TONES: dict[Status, ReportTone] = {"passed": "good", "unclear": "caution", "failed": "bad"}

Blocks = Iterator[Block | ResultTable]


def compose(analysis: Analysis, choices: ReportChoices) -> Report:
    """Of the collection on show. Unless students are to be named, pass an analysis whose text is masked."""
    tactics = analysis.tactics()
    search, links, leader = tactics.search, links_of(tactics), analysis.tactics(tactics.search.leader)
    # These are generators, so a part that is left out costs nothing.
    parts = {
        "summary": _summary(links),
        "evidence": _evidence(leader),
        "tactics": _tactics(links),
        "students": _students(links, choices.name_students),
        **{section.lower(): _further(tactics, section) for section in SECTIONS},
        "collections": _collections(analysis),
        "data": _data(tactics, choices.name_students),
        "paper": _for_a_paper(links if tactics.rank == 1 else links_of(leader), choices),
    }
    chosen = chain(_cautions(analysis), *(part for name, part in parts.items() if name in choices.parts))
    numbers = count(1)
    blocks = [Numbered(next(numbers), each) if isinstance(each, ResultTable) else each for each in chosen]
    simulated = ["Simulated data"] if tactics.simulated else []
    settings = [f"Method: {search.method.caption}", f"{search.coding.level} level", search.coding.tau_phrase]
    return Report(
        title=f"Tactics in {apa.quoted(tactics.dataset.name)}" + (f": {analysis.name}" if analysis.name else ""),
        subtitle=" · ".join([*simulated, *settings, f"seed {search.settings.search.seed}"]),
        footer=" · ".join([f"TacticLens {search.version}", *simulated, "These results are associations, not causes."]),
        blocks=(*blocks, *(_glossary(blocks, tactics) if "glossary" in choices.parts else ())),
    )


def _cautions(analysis: Analysis) -> Blocks:
    """What no part may be read without."""
    tactics = analysis.tactics()
    if tactics.simulated:
        yield Paragraph("These students were made up by a program, and say nothing of real ones.", "Simulated data.")
    if analysis.stale:
        yield Paragraph("The study’s data or settings have changed since the analysis reported here.", "Out of date.")
    if tactics.rank > 1:
        shown, checked = (collection_name(tactics.search, each) for each in (tactics.candidate, tactics.search.leader))
        text = f"The tactics shown are “{shown}”. The verdict and the checks are about “{checked}”."
        yield Paragraph(text, "Another collection.")


def _summary(links: LinkAnswer) -> Blocks:
    tactics, verdict = links.tactics, standing(links.tactics.search)
    yield Callout(verdict.headline, verdict.text, VERDICT_TONES[verdict.tone])
    if links.links and len(tactics) > 1:
        yield from (Paragraph(links.summary), links.table)
    sizes = {
        "Students": len(tactics.sequences.students),
        "Actions": len(tactics.dataset.actions),
        "Sequences": len(tactics.sequences),
        "Tactics": len(tactics),
    }
    yield Tiles(tuple((apa.count(size), label) for label, size in sizes.items()))
    columns = [
        (glossary.TACTIC, tactics.labels),
        (glossary.Statistic("What students do", ""), [tactic.description for tactic in tactics]),
        (glossary.SHARE, [tactic.share for tactic in tactics]),
    ]
    yield result_table("The tactics that were found", columns)
    if about := about_the_choice(tactics):
        yield Paragraph(" ".join(about), "Why these tactics?")


def _evidence(leader: Tactics) -> Blocks:
    """The checks are about the leading collection, whichever is on show."""
    search, evidence = leader.search, leader.search.evidence
    if (not search.settings.evidence or len(leader) == 1) and not evidence.sweep:
        return
    yield Section("Evidence")
    for check in checks(leader):
        yield Heading(check.question, check.answer, CHECK_TONES.get(check.status, "plain"))
        yield Paragraph(check.text, introduces=True)
        if check.key == "chance" and evidence.chance:
            yield Paragraph(could_have_missed(evidence.chance), introduces=True)
        if check.numbers:
            numbers = "; ".join(statistic.phrase(value) for statistic, value in check.numbers)
            yield Paragraph(f"{numbers}.", "Result:", introduces=True)
        yield FigureSlot(leader, check.key)
    if len(search.findings.outcomes) > 1:
        yield Heading("Which outcomes were tested?")
        yield outcomes_table(search.findings.outcomes)
    if evidence.sweep:
        yield Heading("Do the tactics depend on τ and the level?")
        yield sweep_table(evidence.sweep, search.coding)
        yield FigureSlot(leader, "recurrence")


def _tactics(links: LinkAnswer) -> Blocks:
    tactics = links.tactics
    yield Section("Tactics")
    yield Paragraph(
        "Each tactic holds a set of sequences, and has a hidden Markov model that describes them. A diagram alone can "
        "mislead, since it also allows sequences that other tactics hold, so read it with the commonest sequences.",
        introduces=True,
    )
    yield from (FigureSlot(ActionAnswer(tactics, "positions")), FigureSlot(ActionAnswer(tactics, "sequences")))
    yield fitted(action_table(tactics), tactics)
    yield Key(tactics.sequences.alphabet)
    for tactic in tactics:
        yield Heading(tactic.name, f"{apa.share(tactic.share)} of sequences", tactic=tactic)
        size = f"It holds {apa.counted(tactic.count, 'sequence')} by {apa.counted(tactic.students, 'student')}."
        link = [links.sentence(tactic.index)] if links.links else []
        yield Paragraph(" ".join([tactic.description, size, *link]), introduces=True)
        if tactic.notes:
            yield Paragraph(tactic.notes, "Notes.")
        if tactic.commonest:
            title = f"Commonest sequences ({apa.share(tactic.covered)} of those it holds)"
            yield Commonest(title, tactic, tactics.sequences.alphabet)
        yield FigureSlot(tactics, "model", tactic.index)
    if own := own_of(tactics):
        yield from (Heading("Your own tactics"), Paragraph(own.summary), own.table)


def _students(links: LinkAnswer, name_students: bool) -> Blocks:
    tactics = links.tactics
    yield Section("Students")
    yield FigureSlot(tactics, "mixes")
    if links.links and not tactics.sequences.are_one_per_student:
        yield FigureSlot(tactics, "shares")
    if name_students:
        yield Heading("Student by student")
        numbers = [str(tactic.index + 1) for tactic in tactics]
        students = student_table(tactics.dataset, tactics.partition, numbers, tactics.predicted)
        yield replace(students, note=numbered_note(tactics))


def _further(tactics: Tactics, section: str) -> Blocks:
    answers, said = list(further_answers(tactics, section)), set()
    if answers:
        yield Section(section)
    for answer in answers:
        if isinstance(answer, str):
            yield Paragraph(answer)
        else:
            if answer.summary not in said:
                yield Paragraph(answer.summary, introduces=True)
            said.add(answer.summary)
            yield FigureSlot(answer)
            yield from (fitted(table, tactics) for table in answer.reported)


def _collections(analysis: Analysis) -> Blocks:
    tactics = analysis.tactics()
    regression = regression_of(tactics)
    has_terms = regression is not None and bool(regression.terms)
    yield Section("Collections and regression" if has_terms else "Collections")
    yield ranking_table(tactics.search, RANKED)
    if splits := splits_of(tactics, analysis.tactics):
        yield FigureSlot(splits)
    if regression and has_terms:
        yield regression.table


def _data(tactics: Tactics, name_students: bool) -> Blocks:
    dataset, sequences = tactics.dataset, tactics.sequences
    yield Section("Data")
    if sample := describe_sample(tactics):
        yield sample.table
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


def _for_a_paper(links: LinkAnswer, choices: ReportChoices) -> Blocks:
    parts = methods_parts(links.tactics.search, asked_sections(links.tactics, choices.parts))
    yield Section("Methods")
    yield from (Paragraph(text, f"{title}.") for title, text in parts)
    yield Section("Results")
    yield Paragraph(results_paragraph(links))
    yield Section("References")
    yield from (Paragraph(each, is_reference=True) for each in references_in(" ".join(text for _, text in parts)))


def _glossary(blocks: Sequence[Block], tactics: Tactics) -> Iterator[Block]:
    """The meaning of each table's numbers, which the window gives on pointing and paper cannot."""
    entries: dict[str, Paragraph] = {}
    for block in (block for block in blocks if isinstance(block, Numbered)):
        for statistic in (column.statistic for column in block.table.columns):
            if statistic.numeric and statistic.meaning:
                is_a_tactic = statistic.label in tactics.labels or statistic.label.isdecimal()
                lead = "A tactic’s column" if is_a_tactic else statistic.label
                entry = Paragraph(f"(Table {block.number}). {statistic.meaning}", lead, quiet=True)
                entries.setdefault(statistic.meaning, entry)
    if entries:
        yield Section("What the numbers mean")
        yield from entries.values()
