"""What goes wrong when a game is turned into numbers."""


class CannotEncode(ValueError):
    """A game's moves or view have no fixed form as numbers. The message says what to supply."""
