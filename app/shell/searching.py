"""Starting a search."""

from PySide6.QtWidgets import QWidget

from app.state.session import Session
from app.widgets.messages import ButtonRole, ask


def start_search(window: QWidget, session: Session) -> None:
    from core.analysis.settings import allowed_settings

    dataset, settings = session.dataset, session.study.settings
    assert dataset is not None
    if dataset.actions.duration is None and not dataset.untimed and settings.coding.tau:
        detail = "The log's clock is too coarse to tell short actions from long ones. Only their order will be used."
        if not ask(window, "Go on without durations?", detail, {"Go on": ButtonRole.AcceptRole}):
            return
    if session.study.notes:
        detail = (
            "A new search finds new tactics, so the names and notes that you wrote will go. "
            "To keep them, first choose File > Save as."
        )
        if not ask(window, "Replace the tactics that you named?", detail, {"Search again": ButtonRole.DestructiveRole}):
            return
    session.set_settings(allowed_settings(settings, dataset))
    session.go("search")
    session.analyze()
