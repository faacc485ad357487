import html
import re

import pytest

from minesweeper.course.handout import _contents, shipped_code
from minesweeper.course.marking.reports import _render
from minesweeper.course.marking.similarity import MAX_CHARACTERS, similar_pairs
from minesweeper.course.rubric import DEFAULT_RUBRIC
from minesweeper.engine.paths import SHIPPED_LOGIC
from tests.course.gallery import solution
from tests.course.gallery.copies import (
    INDEPENDENT,
    WHOLE_DISGUISES,
    all_at_once,
    only_parts,
    padded,
    renamed,
)

REFERENCE = SHIPPED_LOGIC.read_text(encoding="utf-8")
AUTHOR = "x and y"
ORIGINAL = INDEPENDENT[AUTHOR]


def paired(class_, earlier=None, reference=REFERENCE):
    return {pair.names for pair in similar_pairs(class_, earlier or {}, reference)}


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
    first, second = similar_pairs(class_, {}, REFERENCE)
    assert (first.names, first.score, first.page) == (("cy", "reference"), 1, "similar/1.html")
    assert (second.names, second.page) == (("ben", "ada"), "similar/2.html")
    assert 0.4 < second.score < 0.9


def test_a_copy_of_the_plainest_solution_is_found():
    assert paired({"ada": solution(), "ben": all_at_once(solution())}) == {("ben", "ada")}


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


def test_a_small_ring_gives_every_pair():
    assert paired(dict.fromkeys("abc", ORIGINAL)) == {("b", "a"), ("c", "a"), ("c", "b")}


def test_a_large_ring_is_found_whole_in_few_pairs():
    ring = {
        f"s{n}": renamed(f"{ORIGINAL}def mine(a):\n return a * {n} + a * {n} - a // {n} + {n}")
        for n in range(40)
    }
    pairs = paired(INDEPENDENT | ring | {"zed": padded(ORIGINAL)})
    assert {name for pair in pairs for name in pair} == {*ring, AUTHOR, "zed"}
    assert len(pairs) < 50


def test_the_published_solution_is_compared_when_the_reference_differs():
    pairs = paired({"ada": REFERENCE, "ben": ORIGINAL}, reference=ORIGINAL)
    assert pairs == {("ada", "published solution"), ("ben", "reference")}


def test_code_pasted_from_the_handout_is_found():
    path = "minesweeper/engine/geometry.py"
    pasted = renamed(shipped_code()[path])
    class_ = {"ada": pasted + ORIGINAL, "ben": pasted + solution()}
    pairs = similar_pairs(class_, {}, REFERENCE)
    assert {pair.names for pair in pairs} == {("ada", "handout"), ("ben", "handout")}
    assert pairs[0].files[1].title == path


def test_earlier_classes_are_compared_with_this_one_only():
    earlier = {"old": ORIGINAL, "x": solution(), "y": solution(), "z": REFERENCE}
    assert paired({"ada": renamed(ORIGINAL)}, earlier) == {("ada", "old")}


@pytest.mark.parametrize("filler", ["(", " ", "def f(", '"""x', "1,", "a:", "\n", "'\\"])
def test_only_the_start_of_a_huge_file_is_read(filler):
    assert paired({"ada": filler * MAX_CHARACTERS + REFERENCE}) == set()


def test_the_page_marks_what_matches_and_keeps_text_as_text():
    line = "    for y in range(16):"
    own = '    print("<script>")'
    copy = ORIGINAL.replace(line, f"{own}\n    # mine\n{line}").replace("dy", "down")
    (pair,) = similar_pairs({"<ada>": ORIGINAL, "ben": copy}, {}, REFERENCE)
    page = _render("similar.html", pair=pair).decode()
    assert "Likeness is not proof" in page
    assert "<script>" not in page and "<ada>" not in page
    listed = re.findall(r'<code data-line="(\d+)"( class="matched")?>(.*)</code>', page)
    lines = {(int(number), html.unescape(text)): bool(mark) for number, mark, text in listed}
    for source, name in ((ORIGINAL, "dy"), (copy, "down")):
        text = f"                for {name} in range(-1, 2):"
        assert lines[source.split("\n").index(text) + 1, text]
    assert not lines[copy.split("\n").index(own) + 1, own]
