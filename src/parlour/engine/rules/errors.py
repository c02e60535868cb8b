"""The errors that the engine raises, and `require`."""


class _Coded(Exception):
    def __init__(self, code: str, message: str = "") -> None:
        super().__init__(code, message)
        self.code = code
        """A stable word for programs."""
        self.message = message or code.replace("_", " ").capitalize() + "."
        """A sentence for people."""

    def __str__(self) -> str:
        return self.message


class IllegalMove(_Coded):
    """The player's move is refused, and the match is as it was. A bug never raises this."""


class InvalidSetup(_Coded):
    """A match cannot start with these seats, options or house input."""


class IncompatibleSave(Exception):
    """A save does not fit today's rules. The message says what is missing."""


class UnknownGame(LookupError):
    """No installed game has that name, and no file at that path defines `game`."""


def require(ok: object, code: str, message: str = "") -> None:
    """Refuses the move in hand unless `ok`. In `setup`, it refuses the match instead."""
    if not ok:
        raise IllegalMove(code, message)


class CannotEncode(ValueError):
    """A game's moves or view have no fixed form as numbers. The message says what to supply."""
