"""What a seat may choose at a wait, and how its move is judged."""
