import copy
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

from core.analysis.run import analyze
from core.analysis.settings import Settings
from core.answers.verdict import verdict_of
from core.data.recipe import Recipe
from core.errors import InputError
from core.hmm.model import Collection
from core.reading.load import load
from core.sequences.alphabet import Coding
from core.simulate.students import World, simulate
from core.study import file
from core.study.file import open_study, save
from core.study.model import Analysis, Study
from core.study.share import tactics_only
from core.tactics.tactics import TacticNote
from tests.support import QUICK, members, plain

FORMAT_1 = Path(__file__).with_name("format-1.tacticlens")


def pack(path, contents):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in contents.items():
            archive.writestr(name, data)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Учебный год 学年.tacticlens"


@pytest.fixture
def study(small_search):
    second = small_search.candidates[1].number
    notes = (TacticNote(second, 0, "Überlegt 考える", 'Two\nlines, "quoted"'),)
    return Study((replace(Study.of(small_search).analysis, chosen=second, notes=notes),))


@pytest.fixture(scope="module")
def format_2(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    dataset = load(Recipe.of(*simulate(World(students=12, actions=900, classes=2)).write(folder)))
    save(Study.of(analyze(dataset, QUICK)), folder / "study.tacticlens")
    return folder / "study.tacticlens"


@pytest.fixture(params=[1, 2])
def sample(request):
    """A small study file of each format."""
    return FORMAT_1 if request.param == 1 else request.getfixturevalue("format_2")


def with_search(study, search):
    return study.with_analysis(replace(study.analysis, search=search))


@pytest.mark.parametrize("kind", ["empty", "data only", "recommended", "published", "tactics only"])
def test_a_study_reopens_exactly_as_it_was(study, published_search, path, kind):
    coding = Coding("problem", (2.5, 9), (("hint", ()),))
    saved = {
        "empty": Study(),
        "data only": Study((Analysis(dataset=study.analysis.dataset, settings=Settings(coding)),)),
        "recommended": study,
        "published": Study.of(published_search),
        "tactics only": tactics_only(study),
    }[kind]
    save(saved, path)
    opened = open_study(path)
    assert plain(opened) == plain(saved)
    assert not opened.analysis.stale


def test_a_stale_study_keeps_the_data_and_settings_of_its_results(study, path):
    other = simulate(World(students=9, actions=300)).dataset
    stale = study.with_analysis(replace(study.analysis, dataset=other, settings=Settings(Coding(tau=(3,)))))
    save(stale, path)
    opened = open_study(path)
    assert opened.analysis.stale
    assert plain(opened) == plain(stale)


def test_numbers_that_json_lacks_survive_in_valid_json(study, path):
    odd = changed(
        study.analysis.search, "findings.fits.0", lambda fit: replace(fit, extended_bic=-np.inf, test_r=np.nan)
    )
    odd = changed(odd, "runs.0.candidates.0.k", np.int64)
    save(with_search(study, odd), path)
    json.loads(members(path)[file.BODY], parse_constant=pytest.fail)
    assert plain(open_study(path).analysis.search) == plain(odd)


def test_the_first_format_still_opens_and_still_classifies_alike():
    analysis = open_study(FORMAT_1).analysis
    assert analysis.dataset.simulated
    assert analysis.dataset.check.students == len(analysis.dataset.actions.students) == 12
    assert verdict_of(analysis.search) is not None
    first = analysis.tactics()[0]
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
def test_truncated_or_jumbled_bytes_are_refused_or_read_rightly(sample, path, seed):
    rng, whole, expected = random.Random(seed), sample.read_bytes(), plain(open_study(sample))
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
def test_a_sound_zip_of_jumbled_values_is_refused_or_usable(sample, path, seed):
    rng, contents = random.Random(seed), members(sample)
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
        search = study.analysis.search
        for candidate in search.candidates if search else ():
            assert np.isfinite(search.log.partition(candidate.collection).shares).all()
    assert outcomes == {"refused", "opened"}


def changed(value, route, change):
    if not route:
        return change(value)
    step, _, rest = route.partition(".")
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
        ("dataset.students.outcomes.0.values", lambda values: values[1:]),
        ("runs.0.candidates.0.collection.hmms", lambda hmms: hmms[1:]),
        ("runs.0.candidates.0.collection.hmms.0.emission", lambda emission: emission[:, 1:]),
        ("runs.0.candidates.0.collection.hmms.0.start", lambda start: start * np.nan),
        ("dataset.students.groupings.0.groups.codes", lambda codes: codes + 1),
        ("runs.0.coding", lambda coding: replace(coding, tau=())),
        ("runs.0.coding", lambda coding: replace(coding, level="session")),
        ("runs.0.candidates.1.collection.profiles.scores", lambda scores: scores[1:]),
        ("runs.0.candidates.1.collection.profiles.scores", lambda scores: scores * np.nan),
        ("runs.0.candidates.1.collection.weights", lambda weights: None),
        ("runs.0.candidates.1.rung.replication.agreement", lambda agreement: agreement[:, 1:]),
        ("findings.order", lambda order: order[1:]),
        ("findings.fits", lambda fits: fits[1:]),
        ("findings.fits.0.predictor.coefficients", lambda coefficients: coefficients[1:]),
        ("findings.evidence.new_students.predicted", lambda predicted: predicted[1:]),
        ("findings.evidence.replication.agreement", lambda agreement: agreement[:, 1:]),
    ],
)
def test_parts_that_do_not_fit_together_are_refused(study, path, route, change):
    save(with_search(study, changed(study.analysis.search, route, change)), path)
    with pytest.raises(InputError, match="damaged"):
        open_study(path)


@pytest.mark.parametrize(
    ("route", "change"),
    [
        ("refits.0.students", lambda students: students[1:]),
        ("refits.0.candidate.collection.hmms.0.emission", lambda emission: emission[:, 1:]),
    ],
)
def test_refits_that_do_not_fit_are_refused(published_search, path, route, change):
    save(Study.of(changed(published_search, route, change)), path)
    with pytest.raises(InputError, match="damaged"):
        open_study(path)


@pytest.mark.parametrize("hmms", [8, 9])
def test_a_collection_of_more_than_eight_hmms_is_refused(study, path, hmms):
    """The kernel has room for eight, and does not check."""
    tactics = study.portable_tactics()
    collection = Collection(tactics.collection.hmms[:1] * hmms, np.full(hmms, 1 / hmms))
    many = replace(tactics, collection=collection, names=("A",) * hmms, colours=(0,) * hmms, predictor=None)
    save(Study(tactics=many), path)
    if hmms == 8:
        assert len(open_study(path).tactics.collection) == 8
    else:
        with pytest.raises(InputError, match="damaged"):
            open_study(path)


SAVE_FOREVER = """
import dataclasses, itertools, sys
from core.study.file import open_study, save
study = open_study(sys.argv[1])
print(flush=True)
for number in itertools.count():
    save(study.with_analysis(dataclasses.replace(study.analysis, chosen=number)), sys.argv[1])
"""


def test_a_process_killed_while_saving_leaves_a_whole_study(study, path):
    save(study, path)
    rng = random.Random(0)
    for _ in range(3):
        with subprocess.Popen([sys.executable, "-c", SAVE_FOREVER, path], stdout=subprocess.PIPE) as saver:
            assert saver.stdout.readline()
            time.sleep(rng.uniform(0.05, 0.2))
            saver.kill()
        assert plain(open_study(path), without=["chosen"]) == plain(study, without=["chosen"])
