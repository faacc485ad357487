"""Puts a canvas on the screen: its board with one shader, and all else as sprites."""

from itertools import zip_longest

import arcade
from arcade import ArcadeContext
from arcade.gl import Texture2D, geometry
from arcade.hitbox import algo_bounding_box
from arcade.texture_atlas import DefaultTextureAtlas
from PIL import Image
from pyglet import gl
from pyglet.math import Mat4

from gui.paint.box import Box
from gui.paint.canvas import Art, Canvas, Stamp, TileGrid, damage
from gui.paint.tiles import TILES, tile_art
from gui.theme import Theme, rgb

ATLAS = 1024
MAX_TEXTURES = 1500

ACROSS = 15  # faces in a row of the sheet
DOWN = -(-TILES // ACROSS)

_VERTEX = """#version 330
uniform vec4 place;
in vec2 in_uv;
out vec2 along;
void main() {
    along = in_uv;
    gl_Position = vec4(place.xy + in_uv * place.zw, 0, 1);
}
"""
_FRAGMENT = f"""#version 330
uniform sampler2D sheet;
uniform sampler2D faces;
uniform vec2 cells;
uniform float side;
in vec2 along;
out vec4 colour;
void main() {{
    vec2 cell = floor(along * cells);
    float face = texelFetch(faces, ivec2(cell), 0).r * 255.0 + 0.5;
    vec2 slot = floor(vec2(mod(face, {ACROSS}.0), face / {ACROSS}.0));
    colour = texelFetch(sheet, ivec2((slot + along * cells - cell) * side), 0);
}}
"""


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


class Tilemap:
    """Draws a whole board in one call, at a cost that does not depend on its number of cells.

    A shader looks each pixel's cell up in `faces`, and that face up in a sheet of tiles.
    """

    def __init__(self, context: ArcadeContext) -> None:
        self._context = context
        self._program = context.program(vertex_shader=_VERTEX, fragment_shader=_FRAGMENT)
        self._program["sheet"], self._program["faces"] = 0, 1
        self._quad = geometry.quad_2d_fs()
        self._sheet = self._faces = self._texture((1, 1), 1)
        self._style: tuple[int, Theme] | None = None
        self._painted: set[int] = set()

    def draw(self, grid: TileGrid, theme: Theme, screen: tuple[int, int]) -> None:
        x, y, width, height = grid.place
        cells = grid.cols, len(grid.faces) // grid.cols
        self._paint(set(grid.faces), width // grid.cols, theme)
        if self._faces.size != cells:
            self._faces = self._texture(cells, 1)
        self._faces.write(grid.faces)
        across, down = 2 / screen[0], -2 / screen[1]
        self._program["place"] = x * across - 1, y * down + 1, width * across, height * down
        self._program["cells"], self._program["side"] = cells, width // grid.cols
        self._sheet.use(0)
        self._faces.use(1)
        with self._context.enabled_only():
            self._quad.render(self._program)

    def _paint(self, faces: set[int], side: int, theme: Theme) -> None:
        """Add to the sheet the faces that it does not have yet."""
        if self._style != (side, theme):
            self._style, self._painted = (side, theme), set()
            self._sheet = self._texture((side * ACROSS, side * DOWN), 4)
        for face in faces - self._painted:
            tile = Image.new("RGBA", (side, side), theme.background)
            tile.alpha_composite(tile_art(face, side, theme))
            row, col = divmod(face, ACROSS)
            self._sheet.write(tile.tobytes(), viewport=(col * side, row * side, side, side))
        self._painted |= faces

    def _texture(self, size: tuple[int, int], components: int) -> Texture2D:
        return self._context.texture(size, components=components)
