"""The real program in a real window, with a real pointer and keyboard."""

import json
import shutil
import subprocess
import sys

import pytest
from Xlib import X

from gui.board.viewport import Viewport
from gui.screens.learn import FRAME, ExerciseLayout
from gui.theme import DARK, LIGHT
from minesweeper import Game, Status
from minesweeper.learning.lessons import LESSONS
from minesweeper.learning.puzzle import HIDDEN
from minesweeper.records.files import open_record
from tests.gui.desktop import ROOT, Desktop, Program

CORNERS = "*../.../..*"
HEADING = "---HIGH SCORES---"


@pytest.fixture(scope="module")
def desktop():
    with Desktop() as desktop:
        yield desktop


@pytest.fixture
def launch(desktop, logic_file):
    programs = []

    def start(*options, layout=None, shape=(16, 16), on=desktop):
        if layout:
            path = logic_file.with_name("layout.txt")
            path.write_text(layout)
            options, shape = ("--layout", path), Game.from_layout(layout).settings.shape[:2]
        command = "-m", "minesweeper", "play", "--logic", logic_file, *options
        programs.append(Program(on, *command, background=DARK.background, shape=shape))
        return programs[-1]

    yield start
    for program in programs:
        if program.process.poll() is None:
            program.kill()


def endings(program, count):
    program.wait_for(lambda: program.output.count(HEADING) == count, f"ending {count}")


def saved_record(program, home):
    before = set(home.rglob("records/*.json"))
    program.keys("ctrl+s")
    program.wait_for(lambda: program.output.count("Saved as") > len(before), "the record")
    (path,) = set(home.rglob("records/*.json")) - before
    return open_record(path)


def pixels(program):
    box = program.box
    return program.window.get_image(0, 0, box.width, box.height, X.ZPixmap, 0xFFFFFF).data


def test_a_classic_game_is_lost_and_logged_then_the_same_board_won(launch, logic_file, home):
    program = launch("--name", "Zoë")
    assert "Minesweeper" in program.window.get_wm_name()
    for cell in range(256):  # blindly, which at these odds cannot win
        program.click(cell)
        if HEADING in program.output:
            break
    endings(program, 1)
    assert program.output.splitlines()[1] == "1: UPDATE_ME - WIN - 11 seconds | 2021-04-08"
    row = logic_file.with_name("high_scores.csv").read_text("utf-8").splitlines()[-1]
    assert row.startswith("Zoë,") and row.endswith(",False")

    record = saved_record(program, home)
    twin = Game(record.settings, mines=record.mines)
    program.keys("F3")
    for cell in range(256):
        if cell not in twin.mines and twin.dig(cell):
            program.click(cell)
    endings(program, 2)
    assert saved_record(program, home).played_out().status is Status.WON
    assert (program.close(), program.errors) == (0, "")


def test_the_buttons_of_a_real_mouse(launch, desktop, home):
    program = launch(layout=CORNERS)
    desktop.xdotool("mousemove", *program.place(0), "mousedown", 1)
    program.wait_for(lambda: not program.is_raised(0), "the pressed cell")
    desktop.xdotool("mousemove", 0, 0, "mouseup", 1)  # outside the window
    program.wait_for(lambda: program.is_raised(0), "the cell to come up")
    desktop.xdotool("mousemove", *program.place(0), "mousedown", 1)
    desktop.xdotool("mousemove", *program.place(1), "mouseup", 1)
    desktop.xdotool("mousemove", *program.place(0), "mousedown", 3)
    desktop.xdotool("mousemove", *program.place(1), "mousedown", 1, "mouseup", 3, "mouseup", 1)
    desktop.xdotool("mousemove", *program.place(8), "keydown", "ctrl", "click", 1, "keyup", "ctrl")
    program.click(4, button=2)
    endings(program, 1)
    moves = [move[:2] for move in saved_record(program, home).moves]
    assert moves == [("dig", 1), ("flag", 0), ("chord", 1), ("flag", 8), ("chord", 4)]


def test_games_by_keyboard(launch, home):
    program = launch(layout=CORNERS)
    program.keys("Up", "space", "Left", "f", "Right", "Return", "Down", "Down", "Left", "space")
    endings(program, 1)
    assert saved_record(program, home).played_out().status is Status.WON
    program.keys("F3", "Left", "space")
    endings(program, 2)
    assert saved_record(program, home).played_out().status is Status.LOST

    program.keys("t")
    program.wait_for(lambda: program.background == LIGHT.background, "the light theme")
    program.keys("3")
    program.wait_for(lambda: program.box.width > 1300, "the window to grow for Expert")
    assert program.box.right <= 1600
    assert (program.close(), program.errors) == (0, "")


def test_a_key_works_again_after_its_release_went_astray(launch, desktop):
    program = launch(layout=CORNERS)
    for _ in range(3):  # "?" goes down, but with Shift up it is "/" that comes up
        program.keys("Shift_L")
        desktop.xdotool("keydown", "Shift_L", "keydown", "slash", "keyup", "Shift_L")
        desktop.xdotool("keyup", "slash")
        program.wait_for(lambda: program.background != DARK.background, "the help")
        program.keys("Escape")
        program.wait_for(lambda: program.background == DARK.background, "the board")


def test_shift_tab_goes_back_through_the_buttons(launch):
    program = launch(layout=CORNERS)
    program.keys(*["shift+Tab"] * 7, "Return")  # past the board's two buttons and four sections
    program.wait_for(lambda: program.background == LIGHT.background, "the light theme")


def test_minimising_pauses_and_a_killed_game_is_offered_again(launch, desktop):
    program = launch(layout=CORNERS)
    program.click(1)
    program.wait_for(lambda: not program.is_raised(1), "the dig")
    desktop.xdotool(
        "mousemove", *program.place(0), "mousedown", 1, "windowminimize", "--sync", program.id
    )
    program.wait_for(lambda: program.id not in desktop.windows("_NET_ACTIVE_WINDOW"), "no focus")
    desktop.xdotool("mouseup", 1, "windowactivate", "--sync", program.id)
    program.wait_for(lambda: program.background == DARK.background, "the window")
    program.wait_for(lambda: not program.is_raised(2), "the covered board")
    assert not program.output
    program.kill()

    program = launch(shape=(3, 3))
    assert not program.is_raised(0)
    program.keys("p")
    program.wait_for(lambda: program.is_raised(0), "the board")
    assert not program.is_raised(1)


def test_a_code_and_a_dropped_record_carry_a_game_to_another_window(launch, home, tmp_path):
    (home / "preferences.json").write_text('{"version": 1, "sound": true}')  # with no speakers
    first = launch(layout=CORNERS)
    first.click(1)
    first.click(0)
    endings(first, 1)
    first.keys("ctrl+c")
    record = saved_record(first, home)

    second = launch()
    second.keys("ctrl+v", "space", "Left", "space")
    endings(second, 1)
    second.keys("F2")
    (path,) = home.rglob("records/*.json")
    second.shape = 3, 3
    second.wait_for(lambda: second.is_raised(1), "a new board")
    second.drop(path.rename(tmp_path / "Zoë's game.json"))
    second.wait_for(lambda: not second.is_raised(1), "the replay")
    second.keys("ctrl+s")
    second.wait_for(lambda: "Saved as" in second.output, "the record")
    assert open_record(next(home.rglob("records/*.json"))).moves == record.moves


@pytest.mark.parametrize("dpi", [192, 120.5])
def test_corner_clicks_hit_on_a_dense_screen_after_a_resize(launch, home, dpi):
    with Desktop(dpi) as desktop:
        program = launch(layout=".*.*./*****/.*.*.", on=desktop)
        program.click(0, at=(0.04, 0.04))
        program.click(1, button=3)
        program.wait_for(lambda: not program.is_raised(0), "the dig")
        # It must grow: only a corner outside the old frame shows that the new one is drawn.
        larger = program.box.width + 301, program.box.height + 203
        desktop.xdotool("windowsize", "--sync", program.id, *larger)
        corner = program.box.right - 1, program.box.bottom - 1
        program.wait_for(lambda: desktop.pixel(*corner) == DARK.background, "the larger frame")
        for cell, at in {4: (0.96, 0.04), 10: (0.04, 0.96), 14: (0.96, 0.96)}.items():
            program.click(cell, at=at)
        program.click(2)
        program.click(12)
        endings(program, 1)
        assert [move.cell for move in saved_record(program, home).moves] == [0, 1, 4, 10, 14, 2, 12]
        assert (program.close(), program.errors) == (0, "")


@pytest.mark.slow
@pytest.mark.parametrize("oddity", [{"depth": 16}, {"without": ["RANDR"]}], ids=str)
def test_it_plays_on_a_bare_remote_desktop(tmp_path, oddity):
    (tmp_path / "layout.txt").write_text(CORNERS)
    with Desktop(**oddity) as desktop:
        command = "-m", "minesweeper", "--layout", tmp_path / "layout.txt"
        program = Program(desktop, *command, background=None, shape=(3, 3))
        # Until its first frame the window is blank, and may not have its size yet.
        program.wait_for(lambda: len(set(pixels(program))) > 50, "the first frame")
        program.click(0)
        endings(program, 1)
        assert program.close() == 0


def test_the_replay_command_opens_a_window(desktop, shared_replays):
    path = min(shared_replays.glob("*.avf"))
    program = Program(desktop, "-m", "minesweeper", "replay", path, background=DARK.background)
    program.keys("Home")  # it may have stopped at a mistake
    first = pixels(program)
    program.keys("space")
    program.wait_for(lambda: pixels(program) != first, "the playback")
    assert (program.close(), program.errors) == (0, "")


@pytest.mark.parametrize(
    "change, cause",
    [({"DISPLAY": ""}, "no display"), ({"MESA_GL_VERSION_OVERRIDE": "2.1"}, "OpenGL 3.3")],
)
def test_a_window_that_cannot_open_says_why_in_one_line(desktop, change, cause):
    command = sys.executable, "-m", "minesweeper"
    run = subprocess.run(
        command, env=desktop.env | change, cwd=ROOT, capture_output=True, text=True
    )
    (line,) = run.stderr.splitlines()
    assert run.returncode and cause in line and "console" in line


def test_a_lesson_is_opened_and_its_first_board_solved(launch):
    program = launch()
    program.keys("l", *["shift+Tab"] * len(LESSONS), "Return")
    window, puzzle = program.box, LESSONS["numbers"].exercise(0, 0).puzzle
    viewport = Viewport(puzzle.rows, puzzle.cols)
    viewport.place(ExerciseLayout.of(window).board.inset(FRAME), 1)

    def frame():
        return program.desktop.pixel(int(viewport.box.x - FRAME + 1), int(viewport.box.centre[1]))

    program.wait_for(lambda: frame() == DARK.line, "the lesson")
    for cell in sorted(puzzle.where(HIDDEN)):
        program.desktop.xdotool("mousemove", *map(int, viewport.box_of(cell).centre), "click", 1)
    program.wait_for(lambda: frame() == DARK.good, "the board to be solved")
    assert not program.errors


def test_a_name_is_typed_with_dead_keys_and_edited(launch, home):
    with Desktop() as desktop:  # its own, since the keyboard's layout changes
        subprocess.run(["setxkbmap", "us", "-variant", "intl"], env=desktop.env, check=True)
        program = launch(on=desktop)
        desktop.xdotool("mousemove", *program.place(0))
        program.keys("comma", "Tab", "x", "dead_acute", "e", "dead_acute", "j", "y", "y")
        program.keys("shift+Left", "shift+Left", "Delete", "Left", "Left", "shift+Home", "ctrl+x")
        program.keys("End", "ctrl+v", "Home", "dead_diaeresis", "u")
        path = home / "preferences.json"
        program.wait_for(
            lambda: path.exists() and json.loads(path.read_text())["name"] == "üj\u0301xé",
            "the name",
        )


@pytest.mark.parametrize("layout", ["ru", "gr"])
def test_letter_keys_work_in_another_alphabet(launch, layout):
    with Desktop() as desktop:
        subprocess.run(["setxkbmap", layout], env=desktop.env, check=True)
        program = launch(layout=CORNERS, on=desktop)
        program.keys("28")  # the key code of T
        program.wait_for(lambda: program.background == LIGHT.background, "the light theme")
        program.click(1)
        program.keys("ctrl+39")  # and of S
        program.wait_for(lambda: "Saved as" in program.output, "the record")


def test_it_starts_in_a_locale_that_x11_does_not_know(launch, tmp_path, monkeypatch):
    command = "localedef", "-i", "en_NG", "-f", "UTF-8", tmp_path / "en_NG"
    if not shutil.which("localedef") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("the locale en_NG cannot be built")
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    monkeypatch.setenv("LC_ALL", "en_NG")
    assert launch().close() == 0


def test_full_screen_is_for_now_and_maximised_is_for_good(launch, desktop):
    program = launch()
    usual = program.box
    program.keys("F11")
    program.wait_for(lambda: program.box == (0, 0, 1600, 900), "full screen")
    assert program.close() == 0

    program = launch()
    assert program.box[2:] == usual[2:]
    program.toggle_maximised()
    program.wait_for(lambda: program.box.width == 1600, "the maximised window")
    assert program.close() == 0

    program = launch()
    program.wait_for(lambda: program.box.width == 1600, "it to open maximised")
    program.keys("F11")
    program.wait_for(lambda: program.box.height == 900, "full screen")
    program.keys("F11")
    program.wait_for(lambda: program.box.height < 900, "the title bar")
    program.toggle_maximised()
    program.wait_for(lambda: program.box[2:] == usual[2:], "the size that it had")
    assert (program.close(), program.errors) == (0, "")


def test_the_names_of_keys_that_macos_sends(desktop):
    script = """from pyglet.window import key
from gui.shell.window import key_name, modifier
print(key_name(None, 0), len(modifier(None)), key_name(key.FUNCTION, key.MOD_FUNCTION))
print(key_name(key.Z, key.MOD_COMMAND), key_name(key.Z, key.MOD_COMMAND | key.MOD_SHIFT))"""
    names = subprocess.check_output([sys.executable, "-c", script], env=desktop.env, cwd=ROOT)
    assert names.split() == [b"None", b"0", b"None", b"ctrl+z", b"ctrl+shift+z"]
