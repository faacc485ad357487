"""Puts a canvas on the screen, as sprites."""

from itertools import zip_longest

import arcade
from arcade.hitbox import algo_bounding_box
from arcade.texture_atlas import DefaultTextureAtlas
from pyglet import gl
from pyglet.math import Mat4

from gui.paint.canvas import Art, Canvas, Stamp
from gui.paint.colours import rgb
from gui.shell.tilemap import Tilemap

ATLAS = 1024
MAX_TEXTURES = 1500


class Renderer:
    def __init__(self, window: arcade.Window) -> None:
        self._window = window
        self._tilemap = Tilemap(window.ctx)
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._atlas = DefaultTextureAtlas((ATLAS, ATLAS), ctx=self._window.ctx)
        self._textures: dict[Art, arcade.Texture] = {}
        self._area = 0
        self._sprites: list[tuple[arcade.SpriteList[arcade.BasicSprite], list[Stamp]]] = []

    def draw(self, canvas: Canvas) -> None:
        # Every reading of the clock leaves a texture behind.
        if len(self._textures) > MAX_TEXTURES or self._area > (2 * ATLAS * canvas.ratio) ** 2 / 2:
            self._start_afresh()
        width, height = size = self._window.get_framebuffer_size()
        screen = self._window.ctx.screen
        layers = [layer for layer in canvas.layers if layer.grid or layer.stamps]
        for index, layer in enumerate(layers):  # first, since a growing atlas draws too
            self._update(index, layer.stamps)
        # Plain OpenGL from here: arcade measures the screen in logical pixels, which would round.
        screen.use(force=True)
        self._window.ctx.projection_matrix = Mat4.orthogonal_projection(0, width, -height, 0, -1, 1)
        gl.glViewport(0, 0, width, height)
        gl.glDisable(gl.GL_SCISSOR_TEST)
        red, green, blue = rgb(canvas.theme.background)
        gl.glClearColor(red / 255, green / 255, blue / 255, 1)
        gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        gl.glEnable(gl.GL_SCISSOR_TEST)
        for layer, (sprites, _) in zip(layers, self._sprites, strict=False):
            x, y, across, down = layer.clip
            gl.glScissor(x, height - y - down, across, down)
            if layer.grid:
                self._tilemap.draw(layer.grid, canvas.theme, size)
            sprites.draw(pixelated=True)

    def _update(self, index: int, stamps: list[Stamp]) -> None:
        """Change only the sprites that differ from the last frame's."""
        if index == len(self._sprites):
            self._sprites.append((arcade.SpriteList(atlas=self._atlas), []))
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
            self._textures[art] = texture
        return self._textures[art]
