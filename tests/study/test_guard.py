"""The many ways to spell a name, and the ordinary text that must stay as it is."""

import hashlib
import re
import unicodedata
import uuid

import polars as pl
import pytest

from core.study.guard import Guard

NAMES = [
    "Anna Lindqvist", "José Ñúñez", "Siobhán O'Rourke", "Jürgen Müller", "Søren Strauß", "Mary-Jane van der Berg",
    "王小明", "Дмитрий Иванов", "Bo Li", "İpek Yılmaz", "Łukasz Wałęsa",
]  # fmt: skip
SPELLINGS = [
    "Anna", "ANNA", "anna", "Lindqvist, Anna", "anna.lindqvist", "anna_lindqvist", "AnnaLindqvist", "annalindqvist",
    "alindqvist", "lindqvist2021", "Anna2", "Annas", "Ａｎｎａ", "Jose", "NUNEZ", unicodedata.normalize("NFD", "Ñúñez"),
    "Rourke", "O’Rourke", "ORourke", "siobhan", "Muller", "Mueller", "Juergen", "STRAUSS", "Soren", "Soeren", "Jane",
    "MaryJane", "Berg", "王小明", "王小明的作业", "小明", "ИВАНОВ", "Иванова", "Bo", "Li", "ipek", "YILMAZ", "Lukasz",
    "Walesa",
]  # fmt: skip
ORDINARY = [
    "Rapid hints, then a quick attempt",
    "Annual banana planning",
    "Bold lists of icebergs",
    "Problem 7 of the 12 in van sales",
    "Größe der Winkel",
    "小数的作业",
    "hint",
    "",
]


@pytest.fixture
def guard_of(read):
    def made(ids, columns=None, **choices):
        log = pl.DataFrame({"student": ids, "action": "hint"})
        scores = columns and pl.DataFrame({"student": ids, "score": range(len(ids)), **columns}).write_csv()
        return Guard([read(log.write_csv(), scores, **choices)])

    return made


@pytest.mark.parametrize(
    "known_from", ["ids", "excluded ids", "Name", "Student name", "First name", "Vorname", "E-mail"]
)
def test_a_name_is_masked_in_any_spelling_and_other_text_is_not(known_from, guard_of):
    if known_from.endswith("ids"):
        guard = guard_of([*NAMES, "Someone"], excluded=tuple(NAMES) if known_from == "excluded ids" else ())
    else:
        cells = [f"{name}@school.example" for name in NAMES] if known_from == "E-mail" else NAMES
        guard = guard_of([f"id{number}" for number in range(len(NAMES))], {known_from: cells})
    left = {text: re.sub(r"\[name \d+\]", "", guard(f"see {text}!")) for text in SPELLINGS}
    assert [text for text in SPELLINGS if re.findall(r"\w\w+", left[text]) != ["see"]] == []
    assert [guard(text) for text in ORDINARY] == ORDINARY


@pytest.mark.parametrize(
    ("ids", "masked", "kept"),
    [
        ([f"sim-{n:02}" for n in range(1, 30)], ["sim-07", "SIM07", "sim_07"], ["sim", "07", "Problem 07"]),
        ([f"Student {n}" for n in range(1, 30)], ["student 7", "Student7"], ["A student", "7", "Students 1 to 5"]),
        ([str(n) for n in range(1, 30)], [], ["Step 7", "Class 12"]),
        ([str(n) for n in range(20931, 20960)], ["20940", "s20940", "log_20940"], ["2094", "2021"]),
        (["Stu_4f9a2c7be1", "Stu_0b3e77d1aa", "Stu_91c2", "Stu_5d6e"], ["stu_4f9a2c7be1", "4f9a2c7be1"], ["be", "aa"]),
        ([f"{name}@school.example" for name in ("ada.king", "bo", "cy", "di")], ["King", "bo"], ["school", "example"]),
        (["ada@mail.example", *(f"{name}@school.example" for name in ("bo", "cy", "di", "ed"))], ["Ada"], ["mail"]),
        ([f"Kim {name}" for name in ("Minjun", "Seoyeon", "Jiho", "Haeun", "Doyun")], ["Jiho", "Kim"], ["Skim"]),
    ],
)
def test_ids_of_other_shapes(ids, masked, kept, guard_of):
    guard = guard_of(ids)
    assert [text for text in masked if "[name" not in guard(text)] == []
    assert [guard(text) for text in kept] == kept


def test_hashed_ids_mask_no_ordinary_words_or_numbers(guard_of):
    hashes = [hashlib.sha256(bytes(number)).hexdigest()[:32] for number in range(400)]
    guard = guard_of([*(f"Stu_{code}" for code in hashes[:200]), *(str(uuid.UUID(code)) for code in hashes[200:])])
    ordinary = "It would be bad to add a face " + " ".join(map(str, range(100, 3000)))
    assert guard(ordinary) == ordinary
    assert [guard(text) for text in (hashes[7], f"Stu_{hashes[8]}", str(uuid.UUID(hashes[300])))] == [
        "[name 1]",
        "[name 2]",
        "[name 3]",
    ]


def test_names_in_a_column_of_the_log_that_is_not_in_use(read):
    guard = Guard([read("student,Full name,name,action\n1,Ada King,Angles,hint\n")])
    assert guard("Ada on Angles") == "[name 1] on Angles"


def test_a_school_in_the_key_is_no_name(read):
    log = "school,student,action\n" + "".join(f"Lincoln,{name},hint\n" for name in ("Ada", "Bo", "Cy", "Ed", "Flo"))
    guard = Guard([read(log, roles={"student": ("school", "student")})])
    assert guard("Ada of Lincoln") == "[name 1] of Lincoln"


def test_texts_that_differ_still_do_and_masking_twice_changes_nothing(guard_of):
    guard = guard_of([*NAMES, "Name 1"])
    masked = [guard(text) for text in ("with Anna", "with José", "with Anna")]
    assert masked == ["with [name 1]", "with [name 2]", "with [name 1]"]
    assert [guard(text) for text in masked] == masked


def test_the_applications_own_words_are_never_masked(guard_of):
    assert guard_of(["Ada Hint", "Bo Gain"])("hint") == "hint"


CANVAS = {
    "Student": [", ".join(reversed(name.split(maxsplit=1))) for name in NAMES],
    "SIS Login ID": [f"qz{letter * 3}9" for letter in "abcdefghijk"],
    "SIS User ID": [str(4_100_233 + 97 * number) for number in range(len(NAMES))],
    "Section": ["Morning", "Evening"] * 5 + ["Morning"],
    "Remark": [f"Good work on task {number}, and a careful plan" for number in range(len(NAMES))],
}


@pytest.mark.parametrize("heading", ["Student", "Öğrenci", "Column 3"])
@pytest.mark.parametrize("where", ["scores", "log"])
def test_a_column_of_names_is_known_by_what_it_holds(heading, where, read):
    people = pl.DataFrame({"user_id": range(1, 12), **CANVAS}).rename({"Student": heading})
    log = pl.DataFrame({"user_id": [*range(1, 12)] * 3, "action": "hint", "Page": [f"Topic{n}x" for n in range(33)]})
    if where == "log":
        dataset = read(log.join(people, on="user_id").write_csv(), roles={"student": ("user_id",)})
    else:
        scores = people.with_columns(score=pl.col("user_id") * 2).write_csv()
        dataset = read(log.write_csv(), scores, {"score-student": ("user_id",)})
    guard = Guard([dataset])
    assert guard("Ask Anna or Müller, qzaaa9 and 4100330") == "Ask [name 1] or [name 2], [name 3] and [name 4]"
    ordinary = "Good work this Morning, with a careful plan on Topic7x"
    assert guard(ordinary) == ordinary


@pytest.mark.parametrize(
    ("ids", "masked", "kept"),
    [
        (
            [f"{arm}_{n:02}" for arm in ("control", "treated") for n in range(1, 13)],
            ["control_07", "Treated 11"],
            ["control", "treated", "Control group"],
        ),
        ([*(f"video{n}" for n in range(8)), *(f"text{n}" for n in range(7))], ["video7"], ["video", "text"]),
        ([*NAMES, "smith1", "smith2", "smith3"], ["Smith"], []),
        ([f"{a}{b}na{n}" for a in "BDLMR" for b in "aeio" for n in (4, 17, 52)], ["Lena", "Dana"], []),
        ([*NAMES, "Test Student", "Guest user"], [], ["Pre-test", "Unit test", "Test Student", "Guest lecture"]),
        ([*NAMES, "J. K."], ["J.K."], ["Plan K"]),
        ([*NAMES, "Emily Post"], ["Post said so"], ["Post-test B", "posttest", "PRE TEST"]),
        (
            [str(n) for n in range(1, 151)],
            ["student 110", "Students 3, 12 and 140", "ID #7", "user110"],
            ["MATH 110", "110", "student 151"],
        ),
        ([str(n) for n in range(1001, 1200)], ["pupil 1101"], ["MATH 1101"]),
        (["4821", "7310", "2021", "9954"], ["4821", "log_7310"], ["Spring 2021"]),
    ],
)
def test_the_words_of_conditions_tests_and_courses_are_no_names(ids, masked, kept, guard_of):
    guard = guard_of(ids)
    assert [text for text in masked if "[name" not in guard(text)] == []
    assert [guard(text) for text in kept] == kept
