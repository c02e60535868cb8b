"""What a player can say."""

from parlour import Move


class Fold(Move):
    pass


class Check(Move):
    pass


class Call(Move):
    pass


class Raise(Move):
    """A bet or a raise. `to` counts what the player has already bet in this round."""

    to: int


class TimeOut(Move):
    """What the clock says for a player: check if that is free, and otherwise fold."""


class Rebuy(Move):
    """Brings a stack back up to the buy-in."""


class SitOut(Move):
    pass


class SitIn(Move):
    pass


Action = Fold | Check | Call | Raise | TimeOut
