"""An analysis's settings as command-line options, and back."""

import argparse
from collections.abc import Sequence
from typing import cast, get_args

from core.analysis.settings import Settings
from core.data.actions import Level
from core.data.dataset import Dataset
from core.errors import InputError
from core.hmm.model import MAX_STATES
from core.search.model import Method, Ranking, SearchSettings
from core.sequences.alphabet import Coding

FINEST = "finest"
DEFAULT = SearchSettings()


def add_coding_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("sequences")
    group.add_argument(
        "--level", choices=get_args(Level), help="what one sequence spans (default: the finest there is)"
    )
    group.add_argument(
        "--tau",
        metavar="SECONDS",
        type=_tau,
        help=f"where a short action ends and a long one begins (default: {_tau_text(Coding().tau)}); "
        "3:10 makes three bands, and none ignores durations",
    )
    group.add_argument(
        "--type-tau",
        metavar="TYPE=SECONDS",
        type=_type_tau,
        action="append",
        default=[],
        help="a τ of its own for one action type",
    )


def add_search_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("search and evidence")
    group.add_argument("--method", choices=get_args(Method), default=DEFAULT.method, help="default: %(default)s")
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
    group.add_argument("--seed", type=whole_number, default=DEFAULT.seed, help="default: %(default)s")
    group.add_argument("--no-evidence", action="store_true", help="search only, without the five checks")
    group.add_argument("--sweep", action="store_true", help="compare the usual values of τ and the log's levels")
    group.add_argument(
        "--compare",
        metavar=("LEVEL", "TAU"),
        nargs="+",
        action="append",
        default=[],
        help="add one setting to the comparison: LEVEL TAU, then any TYPE=SECONDS",
    )


def coding_from(args: argparse.Namespace, dataset: Dataset) -> Coding:
    usual = () if dataset.untimed else Coding().tau
    return _for_log(Coding(args.level, usual if args.tau is None else args.tau, tuple(args.type_tau)), dataset)


def settings_from(args: argparse.Namespace, dataset: Dataset) -> Settings:
    """Without the settings that `--sweep` stands for."""
    search = SearchSettings(args.method, args.ranking, args.hmms, args.states, args.seed)
    compared = tuple(_for_log(_compared(words), dataset) for words in args.compare)
    return Settings(coding_from(args, dataset), search, not args.no_evidence, compared)


def settings_arguments(settings: Settings) -> list[str]:
    """The options that `settings_from` reads back as `settings`. The main ones appear even at their default."""
    coding, search = settings.coding, settings.search
    words = ["--level", coding.level] if coding.level else []
    words += ["--tau", _tau_text(coding.tau), *(f"--type-tau={own}" for own in _type_tau_texts(coding))]
    words += ["--method", search.method, "--seed", str(search.seed)]
    if search.ranking:
        words += ["--ranking", search.ranking]
    if search.hmms != DEFAULT.hmms:
        words += ["--hmms", _span_text(search.hmms)]
    if search.states != DEFAULT.states:
        words += ["--states", _span_text(search.states)]
    if not settings.evidence:
        words.append("--no-evidence")
    for other in settings.sweep:
        words += ["--compare", other.level or FINEST, _tau_text(other.tau), *_type_tau_texts(other)]
    return words


def whole_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number of 0 or more")
    return int(text)


def _for_log(coding: Coding, dataset: Dataset) -> Coding:
    types = [kind.name for kind in dataset.actions.types]
    for name, _ in coding.type_tau:
        if name not in types:
            raise InputError(f"This log has no action type “{name}” to give a τ. Its types are: {', '.join(types)}.")
    return coding


def _type_tau(text: str) -> tuple[str, tuple[float, ...]]:
    name, _, seconds = text.rpartition("=")
    if not name:
        raise InputError(f"Write an action type's own τ as TYPE=SECONDS, such as hint=4, not {text!r}.")
    return name.removeprefix("\\"), _tau(seconds)


def _compared(words: Sequence[str]) -> Coding:
    if len(words) < 2 or words[0] not in (*get_args(Level), FINEST):
        raise InputError(f"--compare takes a level and a τ, such as --compare problem 8, not {' '.join(words)!r}.")
    level = None if words[0] == FINEST else cast(Level, words[0])
    return Coding(level, _tau(words[1]), tuple(map(_type_tau, words[2:])))


def _tau(text: str) -> tuple[float, ...]:
    # A colon parts the two cuts, since 2,5 is one number in much of the world.
    try:
        return () if text.lower() == "none" else tuple(float(cut) for cut in text.split(":"))
    except ValueError:
        raise InputError(f"τ must be seconds such as 6 or 2.5, two cuts such as 3:10, or none, not {text!r}.") from None


def _tau_text(tau: tuple[float, ...]) -> str:
    return ":".join(str(float(cut)).removesuffix(".0") for cut in tau) or "none"


def _type_tau_texts(coding: Coding) -> list[str]:
    # A backslash keeps a name that begins with a dash from being taken for an option.
    return ["\\" * name.startswith(("-", "\\")) + f"{name}={_tau_text(tau)}" for name, tau in coding.type_tau]


def _span(text: str) -> tuple[int, int]:
    first, _, last = text.partition("-")
    low, high = whole_number(first), whole_number(last or first)
    if not 2 <= low <= high <= MAX_STATES:
        raise argparse.ArgumentTypeError(f"give a number or a range within 2-{MAX_STATES}, not {text!r}")
    return low, high


def _span_text(span: tuple[int, int]) -> str:
    return f"{span[0]}-{span[1]}"
