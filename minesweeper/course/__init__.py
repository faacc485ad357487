"""The course kit: one set of checks behind the students' `pytest`, the window and `mark`.

Outside `marking` and `handout`, it needs only the standard library of Python 3.10.
"""
