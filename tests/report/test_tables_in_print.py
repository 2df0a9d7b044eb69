"""Tables as a paper prints them."""

import re

import numpy as np
import pytest

from core import apa
from core.answers.actions import action_table
from core.answers.periods import by_period
from core.report.blocks import Numbered, Paragraph
from core.report.content import compose
from core.report.fitting import fitted
from core.report.latex import latex_table
from core.report.parts import ReportChoices
from core.study.model import Study
from core.tactics.tactics import TacticNote, Tactics
from core.wording.glossary import Statistic
from core.wording.table import ResultColumn


@pytest.fixture(scope="module")
def report(small_search):
    analysis = Study.of(small_search).analysis
    for index in range(small_search.leader.k):
        analysis = analysis.with_note(TacticNote(small_search.leader.number, index, f"Mostly “Quiz {index}”"))
    return compose(analysis, ReportChoices(name_students=True))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ([12.5, 0.004, None, -3], ["12.50", "0.00", "—", "-3.00"]),
        ([0.0123, 0.00046, 0.5], ["0.012", "0.000", "0.500"]),
        ([(0.001, 0.02), (-0.0004, 0.003)], ["[0.0010, 0.0200]", "[-0.0004, 0.0030]"]),
    ],
)
def test_numbers_in_a_column_share_their_decimals(values, expected):
    column = ResultColumn(Statistic("", "", apa.number), values)
    assert [column.text(row) for row in range(len(values))] == expected


def test_so_do_those_of_every_table_in_a_report(report):
    tables = [block.table for block in report.blocks if isinstance(block, Numbered)]
    assert len(tables) > 10
    for table in tables:
        for column, cells in zip(table.columns, zip(*table.rows, strict=True), strict=True):
            numbers = re.findall(r"\d[\d,]*\.?\d*|\.\d+", " ".join(cells)) if column.statistic.numeric else []
            assert len({len(number.partition(".")[2]) for number in numbers}) <= 1, (table.title, cells)


def test_quotation_marks_never_double(report):
    texts = [block.text for block in report.blocks if isinstance(block, Paragraph)]
    texts += [block.table.note for block in report.blocks if isinstance(block, Numbered)]
    assert any("“Mostly Quiz" in text for text in texts)
    assert [text for text in texts if re.search("“[^”]*[“‘]|[”’]”", text)] == []


def test_the_action_table_counts_each_tactics_actions(small_search):
    tactics = Study.of(small_search).analysis.tactics()
    table, sequences = action_table(tactics), tactics.sequences
    names = [symbol.name for symbol in sequences.alphabet.symbols]
    for tactic in tactics:
        own = sequences.pattern[tactics.partition.of_sequence == tactic.index]
        symbols = np.concatenate([sequences.patterns[pattern] for pattern in own])
        expected = [np.mean(symbols == names.index(name)) for name in table.columns[0].values]
        assert table.columns[1 + tactic.index].values == pytest.approx(expected)
    holders = table.behind(0).pick(sequences, tactics.partition)
    first = names.index(table.columns[0].values[0])
    assert holders.tolist() == [first in sequences.patterns[pattern] for pattern in sequences.pattern]


def test_latex_keeps_the_users_text_as_text():
    rows = [[r"[a] 50% \input{x} a_b & #$~^", "-1.50"], ["τ", "< .001"]]
    assert latex_table("R² by group", ["Name", "p"], rows, [False, True], "N = 3.").splitlines()[1:] == [
        r"\begin{table}",
        r"\caption{\textit{R$^2$} by group}",
        r"\centering",
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"Name & \textit{p} \\",
        r"\midrule",
        r"{[}a{]} 50\% \textbackslash{}input\{x\} a\_b \& \#\$\textasciitilde{}\textasciicircum{} & $-$1.50 \\",
        r"$\tau$ & \textless{} .001 \\",
        r"\bottomrule",
        r"\end{tabular}",
        r"\par\smallskip\raggedright\footnotesize\textit{Note.} \textit{N} = 3.",
        r"\end{table}",
    ]


def test_latex_stacks_long_headings_and_sets_a_wide_table_smaller():
    text = latex_table("T", ["★ Quick hints, then quick attempt"] * 8, [["1.0"] * 8], [True] * 8)
    assert r"\shortstack[r]{$\star$ Quick\\hints, then\\quick\\attempt}" in text
    assert r"\centering\footnotesize" in text


@pytest.mark.parametrize("count", [5, 6])
def test_many_tactics_are_numbered_above_their_columns_and_named_in_the_note(small_search, count):
    tactics = Tactics(small_search, small_search.ladder[count - 1])
    table = fitted(by_period(tactics, True).table, tactics)
    assert len(tactics) == count
    assert table.header[-count:] == (list(tactics.labels) if count == 5 else list("123456"))
    assert all((label in table.note) == (count == 6) for label in tactics.labels)
