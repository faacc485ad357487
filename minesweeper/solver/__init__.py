"""Reasoning about a position: odds, guesses, hints and no-guess boards. It never sees the mines."""
