"""A table as LaTeX, in APA style. It needs the package booktabs."""

import re
from collections.abc import Iterable, Sequence

from core.report.blocks import runs

_ESCAPES = str.maketrans(
    {
        **{mark: "\\" + mark for mark in "&%$#_{}"},
        **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"},
        **{"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", '"': r"\textquotedbl{}"},
        # pdfLaTeX knows no Greek and few signs.
        **{
            "τ": r"$\tau$",
            "β": r"$\beta$",
            "χ": r"$\chi$",
            "η": r"$\eta$",
            "ρ": r"$\rho$",
            "Δ": r"$\Delta$",
            "²": "$^2$",
        },
        **{"−": "$-$", "→": r"$\rightarrow$", "≥": r"$\geq$", "≤": r"$\leq$", "≈": r"$\approx$", "✓": r"$\surd$"},
    }
)
LONG = 30  # letters: a column of longer texts is wrapped


def latex_table(
    title: str, header: Sequence[str], rows: Iterable[Sequence[str]], numeric: Sequence[bool], note: str = ""
) -> str:
    body = list(rows)
    is_long = [any(len(row[place]) > LONG for row in body) and not numeric[place] for place in range(len(header))]
    wrapped = f"p{{{(0.8 if all(is_long[1:]) else 0.45) / max(1, sum(is_long)):.2f}\\linewidth}}"
    columns = "".join(
        wrapped if long else "r" if number else "l" for long, number in zip(is_long, numeric, strict=True)
    )
    lines = [
        r"\begin{table}",
        rf"\caption{{{_styled(title)}}}",
        r"\centering",
        rf"\begin{{tabular}}{{{columns}}}",
        r"\toprule",
        " & ".join(_styled(label, header=True) for label in header) + r" \\",
        r"\midrule",
        *(" & ".join(map(_cell, row, numeric)) + r" \\" for row in body),
        r"\bottomrule",
        r"\end{tabular}",
        *([rf"\par\smallskip\raggedright\footnotesize\textit{{Note.}} {_styled(note)}"] if note else []),
        r"\end{table}",
    ]
    return "% Needs \\usepackage{booktabs}\n" + "\n".join(lines) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"\s+", " ", text).translate(_ESCAPES)


def _cell(text: str, is_number: bool) -> str:
    return _escaped(text.replace("-", "−") if is_number else text)


def _styled(text: str, header: bool = False) -> str:
    return "".join(
        rf"\textit{{{_escaped(piece)}}}" if symbol else _escaped(piece) for piece, symbol in runs(text, header)
    )
