"""From whatever the instructor was handed to one submission per student.

`tree` reads folders and zips, `layouts` knows each system's download, `names` what other names
suggest, `submissions` divides a batch, and `identity` says which of them are one student's.
"""
