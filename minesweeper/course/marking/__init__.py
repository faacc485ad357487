"""Marking a class: `intake` finds the work, `marker` checks it, and the rest reports on it.

`intake`, `marker` and `gradescope` also run on Gradescope, under a bare Python 3.10.
"""
