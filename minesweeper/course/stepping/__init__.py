"""Lets a student see their Part 1 or Part 3 run: as a list of calls, or step by step."""
