from tests.course.marking.builders import NEEDS_A_LIBRARY


def test_the_panel_gives_a_held_part_no_mark(start_window, logic_file):
    logic_file.write_text(NEEDS_A_LIBRARY, "utf-8")
    player = start_window()
    player.wait_to_read("It needs gridwise")
    assert "Part 3 held no mark" in player.words and "/ 60" not in player.words
    player.click("Part 3")
    assert "No mark" in player.words
