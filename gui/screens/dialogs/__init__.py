"""Sheets that open over the game."""
