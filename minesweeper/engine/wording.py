"""A count with its noun. The checks use it too, on Gradescope under Python 3.10."""


def plural(count: float, noun: str) -> str:
    """The noun as it is written after this count."""
    return noun if count == 1 else noun + ("es" if noun.endswith("s") else "s")


def counted(count: int, noun: str) -> str:
    """'1 mine', '1,200 guesses'."""
    return f"{count:,} {plural(count, noun)}"
