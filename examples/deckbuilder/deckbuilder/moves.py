"""What a player can say. A move travels as JSON, so it holds a card's name and not the card."""

from parlour import Move


class Stage(Move):
    act: str


class PassTheHat(Move):
    pass


class Hire(Move):
    act: str


class EndTurn(Move):
    pass


class Choose(Move):
    cards: list[str]


class Climb(Move):
    height: int


class SendStrongman(Move):
    pass


class PutUpWithIt(Move):
    pass
