"""The game itself. `screen` takes commands, `current` holds the game, and `drawing` draws it."""
