"""A table as LaTeX, in APA style. It needs the package booktabs."""

import re
import textwrap
from collections.abc import Iterable, Sequence

from core.report.blocks import runs

_ESCAPES = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "&%$#_{}"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': r"\textquotedbl{}"},
        # pdfLaTeX knows no Greek and few signs.
        **{"τ": r"$\tau$", "β": r"$\beta$", "χ": r"$\chi$", "η": r"$\eta$", "ρ": r"$\rho$", "α": r"$\alpha$"},
        **{"Δ": r"$\Delta$", "²": "$^2$", "★": r"$\star$"},
        **{"−": "$-$", "→": r"$\rightarrow$", "≥": r"$\geq$", "≤": r"$\leq$", "≈": r"$\approx$", "✓": r"$\surd$"},
    }
)
LONG = 30  # letters: a column of longer texts is wrapped
HEADING = 12  # letters on one line of a column's title
LINE = 78  # letters, about, across a page at the usual size


def latex_table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[bool], note: str = ""
) -> str:
    body = list(rows)
    columns, is_wide = _columns(header, body, numeric)
    lines = [
        r"\begin{table}",
        rf"\caption{{{_styled(title)}}}",
        r"\centering\footnotesize\setlength{\tabcolsep}{3pt}" if is_wide else r"\centering",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(map(_heading, header, numeric)) + r" \\",
        r"\midrule",
        *(" & ".join(map(_cell, row, numeric)) + r" \\" for row in body),
        r"\bottomrule",
        r"\end{tabular}",
        *([rf"\par\smallskip\raggedright\footnotesize\textit{{Note.}} {_styled(note)}"] if note else []),
        r"\end{table}",
    ]
    return "% Needs \\usepackage{booktabs}\n" + "\n".join(lines) + "\n"


def _columns(header: Sequence[str], body: Sequence[Sequence[str]], numeric: Sequence[bool]) -> tuple[str, bool]:
    """How LaTeX is to set them, and whether they need smaller type. Those of long texts share the room that is left."""
    is_long = [any(len(row[place]) > LONG for row in body) and not numeric[place] for place in range(len(header))]
    sizes = [
        max([*map(len, _lines(title)), *(len(row[at]) for row in body)], default=0) for at, title in enumerate(header)
    ]
    taken = 2 * len(header) + sum(size for size, long in zip(sizes, is_long, strict=True) if not long)
    is_wide = taken + LONG * sum(is_long) > LINE
    left = 1 - taken / (1.25 * LINE if is_wide else LINE)
    wrapped = f"p{{{max(0.15, left / max(1, sum(is_long))):.2f}\\linewidth}}"
    columns = "".join(
        wrapped if long else "r" if number else "l" for long, number in zip(is_long, numeric, strict=True)
    )
    return columns, is_wide


def _lines(title: str) -> list[str]:
    return textwrap.wrap(title, HEADING, break_long_words=False)


def _heading(title: str, is_number: bool) -> str:
    lines = [_styled(line, header=True) for line in _lines(title)]
    stacked = r"\\".join(lines)
    return rf"\shortstack[{'r' if is_number else 'l'}]{{{stacked}}}" if len(lines) > 1 else stacked


def _escaped(text: str) -> str:
    return re.sub(r"\s+", " ", text).translate(_ESCAPES)


def _cell(text: str, is_number: bool) -> str:
    return _escaped(text.replace("-", "−") if is_number else text)


def _styled(text: str, header: bool = False) -> str:
    return "".join(
        rf"\textit{{{_escaped(piece)}}}" if symbol else _escaped(piece) for piece, symbol in runs(text, header)
    )
