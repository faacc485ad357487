"""The board on the screen: where its cells are, what they show, and what the mouse does to them."""
