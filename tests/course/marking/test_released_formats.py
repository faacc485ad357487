"""The samples are as release 1.0.0 read and wrote them. Never edit one: add another."""

import json
from pathlib import Path

from minesweeper.course.rubric import Rubric, read_rubric
from tests.course.gallery import BASE, solution
from tests.course.marking.builders import write
from tests.course.marking.test_mark_command import mark

SAMPLES = Path(__file__).with_name("samples")
RUBRIC = SAMPLES / "rubric-v1.toml"
CLASS = {
    "Ada King_101_assignsubmission_file/game_logic.py": solution(),
    "bo/game_logic.py": solution(part4=BASE[4].replace("range(256)", "range(255)")),
    "bo/old/game_logic.py": "",
    "cy/essay.pdf": "",
}


def fields(value, path=""):
    """The way to every value in a JSON document, with the kind of value found there."""
    if isinstance(value, dict):
        return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
    if isinstance(value, list):
        return {(path, list)} | {field for item in value for field in fields(item, f"{path}[]")}
    return {(path, float if type(value) is int else type(value))}


def test_a_version_1_rubric_is_read():
    assert read_rubric(RUBRIC) == Rubric(marks={2: 20, 6: 5}, caps={1: 5})


def test_marks_json_keeps_every_field_of_version_1(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mark(write(Path("class"), CLASS), "--rubric", RUBRIC, out=Path("out"))
    released = json.loads((SAMPLES / "marks-v1.json").read_bytes())
    written = json.loads(Path("out/marks.json").read_bytes())
    assert fields(released) <= fields(written)
    for old, new in zip(released["submissions"], written["submissions"], strict=True):
        for key in "name", "id", "status", "max", "file", "feedback":
            assert new[key] == old[key]
