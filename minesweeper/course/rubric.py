"""What each part is worth."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

MARKS = {1: 10, 2: 15, 3: 15, 4: 5, 5: 5, 6: 10}
RECURSION_CAPS = {1: 3, 3: 7}
NEAR_MISS_SHARES = (0.75, 0.5)  # of a part that one edit makes right, and two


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

    def near_miss(self, part: int, edits: int) -> float:
        """Rounded down on the assignment's own scale, so that a small part keeps its share."""
        return self.scale(part, math.floor(self.near_misses[edits - 1] * MARKS[part] + 1e-9))

    def scale(self, part: int, marks: float) -> float:
        """Convert marks on the assignment's own scale to this rubric's."""
        if marks == MARKS[part]:
            return self.max(part)
        scaled = round(marks * self.max(part) / MARKS[part], 2)
        return int(scaled) if scaled == int(scaled) else scaled


DEFAULT_RUBRIC = Rubric()
