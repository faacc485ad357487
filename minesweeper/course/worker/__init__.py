"""What runs beside the student's code during the checks, inside the sandbox or out of it.

`main` is the game's worker with a scratch folder, seeded chance, a `tracer`, and what can be told
from the text: an `outline`, and the `edits` that may mend it. Nothing here knows an answer.
"""
