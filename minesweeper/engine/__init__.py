"""Boards, settings, and the adapter that runs any board through game_logic.py."""
