"""How version 1.0.0 made format-1.tacticlens. It runs only on that version, and the file must never be made again."""

import tempfile
from dataclasses import replace
from pathlib import Path

from core.actions.load import load
from core.actions.recipe import Recipe
from core.describe.names import tactics_of

from core.analysis.model import Settings
from core.analysis.run import analyze
from core.search.model import SearchSettings
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study.file import save
from core.study.model import Study, TacticNote

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        dataset = load(Recipe.of(*simulate(World(students=12, actions=900, classes=2)).write(Path(folder))))
    # The temporary folder's name has no place in a file that is kept.
    files = {
        part: replace(getattr(dataset.recipe, part), paths=(f"simulated-{part}.csv",)) for part in ("log", "scores")
    }
    dataset = replace(dataset, recipe=replace(dataset.recipe, **files))
    settings = Settings(search=SearchSettings(hmms=(2, 3), states=(2, 2)), sweep=(Coding("step", (4.0,)),))
    analysis = analyze(dataset, settings)
    best = analysis.candidates[0]
    note = TacticNote(best.number, 0, "Renamed", f"Holds {tactics_of(analysis, best)[0].count} sequences.")
    save(Study(dataset, settings, analysis, notes=(note,)), Path(__file__).with_name("format-1.tacticlens"))
