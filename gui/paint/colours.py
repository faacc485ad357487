"""Arithmetic on hex colours."""

from functools import lru_cache

from PIL import ImageColor

WHITE = "#ffffff"


@lru_cache(maxsize=512)
def rgb(colour: str) -> tuple[int, int, int]:
    red, green, blue, *_ = ImageColor.getrgb(colour)
    return red, green, blue


def mix(start: str, end: str, share: float) -> str:
    """The colour that lies `share` of the way from `start` to `end`."""
    channels = (round(a + (b - a) * share) for a, b in zip(rgb(start), rgb(end), strict=True))
    return "#" + bytes(channels).hex()
