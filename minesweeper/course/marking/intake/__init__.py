"""From whatever the instructor was handed to one submission per student.

`tree` reads folders and zips, `names` says what a name means, `submissions` says whose it is.
"""
