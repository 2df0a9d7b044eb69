"""An analysis's settings as command-line options, and back."""

import argparse
from collections.abc import Sequence
from typing import cast, get_args

from app.arguments.coding import (
    checked_coding,
    coding_arguments,
    coding_from,
    parse_tau,
    parse_type_tau,
    tau_text,
    type_tau_texts,
)
from app.arguments.numbers import whole_number
from core.analysis.settings import Settings
from core.data.actions import Level
from core.data.dataset import Dataset
from core.errors import InputError
from core.hmm.model import MAX_STATES
from core.search.methods import METHODS
from core.search.model import Ranking, SearchSettings
from core.sequences.alphabet import Coding

FINEST = "finest"
DEFAULT = SearchSettings()


def add_search_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("search and evidence")
    group.add_argument("--method", choices=METHODS, default=DEFAULT.method, help="default: %(default)s")
    group.add_argument(
        "--ranking", choices=get_args(Ranking), help="how collections are ranked (default: the method's)"
    )
    for option, what, default in (
        ("--hmms", "HMMs in a collection", DEFAULT.hmms),
        ("--states", "states in an HMM", DEFAULT.states),
    ):
        group.add_argument(
            option, metavar="FROM-TO", type=_span, default=_span_text(default), help=f"{what} (default: %(default)s)"
        )
    add_adopt_option(group)
    group.add_argument("--seed", type=whole_number, default=DEFAULT.seed, help="default: %(default)s")
    group.add_argument("--no-evidence", action="store_true", help="search only, without the checks")
    group.add_argument("--sweep", action="store_true", help="compare the usual values of τ and the log's levels")
    group.add_argument(
        "--compare",
        metavar=("LEVEL", "TAU"),
        nargs="+",
        action="append",
        default=[],
        help="add one setting to the comparison: LEVEL TAU, then any TYPE=SECONDS",
    )


def add_adopt_option(parser: argparse._ActionsContainer) -> None:
    text = "use this many tactics in place of the recommended number; the checks allow for the choice"
    parser.add_argument("--adopt", metavar="K", type=whole_number, help=text)


def require_adoptable(adopted: int | None, numbers: Sequence[int]) -> None:
    """`numbers` are those of the tactics that the search has a collection for."""
    if adopted is not None and adopted not in numbers:
        offer = f"Give {numbers[0]} to {numbers[-1]}." if numbers else "That takes a search by the Recommended method."
        raise InputError(f"There is no collection of {adopted} tactics to adopt. {offer}")


def add_tested_option(parser: argparse.ArgumentParser) -> None:
    text = "another outcome that you have tested on this log, for the p-values to allow for"
    parser.add_argument("--also-tested", metavar="NAME", action="append", default=[], help=text)


def settings_from(args: argparse.Namespace, dataset: Dataset) -> Settings:
    """Without the settings that `--sweep` stands for."""
    search = SearchSettings(args.method, args.ranking, args.hmms, args.states, args.seed)
    method = METHODS[search.method]
    require_adoptable(args.adopt, () if method.sees_outcome else method.grid(search)[0])
    compared = tuple(checked_coding(_compared(words), dataset) for words in args.compare)
    return Settings(coding_from(args, dataset), search, not args.no_evidence, compared, args.adopt)


def settings_arguments(settings: Settings) -> list[str]:
    """The options that `settings_from` reads back as `settings`. The main ones appear even at their default."""
    search = settings.search
    words = [*coding_arguments(settings.coding), "--method", search.method, "--seed", str(search.seed)]
    if search.ranking:
        words += ["--ranking", search.ranking]
    if search.hmms != DEFAULT.hmms:
        words += ["--hmms", _span_text(search.hmms)]
    if search.states != DEFAULT.states:
        words += ["--states", _span_text(search.states)]
    if settings.adopted:
        words += ["--adopt", str(settings.adopted)]
    if not settings.evidence:
        words.append("--no-evidence")
    for other in settings.sweep:
        words += ["--compare", other.level or FINEST, tau_text(other.tau), *type_tau_texts(other)]
    return words


def _compared(words: Sequence[str]) -> Coding:
    if len(words) < 2 or words[0] not in (*get_args(Level), FINEST):
        raise InputError(f"--compare takes a level and a τ, such as --compare problem 8, not {' '.join(words)!r}.")
    level = None if words[0] == FINEST else cast(Level, words[0])
    return Coding(level, parse_tau(words[1]), tuple(map(parse_type_tau, words[2:])))


def _span(text: str) -> tuple[int, int]:
    first, _, last = text.partition("-")
    low, high = whole_number(first), whole_number(last or first)
    if not 1 <= low <= high <= MAX_STATES:
        raise argparse.ArgumentTypeError(f"give a number or a range within 1-{MAX_STATES}, not {text!r}")
    return low, high


def _span_text(span: tuple[int, int]) -> str:
    return f"{span[0]}-{span[1]}"
