"""The one way that numbers and names are written, in APA style, so that the window and the report agree."""

import math
from collections.abc import Iterable

MISSING = "—"


def number(value: float, places: int | None = None) -> str:
    """With these decimal `places`, or else with those that suit it alone."""
    return f"{value:z,.{decimals([value]) if places is None else places}f}"


def decimals(values: Iterable[float]) -> int:
    """For numbers that stand together: two, or as many as show two digits of a middling one, whatever their scale."""
    sizes = sorted(abs(value) for value in values if math.isfinite(value) and abs(value) >= 1e-9)
    return max(2, 1 - math.floor(math.log10(sizes[len(sizes) // 2]))) if sizes else 2


def fixed(value: float) -> str:
    """For statistics without a unit, such as t and g."""
    return f"{value:z.2f}"


def bounded(value: float) -> str:
    """For what cannot exceed 1, such as r and R², and so has no leading zero."""
    text = fixed(value)
    return text.replace("0.", ".", 1) if text.lstrip("-").startswith("0.") else text


def p_value(value: float) -> str:
    if value < 0.001:
        return "< .001"
    return "> .999" if value > 0.999 else f"{value:.3f}".removeprefix("0")


def share(value: float) -> str:
    """A fraction as a percentage that reads as none or all only if it is."""
    text = f"{value:.1%}"
    if 1e-9 < value < 1 - 1e-9:
        return {"0.0%": "< 0.1%", "100.0%": "> 99.9%"}.get(text, text)
    return text


def points(value: float) -> str:
    """A difference between two shares, in percentage points."""
    return f"{100 * value:+z.1f}"


def count(value: float) -> str:
    return f"{value:z,.0f}"


def counted(value: int, noun: str) -> str:
    """Such as "1 student" and "1,399 students"."""
    return f"{count(value)} {noun}{'' if value == 1 else 's'}"


def equation(symbol: str, text: str) -> str:
    """Such as "r = .45" and "p < .001"."""
    return f"{symbol} {text}" if text.startswith(("<", ">")) else f"{symbol} = {text}"


def quoted(text: str) -> str:
    """In quotation marks, without any that it has itself: a tactic may be called Mostly “Quiz”."""
    return f"“{text.replace('“', '').replace('”', '')}”"
