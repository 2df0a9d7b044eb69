import copy
import dataclasses
import json
import random
import subprocess
import sys
import time
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.analysis.settings import Settings
from core.errors import InputError
from core.search.partition import partition
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study import file
from core.study.file import open_study, save
from core.study.model import Study, TacticNote
from core.study.share import tactics_only
from core.tactics.tactics import tactics_of

FORMAT_1 = Path(__file__).with_name("format-1.tacticlens")


def plain(value):
    """Nested values in a form that == compares exactly, types included."""
    if dataclasses.is_dataclass(value):
        return type(value), {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, value.tobytes()
    if isinstance(value, tuple):
        return tuple(map(plain, value))
    return "nan" if value != value else value


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Учебный год 学年.tacticlens"


@pytest.fixture
def study(small_analysis):
    second = small_analysis.candidates[1].number
    notes = (TacticNote(second, 0, "Überlegt 考える", 'Two\nlines, "quoted"'),)
    return Study(small_analysis.dataset, small_analysis.settings, small_analysis, second, notes)


@pytest.mark.parametrize("kind", ["empty", "data only", "recommended", "published", "tactics only"])
def test_a_study_reopens_exactly_as_it_was(study, published_analysis, path, kind):
    saved = {
        "empty": Study(),
        "data only": Study(study.dataset, Settings(Coding("problem", (2.5, 9), (("hint", ()),)))),
        "recommended": study,
        "published": Study(published_analysis.dataset, published_analysis.settings, published_analysis),
        "tactics only": tactics_only(study),
    }[kind]
    save(saved, path)
    opened = open_study(path)
    assert plain(opened) == plain(saved)
    assert not opened.stale


def test_a_stale_study_keeps_the_data_and_settings_of_its_results(study, path):
    other = simulate(World(students=9, actions=300)).dataset
    stale = replace(study, dataset=other, settings=Settings(Coding(tau=(3,))))
    save(stale, path)
    opened = open_study(path)
    assert opened.stale
    assert plain(opened) == plain(stale)


def test_numbers_that_json_lacks_survive_in_valid_json(study, path):
    odd = replace(study.analysis.candidates[0], extended_bic=-np.inf, test_r=np.nan, k=np.int64(3))
    save(replace(study, analysis=replace(study.analysis, candidates=(odd,))), path)
    json.loads(members(path)[file.BODY], parse_constant=pytest.fail)
    assert plain(open_study(path).analysis.candidates[0]) == plain(odd)


def test_the_first_format_still_opens_and_still_classifies_alike():
    study = open_study(FORMAT_1)
    analysis, candidate = study.results()
    assert study.dataset.simulated
    assert study.dataset.check.students == len(study.dataset.actions.students) == 12
    assert analysis.evidence.verdict is not None
    first = tactics_of(analysis, candidate, study.notes)[0]
    assert (first.name, first.notes) == ("Renamed", f"Holds {first.count} sequences.")


def test_a_newer_format_is_refused_whatever_it_holds(path):
    pack(path, {file.HEADER: json.dumps({"format": file.FORMAT + 1})})
    with pytest.raises(InputError, match="newer version"):
        open_study(path)


@pytest.mark.parametrize("limit", ["MAX_UNPACKED", "MAX_TEXT"])
def test_a_study_past_a_limit_is_refused(monkeypatch, limit):
    monkeypatch.setattr(file, limit, 1000)
    with pytest.raises(InputError, match="too large"):
        open_study(FORMAT_1)


def test_what_is_no_study_gets_a_message(path):
    with pytest.raises(InputError, match="could not be opened"):
        open_study(path)
    path.write_text("student,action\n")
    with pytest.raises(InputError, match="not a TacticLens study"):
        open_study(path)


@pytest.mark.parametrize("seed", range(4))
def test_truncated_or_jumbled_bytes_are_refused_or_read_rightly(path, seed):
    rng, whole, expected = random.Random(seed), FORMAT_1.read_bytes(), plain(open_study(FORMAT_1))
    refused = 0
    for _ in range(40):
        # The zip's directory is at the end, and a tiny target otherwise.
        start = rng.randrange(rng.choice([0, len(whole) - 500]), len(whole))
        end = start + rng.choice([1, 4, 200])
        head, middle, tail = whole[:start], whole[start:end], whole[end:]
        damaged = rng.choice([head, head + tail, head + rng.randbytes(len(middle)) + tail, middle + head + tail])
        path.write_bytes(damaged)
        try:
            assert plain(open_study(path)) == expected
        except InputError:
            refused += 1
        assert path.read_bytes() == damaged
    assert refused > 20


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@pytest.mark.parametrize("seed", range(4))
def test_a_sound_zip_of_jumbled_values_is_refused_or_usable(path, seed):
    rng, contents = random.Random(seed), members(FORMAT_1)
    original, outcomes = json.loads(contents[file.BODY]), set()
    for _ in range(50):
        body = copy.deepcopy(original)
        everywhere = list(places(body))
        (node, key), (other, other_key) = rng.sample(everywhere, 2)
        node[key] = rng.choice([None, -1, 0, 3, 10**12, "x", [], {}, copy.deepcopy(other[other_key])])
        if rng.random() < 0.2:
            del node[key]
        pack(path, contents | {file.BODY: json.dumps(body)})
        try:
            study = open_study(path)
        except InputError:
            outcomes.add("refused")
            continue
        outcomes.add("opened")
        for candidate in study.analysis.candidates if study.analysis else ():
            assert np.isfinite(partition(candidate.collection, study.analysis.sequences).shares).all()
    assert outcomes == {"refused", "opened"}


def changed(value, route, change):
    if not route:
        return change(value)
    step, *rest = route
    if step.isdigit():
        return tuple(changed(item, rest, change) if i == int(step) else item for i, item in enumerate(value))
    return replace(value, **{step: changed(getattr(value, step), rest, change)})


@pytest.mark.parametrize(
    ("route", "change"),
    [
        ("dataset.actions.student", lambda student: student[::-1]),
        ("dataset.actions.type", lambda kind: kind + 2),
        ("dataset.actions.duration", lambda duration: duration[1:]),
        ("dataset.actions.step.names", lambda names: names[1:]),
        ("dataset.outcome.values", lambda values: values[1:]),
        ("sequences.patterns.values", lambda symbols: symbols + 1),
        ("sequences.patterns.values", lambda symbols: symbols.astype(float)),
        ("sequences.actions.offsets", lambda offsets: offsets[::-1]),
        ("sequences.pattern", lambda pattern: pattern[::-1]),
        ("candidates.0.collection.hmms", lambda hmms: hmms[1:]),
        ("candidates.0.collection.hmms.0.emission", lambda emission: emission[:, 1:]),
        ("candidates.0.collection.hmms.0.start", lambda start: start * np.nan),
        ("candidates.0.predictor.coefficients", lambda coefficients: coefficients[1:]),
        ("evidence.new_students.predicted", lambda predicted: predicted[1:]),
        ("evidence.stability.agreement", lambda agreement: agreement[:, 1:]),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(study, path, route, change):
    save(replace(study, analysis=changed(study.analysis, route.split("."), change)), path)
    with pytest.raises(InputError, match="damaged"):
        open_study(path)


SAVE_FOREVER = """
import dataclasses, itertools, sys
from core.study.file import open_study, save
study = open_study(sys.argv[1])
print(flush=True)
for number in itertools.count():
    save(dataclasses.replace(study, chosen=number), sys.argv[1])
"""


def test_a_process_killed_while_saving_leaves_a_whole_study(study, path):
    save(study, path)
    rng = random.Random(0)
    for _ in range(3):
        with subprocess.Popen([sys.executable, "-c", SAVE_FOREVER, path], stdout=subprocess.PIPE) as saver:
            assert saver.stdout.readline()
            time.sleep(rng.uniform(0.05, 0.2))
            saver.kill()
        assert plain(replace(open_study(path), chosen=study.chosen)) == plain(study)
