"""Puts a canvas on the screen, as sprites."""

from itertools import zip_longest

import arcade
from arcade.hitbox import algo_bounding_box
from arcade.texture_atlas import DefaultTextureAtlas
from pyglet import gl
from pyglet.math import Mat4

from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas, Stamp
from gui.paint.damage import damage
from gui.shell.tilemap import Tilemap
from gui.theme import rgb

ATLAS = 1024
MAX_TEXTURES = 1500


class Renderer:
    def __init__(self, window: arcade.Window) -> None:
        self._window = window
        self._tilemap = Tilemap(window.ctx)
        # Software OpenGL is slow enough to need the last frame's pixels, and shows a frame by
        # copying it, which leaves them in place. A graphics card does neither.
        self._keeps_pixels = window.ctx.info.RENDERER.startswith("llvmpipe")
        self._last: Canvas | None = None
        self._start_afresh()

    def _start_afresh(self) -> None:
        # Borders are slow to add, and matter only to sprites that are smoothed.
        self._atlas = DefaultTextureAtlas((ATLAS, ATLAS), border=0, ctx=self._window.ctx)
        self._textures: dict[Art, arcade.Texture] = {}
        self._area = 0
        self._sprites: list[tuple[arcade.SpriteList[arcade.BasicSprite], list[Stamp]]] = []

    def forget(self) -> None:
        """Make the next frame a whole one."""
        self._last = None

    def draw(self, canvas: Canvas) -> None:
        # Every reading of the clock leaves a texture behind.
        if len(self._textures) > MAX_TEXTURES or self._area > 2 * (ATLAS * canvas.ratio) ** 2:
            self._start_afresh()
        for index, layer in enumerate(canvas.layers):  # first, since a growing atlas draws too
            self._update(index, layer.stamps)
        width, height = size = self._window.get_framebuffer_size()
        self._window.ctx.projection_matrix = Mat4.orthogonal_projection(0, width, -height, 0, -1, 1)
        # Plain OpenGL, because arcade measures the window in logical pixels, which would round.
        gl.glViewport(0, 0, width, height)
        red, green, blue = rgb(canvas.theme.background)
        gl.glClearColor(red / 255, green / 255, blue / 255, 1)
        for box in damage(self._last, canvas):
            self._mend(canvas, box, size)
        self._last = canvas if self._keeps_pixels else None

    def _mend(self, canvas: Canvas, box: Box, size: tuple[int, int]) -> None:
        def keep_within(box: Box) -> None:
            gl.glScissor(int(box.x), int(size[1] - box.bottom), int(box.width), int(box.height))

        keep_within(box)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        for layer, (sprites, _) in zip(canvas.layers, self._sprites, strict=False):
            if (part := box.overlap(Box(*layer.clip))).is_empty:
                continue
            keep_within(part)
            if layer.grid:
                self._tilemap.draw(layer.grid, canvas.theme, size)
            if any(part.touches(stamp.place) for stamp in layer.stamps):
                sprites.draw(pixelated=True)

    def _update(self, index: int, stamps: list[Stamp]) -> None:
        """Change only the sprites that differ from the last frame's."""
        if index == len(self._sprites):
            self._sprites.append((arcade.SpriteList(atlas=self._atlas, lazy=True), []))
        sprites, before = self._sprites[index]
        for number, (stamp, old) in enumerate(zip_longest(stamps, before)):
            if stamp is None:
                sprites.pop()
            elif stamp != old:
                texture = self._texture(stamp.art)
                if old is None:
                    sprites.append(arcade.BasicSprite(texture))
                x, y, width, height = stamp.place
                sprite = sprites[number]
                sprite.texture = texture
                sprite.size = width, height
                sprite.position = x + width / 2, -y - height / 2
                sprite.color = stamp.tint
        self._sprites[index] = sprites, stamps

    def _texture(self, art: Art) -> arcade.Texture:
        if art not in self._textures:
            image = art.make(*art.arguments)
            self._area += image.width * image.height
            name = str(len(self._textures))  # spares arcade from hashing the pixels
            texture = arcade.Texture(image, hit_box_algorithm=algo_bounding_box, hash=name)
            self._atlas.add(texture)
            self._textures[art] = texture
        return self._textures[art]
