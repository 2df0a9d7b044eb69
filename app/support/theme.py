"""The colours of the window and its figures, as plain values."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import cycle
from typing import TYPE_CHECKING

from PySide6.QtGui import QColor, QFont, QGuiApplication

if TYPE_CHECKING:
    from core.sequences.alphabet import Alphabet


@dataclass(frozen=True)
class Theme:
    """Colours as #rrggbb. Figures take one as an argument, so that an export can be drawn on PAPER."""

    window: str  # behind the cards
    surface: str  # cards, tables and figures
    subtle: str  # quiet fills: table headers, hover, tracks
    border: str
    grid: str
    text: str
    muted: str  # secondary text and axes
    faint: str  # disabled text, and marks that only give context
    accent: str
    accent_soft: str  # selections
    good: str
    good_soft: str
    caution: str
    caution_soft: str
    bad: str
    bad_soft: str


LIGHT = Theme(
    window="#f4f5f8",
    surface="#ffffff",
    subtle="#eef0f4",
    border="#d9dde5",
    grid="#e8ebf0",
    text="#1b2130",
    muted="#5a6477",
    faint="#a3abba",
    accent="#4353d0",
    accent_soft="#e5e8fb",
    good="#13734f",
    good_soft="#e0f3ea",
    caution="#8a5800",
    caution_soft="#fdf1d6",
    bad="#b3261e",
    bad_soft="#fce8e6",
)
DARK = Theme(
    window="#14171e",
    surface="#1d212b",
    subtle="#282d3a",
    border="#363d4d",
    grid="#2b313e",
    text="#e7eaf0",
    muted="#a1aabb",
    faint="#646d80",
    accent="#93a0ff",
    accent_soft="#2d3459",
    good="#62d0a0",
    good_soft="#18352c",
    caution="#f0c05f",
    caution_soft="#3a3019",
    bad="#ff938a",
    bad_soft="#422426",
)
PAPER = replace(LIGHT, window="#ffffff")
GREYSCALE = replace(
    PAPER,
    subtle="#f0f0f0",
    border="#dddddd",
    grid="#e8e8e8",
    text="#000000",
    muted="#404040",
    faint="#aaaaaa",
    accent="#333333",
)

# Symbols and tactics keep their colours in every theme, so all are mid-toned enough for both backgrounds.
TACTIC_COLOURS = ("#16aea3", "#7a4fc2", "#ff5f94", "#e0b52e", "#348829", "#8ecbf0", "#a3233f", "#747067")
HUES = {
    "Blue": "#1f6fc0", "Orange": "#e0700d", "Green": "#0f9070", "Magenta": "#b5478f", "Yellow": "#c7a500",
    "Purple": "#6b4bb8", "Sky blue": "#2aa7cf", "Red": "#b8352f", "Olive": "#6a8f1f", "Brown": "#80583a",
    "Grey": "#5d6b7d", "Pink": "#e0607e",
}  # fmt: skip
_USUAL_HUES = {"attempt": HUES["Blue"], "hint": HUES["Orange"]}
_WRONG_HUES = ("#b8352f", "#b5478f", "#80583a", "#e0607e")  # nobody reads green as a mistake
_TINT = {"short": 0.62, "medium": 0.32, "long": 0.0, "": 0.0}


def current() -> Theme:
    """The theme that the window is wearing."""
    return DARK if QGuiApplication.palette().window().color().name() == DARK.window else LIGHT


def tactic_colour(place: int) -> str:
    """For a tactic's `colour`."""
    return TACTIC_COLOURS[place % len(TACTIC_COLOURS)]


def symbol_colours(alphabet: "Alphabet") -> tuple[str, ...]:
    """One colour per symbol: a hue for its action type, paler the shorter it is."""
    types = list(dict.fromkeys(symbol.type for symbol in alphabet.symbols))
    hues = {kind.name: _USUAL_HUES[kind.name] for kind in types if kind.name in _USUAL_HUES}
    hues |= dict(zip((kind.name for kind in types if kind.sounds_wrong), cycle(_WRONG_HUES)))
    hues |= {kind.name: kind.colour for kind in types if kind.colour}
    spare = [hue for hue in HUES.values() if hue not in hues.values()]
    others = [kind.name for kind in types if kind.name not in hues]
    hues |= {name: spare[i] if i < len(spare) else _further_hue(i) for i, name in enumerate(others)}
    return tuple(mix(hues[symbol.type.name], "#ffffff", _TINT[symbol.band]) for symbol in alphabet.symbols)


@lru_cache(maxsize=256)
def _further_hue(index: int) -> str:
    # Steps of the golden angle never repeat. With this many types it is the letters that tell them apart.
    return QColor.fromHslF(index * 0.381966 % 1, 0.5, 0.36 + 0.08 * (index % 3)).name()


@lru_cache(maxsize=1024)
def mix(colour: str, other: str, amount: float) -> str:
    """`colour`, moved `amount` (0 to 1) of the way towards `other`."""
    pairs = zip(bytes.fromhex(colour[1:]), bytes.fromhex(other[1:]), strict=True)
    return "#" + bytes(round(a + (b - a) * amount) for a, b in pairs).hex()


def contrast(colour: str, other: str) -> float:
    """The WCAG contrast ratio, from 1 to 21."""
    low, high = sorted((_luminance(colour), _luminance(other)))
    return (high + 0.05) / (low + 0.05)


def _luminance(colour: str) -> float:
    channels = (value / 255 for value in bytes.fromhex(colour[1:]))
    red, green, blue = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@lru_cache(maxsize=1024)
def ink(background: str) -> str:
    """The colour of text that reads best on `background`."""
    return max("#ffffff", "#000000", key=lambda colour: contrast(colour, background))


def letter_font(usual: QFont, letter: str) -> QFont:
    """Small letters slant and capitals are bold, since w and W otherwise differ in size alone."""
    chosen = QFont(usual)
    chosen.setItalic(letter.islower())
    chosen.setBold(not letter.islower())
    return chosen
