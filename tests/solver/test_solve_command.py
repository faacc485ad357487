import json

import pytest

from minesweeper.cli import main


@pytest.fixture
def solve(tmp_path, capsys):
    def run(text, *options):
        path = tmp_path / "position.txt"
        path.write_text(text, encoding="utf-8", newline="")
        status = main(["solve", str(path), *options])
        return status, *capsys.readouterr()

    return run


def test_it_draws_the_chances_and_names_a_guess(solve):
    status, out, _ = solve("1##\n###\n", "--mines", "2")
    assert status == 0
    assert out.splitlines()[2:4] == ["1 |   1 33% 50%", "2 | 33% 33% 50%"]
    assert "The chances are exact." in out
    assert "Best move: guess row " in out


def test_an_endgame_guess_comes_with_its_chance_of_winning(solve):
    _, out, _ = solve("1##\n###\n###\n", "--mines", "2")
    assert out.endswith("With perfect play, it wins the game 73.3% of the time.\n")


def test_it_shows_proofs_and_a_wrong_flag(solve):
    _, out, _ = solve("121/#F#", "--mines", "2")
    assert "2 |  M FS  M" in out
    assert "The flag at row 2, column 2 is wrong." in out
    assert "dig row 2, column 2, which is safe" in out


def test_a_small_risk_is_not_shown_as_none(solve):
    _, out, _ = solve("/".join(["#" * 50] * 50), "--mines", "1")
    assert " 0%" not in out
    assert "the risk is under 0.1%" in out


def test_a_finished_board_is_not_an_error(solve):
    status, out, _ = solve("1#", "--mines", "1")
    assert status == 0
    assert "Nothing is left to dig" in out


def test_json_has_the_full_figures(solve):
    _, out, _ = solve("1##/1##", "--mines", "1", "--json")
    assert json.loads(out) == {
        "exact": True,
        "risk": [[0, 0.5, 0], [0, 0.5, 0]],
        "best_move": {"row": 0, "col": 2},
    }


def test_a_file_saved_by_a_spreadsheet_reads_the_same(solve):
    saved = "\ufeffMy hard position\r\n1;#;f\r\n\r\n#;#;#\r\n"
    assert solve(saved, "--mines", "2") == solve("1#F/###", "--mines", "2")


@pytest.mark.parametrize("options", [[], ["--mines", "2"]])
@pytest.mark.parametrize("text", ["3x2x2\nHHH\n121\n", "Mines: 2\nx x x\n1 2 1"])
def test_the_file_may_give_the_mine_count(solve, text, options):
    assert solve(text, *options) == solve("###/121", "--mines", "2")


@pytest.mark.parametrize(
    ("text", "options", "cause"),
    [
        ("1#", [], "--mines"),
        ("1#", ["--mines", "-1"], "from 0 to 2"),
        ("", ["--mines", "1"], "empty"),
        ("1#/#", ["--mines", "1"], "row 2"),
        ("1@", ["--mines", "1"], "'@'"),
        ("2x1x1\n1H", ["--mines", "2"], "--mines says 2, but"),
        ("Mines: 3\n1#", [], "from 0 to 2, not 3"),
        ("*../...", [], "play it with --layout"),
        ("#3#", ["--mines", "2"], "row 1, column 2"),
        ("#2#", ["--mines", "1"], "too low"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(solve, text, options, cause):
    status, out, err = solve(text, *options)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cause in err
