"""One game being played: its clock, its moves, the help on show, and its ending."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from minesweeper.engine.errors import InputError
from minesweeper.engine.logic import Logic, LogicFault
from minesweeper.engine.position import Position
from minesweeper.engine.settings import Settings
from minesweeper.engine.wording import date_text
from minesweeper.play import daily
from minesweeper.play.display import (
    TO_DO,
    Ending,
    Pager,
    Risks,
    View,
    absent_parts_pages,
    ending_pages,
    faces_changed,
    hint_pages,
    ranking_note,
)
from minesweeper.play.game import Action, Game, Move, Status
from minesweeper.play.record import MAX_MOVES, Record, Result, Unranked
from minesweeper.solver.frames import Mark, Page

if TYPE_CHECKING:  # the solver is imported when first asked, so that games start without it
    from minesweeper.play.review import Review
    from minesweeper.solver.hints import Step
    from minesweeper.solver.odds import Analysis

Clock = Callable[[], float]
FLAGLESS_MOVES = 8  # so many without a flag show that the player does without them


class Session:
    """Front ends make their moves here, and draw its `view` and its `page`."""

    def __init__(
        self,
        settings: Settings,
        *,
        name: str,
        mines: Iterable[int] | None = None,
        start: int | None = None,
        logic: Logic | None = None,
        clock: Clock = time.monotonic,
    ) -> None:
        self.game = Game(settings, mines=mines, logic=logic)
        self.game.skips_unwritten = True
        self.name = name
        self.start = start  # the cell to begin a known board from
        self.risks: Risks | None = None  # while the odds are on show
        self.step: Step | None = None  # of the hint on show
        self._hint = Pager(())
        self._changed_since_hint: set[int] = set()
        self.started = datetime.now().astimezone()
        self.moves: list[Move] = []
        self.paused = False
        self.unranked: set[Unranked] = set()
        if mines is not None or settings.seed is not None:
            self.unranked.add(Unranked.SEEDED)
        if settings.flag_win:
            self.unranked.add(Unranked.FLAG_WIN)
        self._clock = clock
        self._banked = 0.0  # seconds played before the clock last started
        self._running_since: float | None = None

    @classmethod
    def from_record(
        cls, record: Record, *, logic: Logic | None = None, clock: Clock = time.monotonic
    ) -> Session:
        """The recorded game where it stopped; paused, if it is under way."""
        session = cls(
            record.settings, name=record.name, mines=record.mines, logic=logic, clock=clock
        )
        session.started = record.started
        session.unranked = set(record.unranked)
        # Moves that were made under whole rules would go wrong under unfinished ones.
        session.game.skips_unwritten = Unranked.FAULTY_RULES in record.unranked or not record.moves
        for move in record.moves:
            session.replay(move)
        session._banked, session._running_since = record.seconds, None  # replaying is not play
        session.pause()
        return session

    @classmethod
    def of_day(
        cls,
        day: date,
        *,
        name: str,
        mines: Iterable[int] | None = None,
        logic: Logic | None = None,
        clock: Clock = time.monotonic,
    ) -> Session:
        """The daily board, opened, with its clock running."""
        board = daily.board_of(day)
        session = cls(board, name=name, mines=mines, logic=logic, clock=clock)
        session.play(Action.DIG, daily.first_dig(board))
        return session

    @property
    def record(self) -> Record:
        return Record(
            settings=self.game.settings,
            mines=self.game.mines,
            moves=tuple(self.moves),
            seconds=self.seconds,
            name=self.name,
            started=self.started,
            unranked=frozenset(self.unranked),
        )

    # The clock

    @property
    def seconds(self) -> float:
        """Time played since the first dig, to the millisecond, without pauses."""
        return max(self._reading(), self._last_move_seconds())

    def _last_move_seconds(self) -> float:
        return self.moves[-1].seconds if self.moves else 0.0

    def _reading(self) -> float:
        running = 0 if self._running_since is None else self._clock() - self._running_since
        return round(self._banked + running, 3)

    def pause(self) -> None:
        """Stop the clock of a game that is under way. Moves do nothing until `resume`."""
        if self.game.status is Status.PLAYING:
            self.paused = True
            self._banked, self._running_since = self.seconds, None

    def resume(self) -> None:
        if self.paused:
            self.paused = False
            self._running_since = self._clock()

    # Moves

    def play(self, action: Action, cell: int) -> list[int]:
        """Make a move now, and return the cells that it changed."""
        if self.paused or self.game.over:
            return []
        changed = self.replay(Move(action, cell, self._reading()))
        self._changed_since_hint.update(changed)
        is_guess_made = self.step and self.step.action == "guess" and action is not Action.FLAG
        if changed and (self.game.over or is_guess_made or not any(self.hinted_moves())):
            self.step = None
        if changed and action is not Action.FLAG and self.risks:
            self.risks = None
            with suppress(InputError):  # the game is over, or its numbers have become impossible
                self.toggle_odds()
        return changed

    def replay(self, move: Move) -> list[int]:
        """Make a move at the time that it carries, or at that of the last move if it is later."""
        if len(self.moves) >= MAX_MOVES:
            raise InputError(f"a game has at most {MAX_MOVES:,} moves")
        was_ready = self.game.status is Status.READY
        changed = move.apply(self.game)
        if move.seconds < self._last_move_seconds():
            self.unranked.add(Unranked.IMPORTED)
            move = move._replace(seconds=self._last_move_seconds())
        self.moves.append(move)
        if self.game.won_too_soon or self.game.absent_parts - {1}:
            self.unranked.add(Unranked.FAULTY_RULES)
        if self.game.over:
            self._banked, self._running_since = move.seconds, None
        elif was_ready and self.game.status is Status.PLAYING:
            self._running_since = self._clock()
        return changed

    # What is shown

    @property
    def view(self) -> View:
        return View.of(self.game, self.page, self.risks)

    @property
    def ranking_note(self) -> str:
        """Empty for a ranked game."""
        if Unranked.SEEDED in self.unranked and (day := daily.day_of(self.record)):
            others = self.unranked - {Unranked.SEEDED}
            return ranking_note(others) or f"Daily board, {date_text(day)}"
        return ranking_note(self.unranked)

    @property
    def pager(self) -> Pager | None:
        """What there is to say now: the ending, a hint, where to start, or what is not written."""
        if self.game.over:
            return self.ending.pager
        if self.step:
            return self._hint
        if self.start is not None and self.game.status is Status.READY:
            why = "That is where this board was begun."
            return Pager([Page("Start at the tick", why, {self.start: Mark.SAFE})])
        return Pager(pages) if (pages := absent_parts_pages(self.game)) else None

    @property
    def page(self) -> Page | None:
        if not self.step:
            return pager.page if (pager := self.pager) else None
        page = self._hint.page
        marks = {
            cell: page.marks[cell] for cell in page.marks if cell not in self._changed_since_hint
        }
        return replace(page, marks=marks)

    # Help. Taking any makes the game unranked.

    def next_hint(self) -> Pager:
        """The hint's next page. After its last, a new hint, if there has been a move since."""
        if self.step and (self._hint.has_next or not self._changed_since_hint):
            self._hint.turn(1)
        else:
            self.step, self._changed_since_hint = self.next_step(), set()
            self._hint = Pager(hint_pages(self.step, self.game.position))
        return self._hint

    def next_step(self) -> Step:
        from minesweeper.solver.hints import explain

        return explain(*self.question_for_hint())

    def question_for_hint(self) -> tuple[Position, int | None, bool]:
        """What `explain` takes: the position, the cell to stay near, and whether to flag."""
        moves = self.moves
        flagging = len(moves) <= FLAGLESS_MOVES or self.game.used_flags
        return self.position_for_help(), moves[-1].cell if moves else self.start, flagging

    @property
    def can_do_hint(self) -> bool:
        """Whether a hint has been read to its answer."""
        return self.step is not None and not self._hint.has_next

    def hinted_moves(self) -> Iterator[tuple[Action, int]]:
        """What the hint leaves to do. Make each before taking the next: a dig may open others."""
        if step := self.step:
            for cell in step.cells:
                for action in TO_DO[step.action].get(faces_changed(self.game, [cell])[cell], ()):
                    yield action, cell

    def toggle_odds(self) -> None:
        self.risks = None if self.risks else Risks.of(self.game.position, self.analysis())

    def put_help_away(self) -> None:
        self.step = self.risks = None

    def shared_record(self) -> Record:
        """A code or a record tells where the mines are, which in mid-game is help."""
        if self.game.status is Status.PLAYING:
            self.unranked.add(Unranked.ASSISTED)
        return self.record

    def analysis(self) -> Analysis:
        from minesweeper.solver.odds import analyse

        return analyse(self.position_for_help())

    def position_for_help(self) -> Position:
        if self.game.over:
            raise InputError("the game is over")
        if self.game.status is Status.READY and self.game.mines is None:
            raise InputError("the first dig is always safe: dig anywhere")
        if 2 in self.game.absent_parts:
            raise InputError("there are no numbers to reason from until Part 2 is written")
        self.unranked.add(Unranked.ASSISTED)
        return self.game.position

    # The end

    @cached_property
    def ending(self) -> Ending:
        """Its figures give the board away, so there is none before the game is over."""
        game, verdict = self.game, None
        if not game.over:
            raise InputError("the game is not over yet")
        if game.exploded and 2 not in game.absent_parts:
            from minesweeper.play.review import loss_verdict

            verdict = loss_verdict(game, self.moves[-1])
        pager = Pager(ending_pages(game, verdict))
        try:
            return Ending(pager, Result.of(game, self.moves, self.seconds), verdict, None)
        except LogicFault as fault:
            return Ending(pager, None, verdict, fault)

    @cached_property
    def review(self) -> Review:
        """Of the finished game. It can take seconds on a huge board."""
        from minesweeper.play.review import review

        if not self.game.over:
            raise InputError("the game is not over yet")
        return review(self.record, self.game.logic)

    def again(self) -> Session:
        """The same board, unranked, with its first dig marked: nothing protects the player now."""
        session = self.rewound(0)
        session.start = self.first_safe_dig
        return session

    @property
    def first_safe_dig(self) -> int | None:
        digs = (move.cell for move in self.moves if move.action is Action.DIG)
        return next((cell for cell in digs if cell not in (self.game.mines or ())), self.start)

    def retry(self) -> Session:
        """The same game from just before its last move, unranked."""
        return self.rewound(max(len(self.moves) - 1, 0))

    def rewound(self, moves: int) -> Session:
        """A new, unranked game that goes on from this one's first `moves` moves."""
        kept = tuple(self.moves[:moves])
        repeated = {Unranked.REPEATED} if self.game.mines else set()
        record = replace(
            self.record,
            moves=kept,
            seconds=kept[-1].seconds if kept else 0.0,
            started=datetime.now().astimezone(),
            unranked=frozenset(self.unranked | repeated),
        )
        session = Session.from_record(record, logic=self.game.logic, clock=self._clock)
        session.resume()
        return session
