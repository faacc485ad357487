"""The Gradescope autograder: `bundle` builds its zip, and `autograder` runs inside it."""
