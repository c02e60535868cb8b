"""What a player may do, and what the table is told."""

from collections.abc import Mapping

from parlour import Event, Move

from .valley import Crop, Goods, Terms, in_words


class Claim(Move):
    field: str


class Light(Move):
    post: str


class Rest(Move):
    """Lights no more lanterns tonight."""


class Offer(Move):
    """Offers a trade to everybody, in place of any earlier offer."""

    give: Goods
    get: Goods


class Counter(Move):
    """Turns down a player's offer, and makes one to them alone."""

    to: int
    give: Goods
    get: Goods


class Accept(Move):
    """It names the terms, since the offer may have changed by the time that this arrives."""

    terms: Terms


class Decline(Move):
    terms: Terms


class Withdraw(Move):
    pass


class Done(Move):
    """Lets the market close. The player's offer stands until it does."""


AtMarket = Offer | Counter | Accept | Decline | Withdraw | Done


class Claimed(Event):
    seat: int
    field: str
    crop: Crop

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} claims a field of {self.crop}."


class Offered(Event):
    terms: Terms
    to: int | None

    def sentence(self, names: Mapping[int, str]) -> str:
        who, give, get = names[self.terms.seat], in_words(self.terms.give), in_words(self.terms.get)
        if self.to is None:
            return f"{who} offers {give} for {get}."
        return f"{who} makes {names[self.to]} a counter-offer of {give} for {get}."


class Declined(Event):
    seat: int
    maker: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} turns down {names[self.maker]}'s offer."


class Withdrew(Event):
    seat: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} withdraws their offer."


class Traded(Event):
    terms: Terms
    taker: int

    def sentence(self, names: Mapping[int, str]) -> str:
        give, get = in_words(self.terms.give), in_words(self.terms.get)
        return f"{names[self.terms.seat]} trades {give} to {names[self.taker]} for {get}."


class Lit(Event):
    seat: int
    post: str
    points: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} lights a lantern worth {self.points}."
