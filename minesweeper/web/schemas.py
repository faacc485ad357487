"""What the API takes and gives. The OpenAPI description is made from these."""

import datetime
from dataclasses import fields
from typing import Annotated, Any, Literal, NotRequired, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictBool,
    StrictInt,
    create_model,
)
from typing_extensions import TypedDict  # pydantic takes typing's own only from Python 3.12

from minesweeper.engine.geometry import MAX_SIDE
from minesweeper.engine.settings import CLASSIC, PER_GAME, Settings
from minesweeper.learning.lessons import BOARDS
from minesweeper.play.game import Action
from minesweeper.play.record import MAX_NAME, Unranked, checked_name
from minesweeper.solver.frames import Badge, Mark
from minesweeper.solver.grading import Assessment

ANONYMOUS = "Anonymous"
MINE = -1  # the value of a mine that was dug
MAX_BATCH = 100  # moves in one request
MAX_CARRIED = 20  # games, from a browser's own lists
MAX_LESSON_SEED = 5  # fresh boards are slow to make, and this few all stay cached

Side = Annotated[StrictInt, Field(ge=1, le=MAX_SIDE)]
Coordinate = Annotated[StrictInt, Field(ge=0, lt=MAX_SIDE, description="From 0, at top left.")]
Day = Annotated[datetime.date, Field(ge=datetime.date(2000, 1, 1))]
Name = Annotated[
    str,
    Field(min_length=1, max_length=MAX_NAME, description="Shown on the leaderboard."),
    AfterValidator(checked_name),
]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


Model = TypeVar("Model", bound=BaseModel)


def _with_every_setting(model: type[Model]) -> type[Model]:
    """Adds each field of `Settings` that makes a type of board, unless `model` words it itself."""
    added: dict[str, Any] = {
        setting.name: (setting.type, getattr(CLASSIC, setting.name))
        for setting in fields(Settings)
        if setting.name not in (*PER_GAME, *model.model_fields)
    }
    return create_model(model.__name__, __base__=model, **added)


@_with_every_setting
class BoardQuery(BaseModel):
    rows: int | None = Field(None, ge=1, le=MAX_SIDE)
    cols: int | None = Field(None, ge=1, le=MAX_SIDE)
    mines: int | None = Field(None, ge=1)


class Start(_Request):
    key: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{16,64}$")
    """Random, and secret. The same request with the same key gives the same game."""


@_with_every_setting
class NewGame(Start):
    rows: Side
    cols: Side
    mines: StrictInt | None = Field(None, ge=1, lt=MAX_SIDE**2)
    """Fewer than the cells. The default is a quarter of them."""
    no_guess: StrictBool = False
    """Deal a board that logic alone can clear."""
    name: Name = ANONYMOUS


class SharedGame(Start):
    code: str
    """The board code of a finished game, from the browser or the window."""
    name: Name = ANONYMOUS


class DailyGame(Start):
    date: datetime.date
    """The player's own date, which is within a day of the date in UTC."""
    name: Name = ANONYMOUS


class CellMove(_Request):
    action: Action
    row: Coordinate
    col: Coordinate


class NewMove(CellMove):
    key: str | None = Field(None, pattern=r"^[A-Za-z0-9_-]{1,64}$")
    """Your own name for this move. A move whose key the game has seen is not made again."""
    or_chord: StrictBool = False
    """Chord instead, if the cell is open when this move's turn comes."""


class Batch(_Request):
    moves: list[NewMove] = Field(max_length=MAX_BATCH)
    since: StrictInt = Field(0, ge=0)
    """How many of the game's moves you have drawn. The reply has what changed after those."""


class Claims(_Request):
    games: list[str] = Field(max_length=MAX_CARRIED)


class StoredDaily(BaseModel):
    """As the pages of release 1 kept it in the browser."""

    date: Day
    id: str = ""
    streak: StrictInt = Field(ge=0, le=10_000)
    outcome: str = ""
    line: str = ""


class DailyStanding(_Request):
    date: Day
    stored: list[StoredDaily] = Field(default=[], max_length=MAX_CARRIED)


class LessonPlay(_Request):
    board: StrictInt = Field(0, ge=0, lt=BOARDS)
    """0 is the taught board, and the others are fresh positions."""
    seed: StrictInt = Field(0, ge=0, le=MAX_LESSON_SEED)
    """Picks the fresh positions."""
    moves: list[CellMove] = Field(default=[], max_length=MAX_BATCH)
    """Every move so far. Those that changed nothing may be left out."""
    hint: StrictBool = False
    """Explain the next step, after the moves."""


class NewName(_Request):
    name: Name


class Retry(Start):
    moves: StrictInt | None = Field(None, ge=0)
    """How many moves to keep: 0 is the same board afresh. The default is all but the last."""


class _Reply(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, from_attributes=True)

    @classmethod
    def of(cls, source: object, **given: object) -> Self:
        """A required field that is not given is the attribute of `source` with the same name."""
        wanted = [name for name, field in cls.model_fields.items() if field.is_required()]
        taken = {name: getattr(source, name) for name in wanted if name not in given}
        return cls.model_validate(taken | given)


class Refusal(_Reply):
    detail: str
    """The reason, in one line."""


class Place(TypedDict):
    row: int
    col: int


class CellReply(Place):
    status: Literal["unknown", "dug", "flag"]
    value: NotRequired[
        Annotated[int, Field(description=f"Once dug: the mines around it, or {MINE} on a mine.")]
    ]


Faces = Annotated[
    dict[int, str],
    Field(
        description="What to draw, by the cell's index, row * cols + col: 0 to 8, hidden, flag"
        " or, after a loss, wrong_flag, mine or blast."
    ),
]


class PageReply(_Reply):
    title: str
    text: str
    """One paragraph to a line."""
    marks: Annotated[list[tuple[int, Mark]], BeforeValidator(lambda marks: dict(marks).items())]
    """A cell's index, and what the text says of it. The last one matters most."""
    words: list[str | Badge]
    """The text in pieces. A pair is a number to draw in a shape: its digit, and the shape."""
    spoken: str
    """The text with its places named, for a reader who cannot see the marks."""
    shapes: dict[int, int]
    """The shape, 0 to 3, of each cell that is marked as a clue."""
    area: list[int]
    """Cells to outline, under the label."""
    label: str
    dims: bool
    """Whether to dim every cell that has no mark."""


class StepReply(_Reply):
    action: Literal["dig", "flag", "unflag", "guess"]
    cells: list[int]
    to_do: dict[str, list[Action]]
    """By a cell's face, the moves that it still needs. With none left, the step is done."""
    pages: list[PageReply]
    """A nudge, where to look, then the reason."""


class ProgressReply(_Reply):
    status: Literal["ready", "playing", "won", "lost"]
    game_over: bool
    won: bool
    mines_left: int
    """Mines less flags."""
    seconds: float
    """On the server's clock, from the first dig."""
    moves: int
    """How many have been made."""
    unranked: list[Unranked]
    """Why the game cannot enter the leaderboard. Empty if it can."""
    cells: list[CellReply]
    """After a move, the cells that it changed. In a game, every cell dug or flagged."""
    faces: Faces
    ranking: str
    """`unranked` in words."""


class DailyReply(_Reply):
    line: str
    """This game's result, to paste. It gives nothing away."""
    outcome: str
    """The end of that line: how far, and in what time."""
    extends_streak: bool
    """Whether it was won without help."""


class AttemptReply(_Reply):
    date: datetime.date
    id: str
    over: bool
    outcome: str
    line: str
    """To paste, with the streak."""


class DailiesReply(_Reply):
    streak: int
    """Days in a row won without help. Yesterday's stands until today's attempt is over."""
    attempts: list[AttemptReply]
    """The latest seven, the latest first."""


class AdviceReply(_Reply):
    lesson: str
    """The name of the lesson that teaches what the fatal move needed."""
    lesson_label: str
    no_guess_label: str
    """For a way to boards that need no guess. Empty unless the loss was bad luck."""


class EndingReply(_Reply):
    mines: list[Place]
    bbbv: int
    """The board's 3BV: the fewest digs that clear it."""
    bbbv_done: int
    speed: float | None
    """3BV a second."""
    efficiency: float
    """3BV a click."""
    rank: int | None = None
    """A ranked win's place on the leaderboard."""
    against_best: str = ""
    """How a browser's ranked win compares with its best before."""
    code: str | None
    """The board code, to share. Null if the game began on a mine, as a repeated board can."""
    start: int | None
    """The index of the first safe dig: where to begin this board again."""
    pages: list[PageReply]
    """What to say of the ending. After a loss, the verdict and its reasons."""
    advice: AdviceReply | None
    """After a loss."""
    figures: dict[str, str]
    """The time, 3BV, speed and efficiency, as they are shown."""
    figures_mean: dict[str, str]
    daily: DailyReply | None
    """Null unless the game is on a daily board."""


class GameReply(ProgressReply):
    id: str
    """Whoever has this can play the game."""
    name: str
    rows: int
    cols: int
    mines: int
    no_guess: bool
    board_type: str
    variant: dict[str, Any]
    """The settings, besides its shape, that make its type of board."""
    ending: EndingReply | None
    """Null until the game is over."""


class HintReply(_Reply):
    step: StepReply
    """The easiest step from the player's own flags, near their last move. It may be to flag."""
    ranking: str


class OddsReply(_Reply):
    risk: list[list[float]]
    """The chance of a mine, by row and then column. 0 on open cells."""
    exact: bool
    """False if the position was too tangled, and some risks are estimates."""
    percents: list[int]
    """Each cell's label, by its index. Only a proof shows as 0 or 100."""
    best: list[int]
    """Where to dig."""
    common: list[int]
    """The cells that share the risk in the note."""
    note: str
    ranking: str


class ReviewedMoveReply(_Reply):
    action: Action
    cell: Place
    seconds: float
    pause: float
    """Seconds since the move before."""
    assessment: Assessment | None
    """Null for a move that dug nothing. A wrong flag takes the blame from the chord it misled."""
    text: str
    mines_left: int
    faces: Faces


class ReviewReply(_Reply):
    steps: list[ReviewedMoveReply]
    mistakes: list[int]
    """Indices into steps."""
    hesitations: list[int]
    """Indices into steps: the longest pauses."""
    assessments: dict[Assessment, int]
    names: dict[Assessment, str]
    accuracy: int
    """The percentage of judged moves that were no mistake."""
    summary: str
    wasted: list[int]
    """Indices into steps: a won game still wins with all of these left out."""
    waste_pages: list[PageReply]
    """Those clicks by kind, to be shown on the finished board."""


class ClicksReply(_Reply):
    used: int
    fewest: int
    """The length of the shortest solution found."""
    exact: bool
    """Whether it is proven that no fewer will do."""
    text: str


class ExerciseReply(_Reply):
    rows: int
    cols: int
    faces: Faces
    mines_left: int
    changed: bool
    """Whether the last move changed the board. A wrong move is never made."""
    solved: bool
    mood: Literal["task", "hint", "wrong", "solved"]
    """What the pages hold."""
    pages: list[PageReply]


class Score(_Reply):
    rank: int
    name: str
    seconds: float
    bbbv: int
    date: datetime.date


class Scores(_Reply):
    board_type: str
    scores: list[Score]
