"""Draws a whole board in one call, at a cost that does not depend on its number of cells."""

from arcade import ArcadeContext
from arcade.gl import Texture2D, geometry
from PIL import Image

from gui.paint.canvas import TileGrid
from gui.paint.tiles import TILES, tile_art
from gui.theme import Theme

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


class Tilemap:
    """A shader looks each pixel's cell up in `faces`, and that face up in a sheet of tiles."""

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
