"""Random input, on every screen."""

import random

import pytest
from PIL import Image, ImageChops

from gui.paint.box import Box
from gui.paint.canvas import damage
from gui.ui import SMALLEST, Button
from minesweeper import Settings

KEYS = """f1 f2 f3 1 a b s l y w g comma p h h h o r v n t f space space enter escape escape
escape tab tab shift+tab up down left right home end pageup pagedown backspace + - 0
ctrl+c ctrl+v ctrl+s ctrl+z delete shift+left"""


def meddle(player, dice):
    player.now += dice.choice([0, 0.05, 1.5])
    point = dice.uniform(-20, player.size[0] + 20), dice.uniform(-20, player.size[1] + 20)
    kind = dice.choices(range(7), weights=[8, 6, 3, 2, 1, 1, 1])[0]
    if kind == 0:
        player.keys(dice.choice(KEYS.split()))
    elif kind == 1:
        player.click(point, button=dice.choice([Button.LEFT, *Button]))
    elif kind == 2:
        player.click(dice.choice(list(player.draw().controls)))
    elif kind == 3:
        dice.choice([player.press, player.release])(point, dice.choice(list(Button)))
    elif kind == 4:
        keys = frozenset(dice.choice([(), ["ctrl"], ["shift"]]))
        player.ui.wheel(point, 0, dice.choice([-3, 0.2, 1]), keys)
    elif kind == 5:
        player.type(dice.choice(["7", "12", "é"]))
    elif dice.random() < 0.5:
        player.size = SMALLEST[0] + dice.randrange(400), SMALLEST[1] + dice.randrange(200)
    else:
        player.ui.blur()


def sketch(canvas):
    """The frame with a flat colour for each distinct thing that is drawn."""

    def block(what, box, clip):
        x, y, width, height = map(int, box.overlap(Box(*clip)))
        image.paste(hash(what) % 2**24, (x, y, x + width, y + height))

    image = Image.new("RGB", canvas.layers[0].clip[2:], canvas.theme.background)
    for layer in canvas.layers:
        if grid := layer.grid:
            side = grid.place[2] // grid.cols
            for cell, face in enumerate(grid.faces):
                row, col = divmod(cell, grid.cols)
                box = Box(grid.place[0] + col * side, grid.place[1] + row * side, side, side)
                block((face, box), box, layer.clip)
        for stamp in layer.stamps:
            block(stamp, Box(*stamp.place), layer.clip)
    return image


@pytest.mark.slow
@pytest.mark.parametrize(
    "seed, way", list(enumerate(["Play", "Play", "Learn/Holes", "Daily", "Progress", "Analysis"]))
)
def test_nothing_crashes_and_every_change_lies_in_the_damage(start_window, seed, way):
    dice, player = random.Random(seed), start_window(Settings(9, 9, 15, seed=seed))
    random.seed(seed)
    player.click(*way.split("/"))
    old = player.draw()
    before = sketch(old)
    for _ in range(150 if way == "Play" else 50):
        meddle(player, dice)
        new = player.draw()
        after = sketch(new)
        if after.size == before.size:
            missed = ImageChops.difference(before, after)
            for x, y, width, height in damage(old, new):
                missed.paste(0, (x, y, x + width, y + height))
            assert missed.getbbox() is None
        old, before = new, after


def test_a_flag_damages_only_its_cell_and_the_counter(start_window):
    player = start_window()
    player.ui.prefer(animations=False)
    player.flag(100)  # the first one changes the tip too
    player.move(17)
    player.draw()
    old = player.draw()
    player.flag(17)
    assert 0 < sum(box.width * box.height for box in damage(old, player.draw())) < 5000
