"""Minesweeper to play, to learn from and to teach with."""
