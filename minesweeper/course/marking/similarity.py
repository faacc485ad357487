"""Pairs of submissions that are more alike than honest answers are."""

from dataclasses import dataclass


@dataclass(frozen=True)
class SimilarPair:
    names: tuple[str, str]  # a student first
    score: float  # 0 to 1
    page: str  # that shows them side by side, from the results' folder
