"""Text play: in a terminal, or with piped input."""
