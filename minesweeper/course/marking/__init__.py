"""Marking a class: `intake` finds the work, `marker` checks it, and the rest reports on it.

`intake`, `marker` and `gradescope.autograder` also run on Gradescope, so they need only the
standard library of Python 3.10.
"""
