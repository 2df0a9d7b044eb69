"""Starting a search."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.dialogs.messages import Role, ask
from app.session import Session

if TYPE_CHECKING:
    from core.actions.dataset import Dataset
    from core.analysis.model import Settings
    from core.sequences.alphabet import Coding


def suited(settings: Settings, dataset: Dataset) -> Settings:
    """Without the choices that these data do not allow. Set-up shows these, and a search uses them.

    The choices themselves are kept until then, so that trying another column under Data does not lose them.
    """
    actions = dataset.actions

    def fit(coding: Coding) -> Coding:
        if coding.level not in (None, *actions.levels):
            coding = replace(coding, level=None)
        if actions.duration is None:
            return replace(coding, tau=(), type_tau=())
        names = {kind.name for kind in actions.types}
        return replace(coding, type_tau=tuple(own for own in coding.type_tau if own[0] in names))

    search = settings.search if dataset.outcome else replace(settings.search, method="recommended", ranking=None)
    sweep = tuple(dict.fromkeys(fit(other) for other in settings.sweep if other.level in (None, *actions.levels)))
    return replace(settings, coding=fit(settings.coding), search=search, sweep=sweep if settings.evidence else ())


def start_search(window: QWidget, session: Session) -> None:
    dataset, settings = session.dataset, session.study.settings
    assert dataset is not None
    if dataset.actions.duration is None and not dataset.untimed and settings.coding.tau:
        detail = "The log's clock is too coarse to tell short actions from long ones. Only their order will be used."
        if not ask(window, "Go on without durations?", detail, {"Go on": Role.AcceptRole}):
            return
    if session.study.notes:
        detail = (
            "A new search finds new tactics, so the names and notes that you wrote will go. "
            "To keep them, first choose File > Save as."
        )
        if not ask(window, "Replace the tactics that you named?", detail, {"Search again": Role.DestructiveRole}):
            return
    session.set_settings(suited(settings, dataset))
    session.go("search")
    session.analyze()
