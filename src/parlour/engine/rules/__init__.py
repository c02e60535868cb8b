"""What an author writes a game with: the `Game`, its state, its waits, its moves and its events."""
