"""How actions become sequences, as command-line options, and back."""

import argparse
from dataclasses import replace
from typing import get_args

from app.arguments.numbers import whole_number
from core.analysis.advice import advice_on, usual_coding
from core.data.actions import Level
from core.data.dataset import Dataset
from core.errors import InputError
from core.sequences.alphabet import Coding
from core.wording.advice import advice_text, fix_text


def add_coding_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("sequences")
    group.add_argument(
        "--level",
        choices=get_args(Level),
        help="what one sequence spans (default: the finest that is not nearly all single actions)",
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
    group.add_argument("--collapse-repeats", action="store_true", help="count a run of one symbol once")
    group.add_argument("--min-length", metavar="N", type=whole_number, default=1, help="drop shorter sequences")
    group.add_argument("--max-length", metavar="N", type=whole_number, help="keep only the first N actions of each")


def coding_from(args: argparse.Namespace, dataset: Dataset) -> Coding:
    """What is not given is the usual for these data."""
    usual = Coding() if args.level and args.tau is not None else usual_coding(dataset)
    coding = Coding(
        level=args.level or usual.level,
        tau=args.tau if args.tau is not None else () if dataset.untimed else usual.tau,
        type_tau=tuple(args.type_tau),
        collapse=args.collapse_repeats,
        shortest=args.min_length,
        longest=args.max_length,
    )
    return checked_coding(coding, dataset)


def coding_arguments(coding: Coding) -> list[str]:
    """The options that `coding_from` reads back as `coding`."""
    words = ["--level", coding.level] if coding.level else []
    words += ["--tau", tau_text(coding.tau), *(f"--type-tau={own}" for own in type_tau_texts(coding))]
    words += ["--collapse-repeats"] if coding.collapse else []
    words += ["--min-length", str(coding.shortest)] if coding.shortest > 1 else []
    return words + (["--max-length", str(coding.longest)] if coding.longest else [])


def advice_lines(args: argparse.Namespace, dataset: Dataset, coding: Coding) -> list[str]:
    """Why the level or τ is not the usual one, and what still speaks against the coding."""
    plain = replace(
        coding, level=args.level, tau=coding.tau if args.tau is not None or dataset.untimed else Coding().tau
    )
    lines = []
    for advice in advice_on(dataset, plain):
        if advice.reading is None:  # the data check tells of the others
            is_left_open = args.level is None if advice.kind == "single-actions" else args.tau is None
            done = "Done for you" if is_left_open else "Better"
            lines.append(advice_text(advice, plain) + (f" {done}: {fix_text(advice)}." if advice.coding else ""))
    return lines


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
