"""The command line that repeats a study's analysis."""

import os
import re
import shlex
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from app.arguments.reading import reading_arguments
from app.arguments.settings import settings_arguments
from core.analysis.settings import allowed_settings
from core.errors import InputError
from core.sequences.alphabet import Coding
from core.study.model import Study

OUT = "tacticlens-results"
_BARE = re.compile(r"[\w:=./\\-]+")
_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["“”„$`]|\\$')
_SINGLE_QUOTE = re.compile("['‘’‚‛]")


def command_for(study: Study) -> str:
    """Return the line that repeats the analysis, quoted for this system's terminal."""
    words = [*_program(), *arguments_for(study)]
    return windows_line(words) if os.name == "nt" else shlex.join(words)


def _program() -> list[str]:
    """Return the words that start this very copy of TacticLens from any folder, whatever is on the PATH."""
    beside_python = Path(sys.executable).parent
    launchers = (
        beside_python / "TacticLens.com",  # the Windows installer's; the .exe beside it has no console
        beside_python / "tacticlens.exe",  # pip's on Windows, which run.py uses too
        beside_python / "tacticlens",  # pip's elsewhere, and the Linux package's
        beside_python.parent.parent.parent / "MacOS" / "TacticLens",  # from Resources/runtime/bin in the Mac's bundle
    )
    launcher = next(filter(os.path.isfile, launchers), None)
    return [str(launcher)] if launcher else [sys.executable, "-P", "-m", "app.cli.main"]


def arguments_for(study: Study) -> list[str]:
    """For the results on show, even if the study has changed since; before any search, for the one that is set up."""
    analysis, search = study.analysis, study.analysis.search
    dataset = search.dataset if search else analysis.dataset
    if dataset is None or dataset.recipe is None or not dataset.recipe.log.paths or dataset.recipe.log.stand_in:
        raise InputError("This study does not say which files it was read from, so no command can repeat it.")
    settings = search.settings if search else allowed_settings(analysis.settings, dataset)
    own = {outcome.label for outcome in dataset.students.outcomes}
    tested = search.findings.outcomes if search else analysis.tested
    earlier = [f"--also-tested={each.label}" for each in tested if each.label not in own]
    types = {kind.name for kind in dataset.actions.types}

    def in_force(coding: Coding) -> Coding:
        return replace(coding, type_tau=tuple(own for own in coding.type_tau if own[0] in types))

    # Left open, the level might now be guessed otherwise.
    coding = replace(in_force(settings.coding), level=settings.coding.level or dataset.actions.levels[0])
    settings = replace(settings, coding=coding, sweep=tuple(map(in_force, settings.sweep)))
    return ["analyze", *reading_arguments(dataset.recipe), *settings_arguments(settings), *earlier, "--out", OUT]


def windows_line(words: Sequence[str]) -> str:
    """Return the words as a line for PowerShell, in a form that Command Prompt reads too wherever there is one."""

    def quoted(word: str) -> str:
        if _BARE.fullmatch(word):
            return word
        if _LIVE_IN_DOUBLE_QUOTES.search(word):
            return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
        return f'"{word}"'

    line = " ".join(map(quoted, words))
    # PowerShell takes a quoted program for mere text, unless it is told to call it.
    return line if _BARE.fullmatch(words[0]) else f"& {line}"
