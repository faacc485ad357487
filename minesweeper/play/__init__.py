"""One game being played or looked at: all that a front end needs, short of storing it."""
