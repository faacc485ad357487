"""Names keys as the screens know them: "h", "f2", "ctrl+s", "left"."""

from pyglet.window import key

# These come as text motions, which repeat while the key is held.
MOTIONS = {
    key.MOTION_LEFT: "left",
    key.MOTION_RIGHT: "right",
    key.MOTION_UP: "up",
    key.MOTION_DOWN: "down",
    key.MOTION_PREVIOUS_PAGE: "pageup",
    key.MOTION_NEXT_PAGE: "pagedown",
    key.MOTION_BACKSPACE: "backspace",
    key.MOTION_DELETE: "delete",
}
_SYSTEM_KEYS = "shift", "ctrl", "alt", "command", "option", "meta", "windows", "lock"
_ALIASES = {
    "return": "enter",
    "plus": "+",
    "equal": "+",
    "add": "+",
    "minus": "-",
    "subtract": "-",
    "question": "f1",
    "slash": "f1",
}


def held(modifiers: int) -> frozenset[str]:
    masks = {"ctrl": key.MOD_CTRL | key.MOD_COMMAND, "shift": key.MOD_SHIFT, "alt": key.MOD_ALT}
    return frozenset(name for name, mask in masks.items() if modifiers & mask)


def key_name(symbol: int, modifiers: int) -> str | None:
    """None for a key that comes as a motion, or that belongs to the system."""
    keys = held(modifiers)
    if symbol in MOTIONS or "alt" in keys:
        return None
    name = key.symbol_string(symbol).lower().removeprefix("num_").removeprefix("_")
    if name.endswith(_SYSTEM_KEYS):
        return None
    name = _ALIASES.get(name, name)
    if "ctrl" in keys and name not in ("+", "-", "0"):
        return f"ctrl+{name}"
    return f"shift+{name}" if name in ("tab", "home", "end") and "shift" in keys else name


def modifier(symbol: int) -> frozenset[str]:
    """What `held` calls this key, if it is a modifier."""
    masks = {"CTRL": key.MOD_CTRL, "COMMAND": key.MOD_COMMAND, "SHIFT": key.MOD_SHIFT}
    return held(masks.get(key.symbol_string(symbol)[1:], 0))  # LCTRL, RCTRL and so on
