"""The user's own tactics: the menu that makes and removes them."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton

from app.panels.panel import Panel
from app.state.edits import define_tactic
from app.widgets.list_dialogs import tick
from app.widgets.text import literal
from core import apa
from core.errors import InputError
from core.tactics.questions import OwnTactic
from core.tactics.tactics import Tactics
from core.tactics.ways import motif_of, tactic_of, usual_motifs


class OwnMenu(QPushButton):
    def __init__(self, panel: Panel) -> None:
        super().__init__("Your own tactics")
        self._panel, self._session, self.entries = panel, panel.session, QMenu(self)
        self.setMenu(self.entries)

    def offer(self, tactics: Tactics) -> None:
        menu, own = self.entries, tactics.questions.own
        menu.clear()
        menu.addAction("From a pattern, under Sequences…", partial(self._session.go, "sequences"))
        if len(tactics) > 2:
            menu.addAction("Merge tactics under one name…", partial(self._merge, tactics))
        menu.addSeparator()
        alphabet, dataset = tactics.sequences.alphabet, tactics.dataset
        defined = {(each.name, motif_of(each, alphabet, dataset)) for each in own}
        for name, motif in usual_motifs(alphabet, dataset).items():
            if (name, motif) not in defined:
                usual = tactic_of(name, motif, alphabet, dataset)
                menu.addAction(f"Add “{name}” ({motif.spelled(alphabet)})", partial(self._define, usual))
        menu.addSeparator()
        for tactic in own:
            menu.addAction(literal(f"Remove {apa.quoted(tactic.name)}"), partial(self._remove, tactic.name))

    def _define(self, tactic: OwnTactic) -> None:
        try:
            define_tactic(self._session, tactic)
        except InputError as error:
            self._panel.show_error(str(error))

    def _remove(self, name: str) -> None:
        self._session.set_questions("removal of a tactic", own=self._session.analysis.questions.without_own(name).own)

    def _merge(self, tactics: Tactics) -> None:
        name = QLineEdit(placeholderText="Its name", maxLength=60)
        name.setAccessibleName("Name")
        note = "The merged tactic stands beside its parts in every question."
        ticked = tick(self, "Merge tactics", note, {str(each.index): each.label for each in tactics}, (), name)
        if ticked is not None and len(ticked) < 2:
            self._panel.show_error("Tick two tactics or more to merge them.")
        elif ticked:
            merged = tuple(map(int, ticked))
            called = " ".join(name.text().split()) or " or ".join(tactics[index].name for index in merged)
            self._define(OwnTactic(called, candidate=tactics.candidate.number, merged=merged))
