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
    """A move was refused, and the match is as it was. A bug in the rules never raises this.

    The engine's own codes are `game_over`, `not_your_turn`, `unknown_move`, `not_allowed`,
    `table_full` and `cannot_undo`.
    """


class InvalidSetup(_Coded):
    """A match cannot start with these seats, options or house input.

    The code names the field at fault: a bad `bet` gives `bad_bet`.
    """


class IncompatibleSave(Exception):
    """A save does not fit today's rules. The message says what is missing."""


class UnknownGame(LookupError):
    """No installed game has that name, and no file at that path defines `game`."""


def require(ok: object, code: str, message: str = "") -> None:
    """Refuses the move in hand unless `ok` is true, and undoes all that the move did.

    In `setup`, it refuses the match instead.

    >>> try:
    ...     require(3 >= 5, "too_poor", "That card costs 5.")
    ... except IllegalMove as refusal:
    ...     print(refusal.code, refusal.message)
    too_poor That card costs 5.
    """
    if not ok:
        raise IllegalMove(code, message)


class CannotEncode(ValueError):
    """A game's moves or view have no fixed form as numbers. The message says what to supply."""
