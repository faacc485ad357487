"""The game itself. `table` is its state, `screen` takes the input, and `panels` draws the cards."""
