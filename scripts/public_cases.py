"""Rewrites the stored public cases after a change to minesweeper/course/reference.py.

Run it from the root as `python -m scripts.public_cases`.
"""

from minesweeper.course.cases import PUBLIC_FILE, Cases
from minesweeper.course.reference import bomb_cases, solved_cases
from minesweeper.engine.paths import SHIPPED_LOGIC

if __name__ == "__main__":
    cases = Cases((*bomb_cases(), *solved_cases(SHIPPED_LOGIC, seed="public")))
    PUBLIC_FILE.write_text(cases.to_json(), encoding="utf-8")
