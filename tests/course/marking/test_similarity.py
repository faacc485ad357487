import html
import io
import json
import re
import zipfile
from random import Random

import pytest

from minesweeper.course.cases import public_cases
from minesweeper.course.handout import _contents, shipped_code
from minesweeper.course.marking import similarity
from minesweeper.course.marking.gradescope import autograder_zip
from minesweeper.course.marking.marker import Marker
from minesweeper.course.marking.pages import render
from minesweeper.course.marking.similarity import (
    MAX_CHARACTERS,
    PUBLISHED,
    CodeFile,
    similar_groups,
)
from minesweeper.course.rubric import DEFAULT_RUBRIC
from minesweeper.engine.paths import SHIPPED_LOGIC
from tests.course.gallery import solution
from tests.course.gallery.copies import (
    INDEPENDENT,
    PADDING,
    WHOLE_DISGUISES,
    all_at_once,
    only_parts,
    padded,
    renamed,
)

VERSIONS = [path.read_text(encoding="utf-8") for path in sorted(PUBLISHED.iterdir())]
REFERENCE = VERSIONS[0]
AUTHOR = "x and y"
ORIGINAL = INDEPENDENT[AUTHOR]


PARSED = {}


def similar_pairs(class_, earlier=None, reference=REFERENCE):
    return similarity.similar_pairs(class_, earlier or {}, reference, PARSED)


def phrases_of(text, parsed=PARSED):
    return CodeFile("", text, "", parsed).phrases


def paired(class_, earlier=None, reference=REFERENCE):
    return {pair.names for pair in similar_pairs(class_, earlier, reference)}


def grouped(class_):
    groups = similar_groups(similar_pairs(class_))
    return [{file.name for file in group.files} for group in groups]


def page_of(class_):
    (group,) = similar_groups(similar_pairs(class_))
    pages = {name: f"feedback/{n}.html" for n, name in enumerate(class_)}
    return render("similar.html", group=group, pages=pages).decode()


def test_independent_solutions_pair_with_nobody():
    assert paired(INDEPENDENT) == set()


@pytest.mark.parametrize("disguise", WHOLE_DISGUISES)
def test_a_disguised_copy_is_found(disguise):
    assert paired(INDEPENDENT | {"zed": disguise(ORIGINAL)}) == {("zed", AUTHOR)}


@pytest.mark.parametrize("disguise", WHOLE_DISGUISES)
def test_a_disguised_reference_is_found(disguise):
    assert paired(INDEPENDENT | {"zed": disguise(REFERENCE)}) == {("zed", "reference")}


def test_two_copied_parts_are_found_and_rank_below_a_whole_copy():
    partial = only_parts(ORIGINAL, [2, 3]) + only_parts(solution(), [1, 4, 5, 6])
    class_ = {"ada": ORIGINAL, "ben": renamed(partial), "cy": REFERENCE}
    first, second = similar_pairs(class_)
    assert (first.names, first.score, second.names) == (("cy", "reference"), 1, ("ben", "ada"))
    assert 0.4 < second.score < 0.9


@pytest.mark.parametrize("padding", PADDING)
def test_a_padded_copy_of_the_plainest_solution_is_found(padding):
    copy = all_at_once(padded(solution(), [padding]))
    assert paired({"ada": solution(), "ben": copy}) == {("ben", "ada")}


@pytest.mark.parametrize(
    "statement",
    [
        "x = a.pop()",
        "a[0] = 1",
        "a += [1]",
        "print(a, file=a)",
        "global x; x = 'é'",
        "yield a",
        "class B:\n     def m(b): return b + 1",
    ],
)
def test_a_statement_with_an_effect_is_not_padding(statement):
    text = f"def find_blanks(a):\n    {statement}\n    return a[0] + a[1] + a[2]\n"
    assert phrases_of(text) == phrases_of(text, parsed=None)


def test_what_was_parsed_in_one_run_serves_the_next(monkeypatch):
    class_, parsed = {"ada": solution(), "ben": padded(solution())}, {}
    similarity.similar_pairs(class_, {}, REFERENCE, parsed)
    monkeypatch.setattr(similarity, "_Uses", None)
    (pair,) = similarity.similar_pairs(class_, {}, REFERENCE, json.loads(json.dumps(parsed)))
    assert (pair.names, pair.score) == (("ben", "ada"), 1)


def test_padding_does_not_make_honest_work_alike():
    assert paired({name: padded(source) for name, source in INDEPENDENT.items()}) == set()


def test_what_everybody_is_told_to_write_is_no_evidence():
    told = only_parts(solution(), [1, 3, 4, 5])
    class_ = {name: told + only_parts(INDEPENDENT[name], [2, 6]) for name in [*INDEPENDENT][:6]}
    assert paired(class_) == set()


def test_code_that_much_of_the_class_shares_is_no_evidence():
    from_a_lecture = only_parts(ORIGINAL, [2])
    class_ = {
        name: from_a_lecture + only_parts(source, [1, 3, 4, 5, 6])
        for name, source in [*INDEPENDENT.items()][:12]
    }
    assert paired(class_) == set()
    assert len(paired(dict([*class_.items()][:2]))) == 1


STARTER = _contents(DEFAULT_RUBRIC)["game_logic.py"].decode()


@pytest.mark.parametrize("text", ["", "\0\ud800", STARTER], ids=len)
def test_files_without_work_pair_with_nobody(text):
    assert paired({"ada": text, "ben": text}, {"old": text}, reference=text) == set()


def test_however_many_hand_in_the_reference_each_is_paired_with_it_alone():
    class_ = {f"s{n}": REFERENCE for n in range(40)}
    assert paired(class_) == {(name, "reference") for name in class_}


@pytest.mark.parametrize("seed", range(5))
def test_near_identical_files_are_one_group_in_any_order(seed):
    """Each is like the next, and the ends of the chain are not alike."""
    steps = [f"    a.append(a[{n}] * {n} + {n})\n" for n in range(40)]
    names = Random(seed).sample("abcdefghij", 10)
    ring = {it: "def f(a):\n" + "".join(steps[2 * n :][:14]) for n, it in enumerate(names)}
    assert grouped(ring | {"y": ORIGINAL, "z": ORIGINAL}) == [{"y", "z"}, set(ring)]


def test_a_large_ring_is_found_whole_in_few_pairs():
    ring = {
        f"s{n}": renamed(f"{ORIGINAL}def mine(a):\n return a * {n} + a * {n} - a // {n} + {n}")
        for n in range(40)
    }
    assert grouped(INDEPENDENT | ring | {"zed": padded(ORIGINAL)}) == [{*ring, AUTHOR, "zed"}]
    assert len(paired(ring)) == 39


@pytest.mark.parametrize("version", VERSIONS, ids=len)
def test_the_published_solution_is_found_after_another_is_dropped_in(
    version, tmp_path, monkeypatch
):
    (tmp_path / "game_logic.py").write_text(ORIGINAL, encoding="utf-8")
    monkeypatch.setattr(similarity, "SHIPPED_LOGIC", tmp_path / "game_logic.py")
    pairs = paired({"ada": version, "ben": ORIGINAL}, reference=ORIGINAL)
    assert pairs == {("ada", "published solution"), ("ben", "reference")}


def test_the_model_answer_has_a_stored_copy():
    text = SHIPPED_LOGIC.read_text(encoding="utf-8", errors="replace")
    if not text.startswith('"""The rules of Minesweeper, in six functions.\n'):
        pytest.skip("game_logic.py is somebody's own solution")
    phrases = phrases_of(text)
    kept = max(len(phrases & phrases_of(version)) for version in VERSIONS)
    assert kept >= 0.9 * len(phrases), f"copy game_logic.py to {PUBLISHED}/<release>.txt"


def test_no_stored_copy_reaches_students_or_gradescope():
    autograder = autograder_zip(Marker(DEFAULT_RUBRIC, public_cases()), packages=[])
    packed = zipfile.ZipFile(io.BytesIO(autograder))
    sent = {*_contents(DEFAULT_RUBRIC).values(), *map(packed.read, packed.namelist())}
    assert sent.isdisjoint(path.read_bytes() for path in PUBLISHED.iterdir())


def test_code_pasted_from_the_handout_is_found():
    path = "minesweeper/engine/geometry.py"
    pasted = renamed(shipped_code()[path])
    class_ = {"ada": pasted + ORIGINAL, "ben": pasted + solution()}
    pairs = similar_pairs(class_)
    assert {pair.names for pair in pairs} == {("ada", "handout"), ("ben", "handout")}
    assert pairs[0].files[1].origin == path


def test_earlier_classes_are_compared_with_this_one_only():
    earlier = {"old": ORIGINAL, "x": solution(), "y": solution(), "z": REFERENCE}
    assert paired({"ada": renamed(ORIGINAL)}, earlier) == {("ada", "old")}


@pytest.mark.parametrize("filler", ["(", " ", "def f(", '"""x', "1,", "a:", "\n", "'\\"])
def test_only_the_start_of_a_huge_file_is_read(filler):
    assert paired({"ada": filler * MAX_CHARACTERS + REFERENCE}) == set()


def test_the_page_shows_whole_files_as_text_and_marks_what_matches():
    line, own = "    for y in range(16):", '    print("<script>")'
    copy = "# By Ada\n" + ORIGINAL.replace(line, f"{own}\n{line}").replace("dy", "down")
    page = page_of({"<ada>": ORIGINAL, "ben": copy})
    assert "Likeness is not proof" in page
    assert "<script>" not in page and "<ada>" not in page
    assert re.findall(r'href="../(feedback.*?)"', page) == ["feedback/0.html", "feedback/1.html"]
    listed = re.findall(r'<li id=".*?"( class="lit")?>(.*)</li>', page)
    whole = [*ORIGINAL.rstrip().split("\n"), *copy.rstrip().split("\n")]
    assert [html.unescape(text) for _, text in listed] == whole
    matched = [html.unescape(text) for mark, text in listed if mark]
    assert matched.count(line) == 2 * ORIGINAL.split("\n").count(line)
    assert own not in matched and "# By Ada" not in matched


def test_the_page_of_a_large_group_links_everyone_and_stays_small():
    page = page_of({f"s{n}": REFERENCE for n in range(100)})
    assert len(set(re.findall(r'href="../(feedback.*?)"', page))) == 100
    assert len(page) < 300_000
