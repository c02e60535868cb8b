"""How a match is played: its steps, its timers, its record and its standings."""
