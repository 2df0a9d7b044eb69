"""How actions become sequences, as command-line options, and back."""

import argparse
from typing import get_args

from core.data.actions import Level
from core.data.dataset import Dataset
from core.errors import InputError
from core.sequences.alphabet import Coding


def add_coding_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("sequences")
    group.add_argument(
        "--level", choices=get_args(Level), help="what one sequence spans (default: the finest there is)"
    )
    group.add_argument(
        "--tau",
        metavar="SECONDS",
        type=parse_tau,
        help=f"where a short action ends and a long one begins (default: {tau_text(Coding().tau)}); "
        "3:10 makes three bands, and none ignores durations",
    )
    group.add_argument(
        "--type-tau",
        metavar="TYPE=SECONDS",
        type=parse_type_tau,
        action="append",
        default=[],
        help="a τ of its own for one action type",
    )


def coding_from(args: argparse.Namespace, dataset: Dataset) -> Coding:
    usual = () if dataset.untimed else Coding().tau
    return checked_coding(Coding(args.level, usual if args.tau is None else args.tau, tuple(args.type_tau)), dataset)


def checked_coding(coding: Coding, dataset: Dataset) -> Coding:
    types = [kind.name for kind in dataset.actions.types]
    for name, _ in coding.type_tau:
        if name not in types:
            raise InputError(f"This log has no action type “{name}” to give a τ. Its types are: {', '.join(types)}.")
    return coding


def parse_type_tau(text: str) -> tuple[str, tuple[float, ...]]:
    name, _, seconds = text.rpartition("=")
    if not name:
        raise InputError(f"Write an action type's own τ as TYPE=SECONDS, such as hint=4, not {text!r}.")
    return name.removeprefix("\\"), parse_tau(seconds)


def parse_tau(text: str) -> tuple[float, ...]:
    # A colon parts the two cuts, since 2,5 is one number in much of the world.
    try:
        return () if text.lower() == "none" else tuple(float(cut) for cut in text.split(":"))
    except ValueError:
        raise InputError(f"τ must be seconds such as 6 or 2.5, two cuts such as 3:10, or none, not {text!r}.") from None


def tau_text(tau: tuple[float, ...]) -> str:
    return ":".join(str(float(cut)).removesuffix(".0") for cut in tau) or "none"


def type_tau_texts(coding: Coding) -> list[str]:
    # A backslash keeps a name that begins with a dash from being taken for an option.
    return ["\\" * name.startswith(("-", "\\")) + f"{name}={tau_text(tau)}" for name, tau in coding.type_tau]
