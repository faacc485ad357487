"""What each part is worth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

MARKS = {1: 10, 2: 15, 3: 15, 4: 5, 5: 5, 6: 10}
RECURSION_CAPS = {1: 3, 3: 7}
NEAR_MISS_SHARES = (0.75, 0.5)  # of a part that one edit makes right, and of a sound method
ONE_MISTAKE, SEVERAL_MISTAKES = 0.8, 0.6  # the most, unless only the odd case shows them


@dataclass(frozen=True)
class Rubric:
    """Changes to the assignment's marks and recursion caps, by part number.

    A cap that is not given keeps its share of the part. A share of 0 in `near_misses` switches
    that kind of near miss off. Raises ValueError for an unusable value.
    """

    marks: Mapping[int, float] = field(default_factory=dict)
    caps: Mapping[int, float] = field(default_factory=dict)
    near_misses: tuple[float, float] = NEAR_MISS_SHARES

    def __post_init__(self) -> None:
        one, two = self.near_misses
        if not 0 <= two <= one < 1:
            raise ValueError(
                "a near miss earns a share of its part from 0 to below 1, such as 0.75, and no "
                f"more for two edits than for one: not {one} and {two}"
            )
        for part, marks in self.marks.items():
            if part not in MARKS:
                raise ValueError(f"there is no part {part}: the parts are 1 to 6")
            if not 0 <= marks < math.inf:
                raise ValueError(f"the marks for part {part} must be 0 or more, not {marks}")
        for part, cap in self.caps.items():
            if part not in RECURSION_CAPS:
                raise ValueError(f"part {part} has no recursion cap: only parts 1 and 3 do")
            if not 0 <= cap <= self.max(part):
                raise ValueError(
                    f"the cap for part {part} must be from 0 to {self.max(part):g}, not {cap}"
                )

    def max(self, part: int) -> float:
        return self.marks.get(part, MARKS[part])

    def cap(self, part: int) -> float:
        """The most that part 1 or 3 can earn when it breaks the recursion rule."""
        return self.caps.get(part, self.scale(part, RECURSION_CAPS[part]))

    def near_miss(self, part: int) -> float:
        """Rounded down on the assignment's own scale, so that a small part keeps its share."""
        return self.scale(part, math.floor(self.near_misses[0] * MARKS[part] + 1e-9))

    def partial(
        self, part: int, right: float, method: float, mistakes: int, is_form: bool
    ) -> float:
        """The mark of a faulty part, from the shares of its behaviour and method that are right.

        `is_form` says that every answer is right, but for a deduction.
        """
        share = right
        if sound := self.near_misses[1]:
            least, most = sound * method, ONE_MISTAKE if mistakes < 2 else SEVERAL_MISTAKES
            share = least + max(most - least, 0) * right
            share = max(share, right if is_form else 1 - 1.5 * (1 - right))
        return self.scale(part, min(_nearest(share * MARKS[part]), MARKS[part] - 1))

    def capped(self, part: int, score: float) -> float:
        """For breaking the recursion rule. Other mistakes still cost something beneath the cap."""
        most, cap = self.max(part) or 1, self.cap(part)
        if score >= ONE_MISTAKE * most:
            return min(score, cap)
        whole = _nearest(score / most / ONE_MISTAKE * cap / most * MARKS[part])
        return min(score, cap, self.scale(part, whole))

    def scale(self, part: int, marks: float) -> float:
        """Convert marks on the assignment's own scale to this rubric's."""
        if marks == MARKS[part]:
            return self.max(part)
        scaled = round(marks * self.max(part) / MARKS[part], 2)
        return int(scaled) if scaled == int(scaled) else scaled


def _nearest(marks: float) -> int:
    return math.floor(marks + 0.5 + 1e-9)


DEFAULT_RUBRIC = Rubric()
