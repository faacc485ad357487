import os
import unicodedata
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from minesweeper.course.marking.intake import tree
from minesweeper.course.marking.intake.identity import Roll
from minesweeper.course.marking.intake.submissions import find_submissions
from minesweeper.engine.contract import MAX_SOURCE_BYTES
from tests.course.marking.builders import work, write, zipped

A, B, OLD = work("a"), work("b"), work("old")
LOGIC = "game_logic.py"
MOODLE_ADA, MOODLE_BO = "Ada King_101_assignsubmission_file", "Bo Li_102_assignsubmission_file"
PROJECT = {
    "main.py": "",
    "conftest.py": "raise SystemExit",
    "gui/app.py": "",
    "minesweeper/__init__.py": "",
    "minesweeper/engine/rules.py": OLD,
    "tests/assignment/test_logic.py": OLD,
}

GRADESCOPE = {
    f"submission_1/{LOGIC}": A,
    f"submission_2/{LOGIC}": B,
    "submission_metadata.yml": """---
submission_1:
  :submitters:
  - {":name": Ada King, ":sid": '007', ":email": ada@example.edu}
  :created_at: 2026-11-03 10:00:00.123456000 Z
submission_2:
  :submitters:
  - :name: Bo Li
    :sid:
    :email: bo@example.edu
  - :name: "Zo\\xEB Oh"
    :email: zoe@example.edu
  :created_at: &1 2026-11-03 10:00:00.000000000 -08:00
""",
}


def inside(folder, files):
    return {f"{folder}/{name}": content for name, content in files.items()}


@pytest.fixture
def find(tmp_path):
    def find(files, *paths):
        given = write(tmp_path / "class", files)
        scratch = write(tmp_path / "scratch", {})
        return find_submissions([given / path for path in paths or [""]], scratch)

    return find


def first_choices(intake):
    return {
        each.name: each.versions[0].entry.code.read_text(encoding="utf-8")
        if each.versions
        else None
        for each in Roll(intake.submissions, bool).students()
    }


def problems(submission):
    files = submission.versions + submission.others
    return [version.entry.problem for version in files if version.entry.problem]


CLASSES = {
    "folders": ({f"ada/{LOGIC}": A, f"bo/A3/src/{LOGIC}": B}, {"ada": A, "bo": B}),
    "one folder": ({f"ada/{LOGIC}": A}, {"ada": A}),
    "one deep folder": ({f"ada/some/where/{LOGIC}": A}, {"ada": A}),
    "numbered folders": ({f"a1/{LOGIC}": A, f"a2/{LOGIC}": B}, {"a1": A, "a2": B}),
    "student numbers": ({f"1001/{LOGIC}": A, "1002/": ""}, {"1001": A, "1002": None}),
    "loose files": ({"ada.py": A, "bo.py": B, "cy.py": ""}, {"ada": A, "bo": B, "cy": ""}),
    "files with names in them": (
        {"game_logic_ada.py": A, "bo_game_logic.py": B},
        {"game_logic_ada": A, "bo_game_logic": B},
    ),
    "a zip each": ({"ada.zip": {LOGIC: A}, "bo.ZIP": {f"A3/{LOGIC}": B}}, {"ada": A, "bo": B}),
    "a zip in a zip": (
        {"cs1.zip": {"ada.zip": {f"A3/{LOGIC}": A}, "bo.py": B}},
        {"ada": A, "bo": B},
    ),
    "dated files": (
        {
            f"ada/A3/{LOGIC}": A,
            "ada/shot_2026_1_5.png": "",
            f"bo/{LOGIC}": B,
            "bo/b_2026_1_5.py": OLD,
        },
        {"ada": A, "bo": B},
    ),
    "files named after their owner": (
        {"ada/ada_a3.py": A, "ada/ada_game_old.py": OLD, "bo.py": B},
        {"ada": A, "bo": B},
    ),
    "an impersonal name": ({f"starter/{LOGIC}": A}, {"starter": A}),
    "names like Canvas's": (
        {f"p_1_2_a/{LOGIC}": A, "p_1_3_b/": ""},
        {"p_1_2_a": A, "p_1_3_b": None},
    ),
    "a zipped class folder": (
        {"cs1.zip": {f"term/ada/{LOGIC}": A, "term/bo/essay.pdf": ""}},
        {"ada": A, "bo": None},
    ),
    "sections": (
        {f"monday/ada/{LOGIC}": A, "monday/cy.py": OLD, f"bo/{LOGIC}": B},
        {"ada": A, "bo": B, "cy": OLD},
    ),
    "macOS litter": (
        {"ada.zip": {f"__MACOSX/._{LOGIC}": OLD, f"A3/{LOGIC}": A}, "._bo.py": B, ".DS_Store": ""},
        {"ada": A},
    ),
    "other spellings": (
        {"ada/game_logic (1).py": A, "bo/Game Logic.PY.txt": B, "cy/mine.py": OLD, "cy/x.py": ""},
        {"ada": A, "bo": B, "cy": OLD},
    ),
    "whole projects": (
        {**inside("ada", {**PROJECT, LOGIC: A}), "bo.zip": inside("A3", PROJECT)},
        {"ada": A, "bo": None},
    ),
    "virtual environments": (
        {
            **inside("ada", {LOGIC: A, "e/pyvenv.cfg": "", f"e/lib/{LOGIC}": OLD}),
            **inside("bo", {"pyvenv.cfg": "", f"lib/x/{LOGIC}": OLD, f"a/b/c/d/{LOGIC}": B}),
            f"cy/venv/Lib/site-packages/minesweeper/bundled/{LOGIC}": OLD,
        },
        {"ada": A, "bo": B, "cy": None},
    ),
    "older versions": (
        {
            **inside("ada", {f"old/{LOGIC}": OLD, f"A3/src/{LOGIC}": A}),
            **inside("bo", {LOGIC: B, "game_logic - Copy.py": OLD, "notes.py": OLD}),
        },
        {"ada": A, "bo": B},
    ),
    "numbered versions": ({"ada.zip": {f"v1/{LOGIC}": OLD, f"v2/{LOGIC}": A}}, {"ada": A}),
    "backslashes": ({"cs1.zip": {f"ada\\{LOGIC}": A, f"bo\\{LOGIC}": B}}, {"ada": A, "bo": B}),
    "non-ASCII names": (
        {"cs1.zip": {unicodedata.normalize("NFD", "Zoë.py"): A, f"李雷/{LOGIC}": B}},
        {"Zoë": A, "李雷": B},
    ),
    "Moodle folders": (
        {
            "CS1-A3-7.zip": {
                f"{MOODLE_ADA}_/{LOGIC}": A,
                "Ada King_101_assignsubmission_onlinetext_/onlinetext.html": "",
                f"{MOODLE_BO}/work.zip": {f"A3/{LOGIC}": B},
                "Cy Oh_103_assignsubmission_file/essay.docx": "",
            }
        },
        {"Ada King": A, "Bo Li": B, "Cy Oh": None},
    ),
    "Moodle flat files": (
        {f"{MOODLE_ADA}_{LOGIC}": A, f"{MOODLE_ADA}_main.py": "", f"{MOODLE_BO}_a.zip": {LOGIC: B}},
        {"Ada King": A, "Bo Li": B},
    ),
    "Moodle blind marking": (
        {f"Participant_{id}_assignsubmission_file_/{LOGIC}": code for id, code in [(7, A), (8, B)]},
        {"Participant (7)": A, "Participant (8)": B},
    ),
    "Canvas": (
        {
            "cs_2026_1_submissions.zip": {
                f"kingada_11_900_{LOGIC}": OLD,
                "kingada_LATE_11_1000_game_logic-1.py": A,
                "kingada_11_1001_main.py": "",
                "libo_12_902_project-2.zip": inside("A3", {**PROJECT, LOGIC: B}),
                "ohcy_13_text.html": "",
            }
        },
        {"kingada": A, "libo": B, "ohcy": None},
    ),
    "Canvas, anonymous": (
        {
            f"anon_aB3xZ_9001_{LOGIC}": OLD,
            "anon_aB3xZ_9002_game_logic-1.py": A,
            "anon_aB3xZ_9003_main.py": "",
            f"LATE_anon_12345_9004_{LOGIC}": B,
            "anon_Qw7Er_link.html": "",
        },
        {"anon_aB3xZ": A, "anon_12345": B, "anon_Qw7Er": None},
    ),
    "Canvas, underscores in names": (
        {f"ada_king_11_900_{LOGIC}": A, "b_o_li_LATE_12_901_a.py": B, "cy_oh_13_text.html": ""},
        {"ada_king": A, "b_o_li": B, "cy_oh": None},
    ),
    "dates in names": (
        {"my_a3_2026_10_5_ada.py": A, "my_a3_2026_10_5_bo.py": B},
        {"my_a3_2026_10_5_ada": A, "my_a3_2026_10_5_bo": B},
    ),
    "a course's numbers in names": (
        {"comp_sci_101_2026_ada.py": A, "comp_sci_101_2026_bo.py": B},
        {"comp_sci_101_2026_ada": A, "comp_sci_101_2026_bo": B},
    ),
    "one name twice": ({f"ada/{LOGIC}": A, "ada.zip": {f"old/{LOGIC}": B}}, {"ada": A}),
    "one name in two sections": (
        {f"mon/ada/{LOGIC}": A, "mon/cy.py": OLD, f"tue/ada/{LOGIC}": B, "tue/di.py": OLD},
        {"ada (mon)": A, "ada (tue)": B, "cy": OLD, "di": OLD},
    ),
    "student numbers in names": (
        {f"a3_cs_101_2026123{n}_{who}.py": work(who) for n, who in enumerate(["ada", "bo"])},
        {"a3_cs_101_20261230_ada": work("ada"), "a3_cs_101_20261231_bo": work("bo")},
    ),
    "one name like Canvas's": ({"cs_101_20261234_ada.py": A}, {"cs_101_20261234_ada": A}),
    "Canvas, one student": ({f"kingada_11_900_{LOGIC}": A}, {"kingada": A}),
    "Blackboard": (
        {
            "A_3_a_king_attempt_2026-11-02-09-15-00.txt": "Name: Ada King (a_king)\r\nFiles:",
            f"A_3_a_king_attempt_2026-11-02-09-15-00_{LOGIC}": OLD,
            "A_3_a_king_attempt_2026-11-03-08-00-00_work.zip": {f"A3/{LOGIC}": A},
            f"A_3_b_king_attempt_2026-11-01-10-00-00_{LOGIC}": B,
            "A_3_cy_attempt_2026-11-01-10-00-00.txt": "Naam: Cy Oh (cy)\n",
        },
        {"Ada King": A, "b_king": B, "Cy Oh": None},
    ),
    "Brightspace": (
        {
            "index.html": "",
            f"7-90 - Ada King - Nov 30, 2026 1205 AM/{LOGIC}": OLD,
            f"7-90 - Ada King - Nov 30, 2026 915 AM/{LOGIC}": OLD,
            f"7-90 - Ada King - Nov 30, 2026 1201 PM/{LOGIC}": A,
            f"8-90 - N0202600 - Bo Li-Fox- 30 November 2026 2359 - {LOGIC}": OLD,
            "8-90 - N0202600 - Bo Li-Fox- 1 December 2026 0005 - Li - A3.zip": {LOGIC: B},
        },
        {"Ada King": A, "Bo Li-Fox": B},
    ),
    "Gradescope": (
        inside("assignment_7_export", GRADESCOPE),
        {"Ada King": A, "Bo Li": B, "Zoë Oh": B},
    ),
    "GitHub Classroom": (
        {f"a-3-submissions/a-3-{who}/{LOGIC}": code for who, code in [("ada-k", A), ("ada-l", B)]},
        {"ada-k": A, "ada-l": B},
    ),
    "GitHub Classroom, in any folder": (
        {f"a3-ada/{LOGIC}": A, "a3-ada/.git/HEAD": "", f"a3-bo/{LOGIC}": B, "a3-bo/.git/HEAD": ""},
        {"ada": A, "bo": B},
    ),
}


@pytest.mark.parametrize(("files", "expected"), CLASSES.values(), ids=CLASSES)
def test_every_student_is_found_with_the_right_file(find, files, expected):
    assert first_choices(find(files)) == expected


@pytest.mark.parametrize(("files", "expected"), CLASSES.values(), ids=CLASSES)
def test_zipping_the_class_changes_nothing(find, files, expected):
    assert first_choices(find({"class.zip": files}, "class.zip")) == expected


@pytest.mark.parametrize(
    ("files", "path"),
    [
        ({f"ada/{LOGIC}": A}, "ada"),
        ({f"ada/{LOGIC}": A}, f"ada/{LOGIC}"),
        ({"ada.py": A}, "ada.py"),
        ({"ada/solution.py": A}, "ada"),
        ({"ada.zip": {f"A3/{LOGIC}": A, "pictures/won.png": ""}}, "ada.zip"),
        ({"ada.zip": {f"A3/{LOGIC}": A, f"A3 copy/{LOGIC}": OLD}}, "ada.zip"),
        (inside("ada", {**PROJECT, LOGIC: A}), "ada"),
    ],
)
def test_one_student_can_be_given_alone(find, files, path):
    assert first_choices(find(files, path, path)) == {"ada": A}


def test_the_later_of_two_moodle_downloads_counts(find, tmp_path):
    for week, code, time in [("early", OLD, 1e9), ("late", A, 2e9)]:
        folder = write(tmp_path / "class" / week / MOODLE_ADA, {LOGIC: code})
        os.utime(folder / LOGIC, (time, time))
    intake = find({}, "early", "late")
    assert first_choices(intake) == {"Ada King": A}
    assert len(intake.submissions[0].versions) == 2


def test_canvas_labels_say_who_was_late(find):
    owners = ["LATE_anon_aB3xZ", "anon_Qw7Er", "b_li_LATE_12", "chocolate_13"]
    intake = find({f"{owner}_900_{LOGIC}": A for owner in owners})
    assert [(each.label.id, each.label.late) for each in intake.submissions] == [
        ("anon_aB3xZ", True),
        ("anon_Qw7Er", False),
        ("12", True),
        ("13", False),
    ]


def test_files_that_are_nobodys_are_listed(find):
    intake = find({"ada.py": A, "bo.py": B, "cy.pdf": "", "conftest.py": ""})
    assert [path.rpartition("/")[2] for path in intake.skipped] == ["conftest.py", "cy.pdf"]


def test_utf8_names_are_read_from_a_zip_that_does_not_flag_them(find):
    packed = zipped({"Zo__.py": A, "bo.py": B}).replace(b"Zo__", "Zoë".encode())
    assert first_choices(find({"cs1.zip": packed})) == {"Zoë": A, "bo": B}


def test_both_members_of_one_name_are_kept(find):
    packed = zipped({LOGIC: A, "game_logiX.py": B}).replace(b"logiX", b"logic")
    assert len(find({"ada.zip": packed}).submissions[0].versions) == 2


def nested(levels):
    return {"inner.zip": nested(levels - 1)} if levels else {LOGIC: B}


def locked():
    packed = bytearray(zipped({LOGIC: B}))
    packed[packed.index(b"PK\x01\x02") + 8] |= 1
    return bytes(packed)


@pytest.mark.parametrize(
    ("name", "content", "reason"),
    [
        ("bo.zip", b"", "not really a zip"),
        ("bo.zip", zipped({LOGIC: B})[:-30], "damaged"),
        ("bo.zip", zipped({LOGIC: B}, zipfile.ZIP_STORED).replace(b"return", b"RETURN"), "damaged"),
        ("bo.zip", locked(), "password"),
        ("bo.zip", zipped({LOGIC: B}, zipfile.ZIP_BZIP2), "Deflate"),
        ("bo.zip", nested(3), "nested more than 4 zips deep"),
        ("bo.zip", {"a/" * 2000 + LOGIC: B}, "more than 40 folders deep"),
        ("bo.zip", {LOGIC: B + "#" * MAX_SOURCE_BYTES}, "is larger than"),
        ("bo.py", B.encode("utf-16"), "not UTF-8 text"),
        ("bo.ipynb", "{}", "is a notebook"),
        ("bo.rar", b"Rar!", "neither a Python file nor a zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_submission_says_why_and_spoils_no_other(find, name, content, reason):
    ada, bo = find({"cs1.zip": {"ada.py": A, name: content}}).submissions
    assert ada.versions[0].entry.code
    assert reason in problems(bo)[0]


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({f"{n}.py": "#" * 100_000 for n in range(21)}, "unpacks to more than 2 MB"),
        ({f"{n}.zip": {"x.py": "#" * 100_000} for n in range(21)}, "unpacks to more than 2 MB"),
        ({f"{n}.txt": "" for n in range(51)}, "holds more than 50 files"),
    ],
)
def test_a_zip_past_its_limits_is_refused_alone(find, monkeypatch, files, reason):
    limits = ((8 * tree.MB, 200), (2 * tree.MB, 50), (1 * tree.MB, 10))
    monkeypatch.setattr(tree, "ZIP_LIMITS", limits)
    ada, bo = find({"cs1.zip": {"ada.zip": files, "bo.zip": {LOGIC: B}}}).submissions
    assert problems(ada) == [reason]
    assert bo.versions[0].entry.code


def test_nothing_is_unpacked_outside_the_scratch_folder(find, tmp_path):
    names = [f"../{LOGIC}", "..\\up.py", (tmp_path / "absolute.py").as_posix()]
    intake = find({"ada.zip": dict.fromkeys(names, A), "bo.py": B})
    written = {path for path in tmp_path.rglob("*.py") if path.parent != tmp_path / "scratch"}
    assert written == {tmp_path / "class" / "bo.py"}
    assert first_choices(intake) == {"ada": A, "bo": B}


def test_a_link_is_not_followed(find, tmp_path):
    write(tmp_path / "class", {"ada.py": A, "bo/": ""})
    (tmp_path / "class" / "bo" / LOGIC).symlink_to(tmp_path / "class" / "ada.py")
    assert "link" in problems(find({}).submissions[1])[0]


folder_names = st.sampled_from(["ada", "bo", "A3", "old", "tests", "x.zip", MOODLE_ADA, "li_1_2_a"])
file_names = st.sampled_from([LOGIC, "game_logic (1).py", "cy.py", "main.py", f"li_1_2_{LOGIC}"])


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.sets(st.tuples(st.lists(folder_names, max_size=3).map(tuple), file_names), min_size=1))
@pytest.mark.slow
def test_no_answer_is_ever_dropped_or_given_to_two_students(tmp_path_factory, places):
    paths = sorted("/".join([*folders, name]) for folders, name in places)
    folder = write(tmp_path_factory.mktemp("class"), {"cs1.zip": dict.fromkeys(paths, A)})
    submissions = find_submissions([folder / "cs1.zip"], folder).submissions
    found = [version.entry.location for each in submissions for version in each.versions]
    assert sorted(location.partition("cs1.zip/")[2] for location in found) == paths
    assert len({each.name.casefold() for each in submissions}) == len(submissions)
