from itertools import combinations

import numpy as np
import pytest

from app.shell.launch import open_window
from app.support import theme
from core.data.actions import ATTEMPT, HINT, ActionType
from core.sequences.alphabet import Alphabet, Coding

# Linear RGB as seen without red cones and without green ones (Viénot, Brettel and Mollon, 1999).
SIGHTS = {
    "usual": np.eye(3),
    "protan": np.array([[0.11238, 0.88762, 0], [0.11238, 0.88762, 0], [0.00401, -0.00401, 1]]),
    "deutan": np.array([[0.29275, 0.70725, 0], [0.29275, 0.70725, 0], [-0.02234, 0.02234, 1]]),
}


def lab(colour, sight):
    rgb = (np.array(list(bytes.fromhex(colour[1:]))) / 255) ** 2.2
    to_xyz = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])
    x, y, z = np.cbrt(to_xyz @ (SIGHTS[sight] @ rgb).clip(0, 1) / to_xyz.sum(axis=1))
    return np.array([116 * y - 16, 500 * (x - y), 200 * (y - z)])


def alphabet(others, tau=(6.0,)):
    types = [ATTEMPT, HINT, *(ActionType(f"type {i}", f"t{i}") for i in range(others))]
    return Alphabet.of(types, Coding(tau=tau))


@pytest.mark.parametrize("sight", SIGHTS)
@pytest.mark.parametrize("colours", [theme.TACTIC_COLOURS, theme.symbol_colours(alphabet(0))])
def test_colours_stay_apart_for_colour_blind_readers(colours, sight):
    assert min(np.linalg.norm(lab(a, sight) - lab(b, sight)) for a, b in combinations(colours, 2)) > 15


def test_every_symbol_has_its_own_colour_and_a_readable_letter():
    colours = theme.symbol_colours(alphabet(28, (3.0, 9.0)))
    assert len(set(colours)) == 90
    assert min(theme.contrast(colour, theme.ink(colour)) for colour in colours + theme.TACTIC_COLOURS) >= 4.5


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK])
def test_text_is_readable_on_every_ground(look):
    pairs = [(ink, ground) for ink in ("text", "muted", "accent") for ground in ("window", "surface", "subtle")]
    pairs += [(ink, f"{tone}_soft") for tone in ("accent", "good", "caution", "bad") for ink in (tone, "text")]
    assert min(theme.contrast(getattr(look, ink), getattr(look, ground)) for ink, ground in pairs) >= 4.5


def test_the_chosen_look_is_worn_and_remembered(window):
    window.menus.actions["dark"].trigger()
    assert window.grab().toImage().pixelColor(1270, 700).name() == theme.DARK.window
    later = open_window()
    assert later.menus.actions["dark"].isChecked()
    assert theme.current() is theme.DARK
    later.close()
    later.deleteLater()
