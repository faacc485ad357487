"""Counts and dates in words. The checks use it too, on Gradescope under Python 3.10."""

from datetime import date

# strftime would follow the system's language, in the middle of an English sentence.
_MONTHS = "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"


def plural(count: float, noun: str) -> str:
    """The noun as it is written after this count."""
    return noun if count == 1 else noun + ("es" if noun.endswith("s") else "s")


def counted(count: int, noun: str) -> str:
    """'1 mine', '1,200 guesses'."""
    return f"{count:,} {plural(count, noun)}"


def date_text(day: date) -> str:
    """'8 Apr', or '8 Apr 2025' in another year than this."""
    year = "" if day.year == date.today().year else f" {day.year}"
    return f"{day.day} {_MONTHS[day.month - 1]}{year}"
