"""How a match is checked, copied, saved and loaded."""
