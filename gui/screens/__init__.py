"""What the player sees and does: the game, its dialogs, and the archive of past games."""
