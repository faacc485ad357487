"""Finds the one or two small edits that would make a failing part right: see docs/near-misses.md.

`search` runs in a child process. It tries the `edits` on a `program` that counts its own steps.
"""
