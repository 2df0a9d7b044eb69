"""The command line that repeats a study's analysis."""

import os
import re
import shlex
from collections.abc import Sequence
from dataclasses import replace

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
    """Quoted for this system's terminal."""
    words = ["tacticlens", *arguments_for(study)]
    return windows_line(words) if os.name == "nt" else shlex.join(words)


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
    """For PowerShell, and in a form that Command Prompt reads too wherever there is one."""

    def quoted(word: str) -> str:
        if _BARE.fullmatch(word):
            return word
        if _LIVE_IN_DOUBLE_QUOTES.search(word):
            return "'" + _SINGLE_QUOTE.sub(r"\g<0>\g<0>", word) + "'"
        return f'"{word}"'

    return " ".join(map(quoted, words))
