"""One judge for each part. It compares an outcome with the known answer and names the mistake.

The judges go out in the handout, so none of them may work an answer out for itself.
"""

from minesweeper.course.judges.base import Judge
from minesweeper.course.judges.blanks import BlanksJudge
from minesweeper.course.judges.bombs import BombsJudge
from minesweeper.course.judges.numbers import NumbersJudge
from minesweeper.course.judges.top_five import TopFiveJudge
from minesweeper.course.judges.win import WinJudge
from minesweeper.course.judges.writing import WritingJudge

JUDGES: dict[int, Judge] = {
    1: BombsJudge(),
    2: NumbersJudge(),
    3: BlanksJudge(),
    4: WinJudge(),
    5: WritingJudge(),
    6: TopFiveJudge(),
}
