import math
from itertools import combinations

import pytest
from PIL import Image, ImageChops, ImageFilter

from gui.paint import fonts
from gui.paint.tiles import Tile, risk_colour, tile_art
from gui.theme import DARK, GREY, LIGHT, THEMES, rgb
from minesweeper.engine.board import Face
from minesweeper.play.display import whole_percent

themes = pytest.mark.parametrize("theme", THEMES.values(), ids=list(THEMES))


def contrast(*colours):
    """The ratio that WCAG 2 defines."""

    def luminance(colour):
        shares = [part / 255 for part in rgb(colour)]
        r, g, b = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in shares)
        return 0.2126 * r + 0.7152 * g + 0.0722 * b

    dark, light = sorted(map(luminance, colours))
    return (light + 0.05) / (dark + 0.05)


def test_the_measure_of_contrast_gives_known_values():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)


@themes
def test_digits_and_text_are_legible(theme):
    least = 2.8 if theme is GREY else 4.5  # players know the classic numbers by their colours
    assert min(contrast(digit, theme.open) for digit in theme.digits) >= least
    pairs = [(theme.on_colour, risk_colour(percent)) for percent in range(1, 100)]
    for ink in theme.text, theme.muted, theme.accent, theme.good, theme.warning, theme.bad:
        pairs += [(ink, theme.card), (ink, theme.background)]
    assert [pair for pair in pairs if contrast(*pair) < 4.5] == []


@themes
def test_every_number_stands_out_more_than_a_hidden_tile(theme):
    faintest = min(contrast(digit, theme.open) for digit in theme.digits)
    assert faintest > 2 * contrast(theme.tile, theme.open)


@themes
def test_a_proven_mine_is_not_on_the_red_of_the_blown_one(theme):
    proven, blown = (
        tile_art(it, 48, theme).getpixel((6, 6)) for it in (Tile.PROVEN_MINE, Face.BLAST)
    )
    assert math.dist(proven, blown) > 150


@themes
def test_tiles_differ_in_shape_and_not_only_in_colour(theme):
    def edges(face):
        tile = Image.new("RGBA", (48, 48), theme.background)
        tile.alpha_composite(tile_art(face, 48, theme))
        inside = tile.convert("L").filter(ImageFilter.FIND_EDGES).crop((7, 4, 41, 45))
        return inside.point(lambda level: 255 * (level > 40))

    # A pressed cell is meant to look like an empty one, and lasts only while a button is down.
    # A hidden cell that a page is about stays a hidden cell.
    alike = Tile.PRESSED, Tile.MEANT
    faces = [face for face in (*range(Tile.RISK), Tile.RISK + 20) if face not in alike]
    shapes = {face: edges(face) for face in faces}
    for one, other in combinations(faces, 2):
        differing = ImageChops.difference(shapes[one], shapes[other]).histogram()[255]
        assert differing >= 25, (one, other)


@themes
@pytest.mark.parametrize("side", [2, 3, 5, 144])
def test_tiles_can_be_drawn_at_the_extremes_of_zoom(theme, side):
    assert {tile_art(face, side, theme).size for face in range(Tile.RISK)} == {(side, side)}


def test_14_and_20_percent_differ_in_colour():
    assert math.dist(rgb(risk_colour(14)), rgb(risk_colour(20))) > 60


@pytest.mark.parametrize("theme", [DARK, LIGHT])
def test_a_flag_is_nearer_in_colour_to_an_open_cell_than_to_a_hidden_one(theme):
    flag, dug, hidden = (
        tile_art(it, 48, theme).getpixel((8, 24)) for it in (Face.FLAG, 1, Face.HIDDEN)
    )
    assert 3 * math.dist(flag, dug) < math.dist(flag, hidden)


def test_only_a_proof_shows_as_certain():
    assert [whole_percent(risk) for risk in (0, 1e-9, 1 - 1e-9, 1)] == [0, 1, 99, 100]


def test_wrapping_loses_nothing_and_breaks_a_word_that_is_too_long():
    text = "Saved as /" + "folder/" * 20 + " just now"
    lines = fonts.wrapped(text, fonts.BODY, 100)
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
    assert max(fonts.width(line, fonts.BODY) for line in lines) <= 101


def test_east_asian_letters_are_drawn_in_a_font_of_the_system(monkeypatch):
    stand_in = fonts.typeface(fonts.CODE).path  # any font will do to show that it is the one used
    monkeypatch.setattr(fonts, "_EAST_ASIAN_FONTS", ("no such font.ttf", str(stand_in)))
    font = fonts.Font(31)
    faces = {run: face.path for run, face in fonts._runs("Li 李明!", font)}
    latin = fonts.typeface(font).path
    assert faces == {"Li ": latin, "李明": str(stand_in), "!": latin}
