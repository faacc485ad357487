"""Lessons and drills, as they are played."""
