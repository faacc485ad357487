"""From whatever the instructor was handed to one submission per student.

`storage` hides the difference between folders and zips, `tree` reads both within limits,
`names` says what a name means, and `submissions` decides who handed in what.
"""
