"""What makes a site its host's own: its logo, its colour, and how its links look in a chat."""
