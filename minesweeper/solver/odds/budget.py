"""A limit on effort. Work is counted, so that an answer does not depend on the machine."""

from time import monotonic


class OverBudget(Exception):
    """The work allowed is used up."""


class Budget:
    """So many steps, each a few lines of Python. The clock only stops a slow or busy machine."""

    def __init__(self, steps: int, seconds: float) -> None:
        self.steps = steps
        self._deadline = monotonic() + seconds

    def spend(self, steps: int) -> None:
        """Pay for work before doing it. What cannot be afforded is not charged."""
        if steps > self.steps or monotonic() > self._deadline:
            raise OverBudget
        self.steps -= steps
