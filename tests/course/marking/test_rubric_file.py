import pytest

from minesweeper.course.rubric import Rubric, read_rubric
from minesweeper.engine.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(content):
        path = tmp_path / "rubric.toml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rubric(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "[marks]\npart3 = 20\n[caps]\npart1 = 2.5\n",
        "\ufeffversion = 1\r\n[Marks]\r\n'Part 3' = 20\r\n[CAPS]\r\n1 = 2.5",
        "marks.find_blanks = 20\ncaps = { part_1 = 2.5 }",
    ],
)
def test_a_rubric_can_be_spelled_in_several_ways(read, text):
    assert read(text) == Rubric(marks={3: 20}, caps={1: 2.5})


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("[marks\n", "not valid TOML.*line 1"),
        ("x = " + "[" * 5000, "not valid TOML"),
        ("[points]\npart1 = 1", "'points' is not known"),
        ("marks = [1, 2]", "must be a table"),
        ("[marks]\nbombs = 1", "'bombs' in .* is not a part"),
        ("[marks]\npart7 = 1", "no part 7"),
        ("[marks]\npart1 = 1\n1 = 2", "part 1 twice"),
        ("[marks]\n[Marks]", "given twice"),
        ("[marks]\npart1 = 'ten'", "must be a number"),
        ("[marks]\npart1 = true", "must be a number"),
        ("[marks]\npart1 = nan", "0 or more"),
        ("[marks]\npart1 = -1", "0 or more"),
        ("[marks]\n" + "".join(f"{part} = 0\n" for part in range(1, 7)), "at least one part"),
        ("[caps]\npart2 = 1", "no recursion cap"),
        ("[caps]\npart1 = 11", "from 0 to 10"),
        ("version = 2", "version 1"),
        ("[marks]".encode("utf-16"), "not UTF-8"),
        ("#" * 10_001, "larger than"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_a_faulty_rubric_is_refused_with_the_cause(read, content, cause):
    with pytest.raises(InputError, match=f"rubric.toml.*{cause}"):
        read(content)
