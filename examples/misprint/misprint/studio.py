"""The studio: the options, the state and the moves."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from parlour import Drawing, Move, State

from .commissions import Commission

Phase = Literal["draw", "spot", "admire", "reveal", "over"]


class Options(Struct):
    rounds: Annotated[int, Meta(ge=1, le=8, description="Choose 1 or 2 for a short game.")] = 4
    seconds: Annotated[int, Meta(ge=20, le=180, title="Seconds to draw")] = 60


class Picture(Struct, frozen=True):
    artist: int
    drawing: Drawing
    commission: Commission


class Studio(State):
    options: Options
    scores: list[int]
    round: int = 0
    phase: Phase = "draw"
    seconds: int = 0
    """The time that this phase allows."""
    meant: list[Commission] = []
    """Each round's commission, as it should have been printed."""
    printed: list[Commission] = []
    """What each seat was told to draw in this round."""
    wall: list[Picture] = []
    """This round's pictures, in an order that says nothing of who drew them."""
    suspicions: dict[int, int | None] = {}
    """The place on the wall that each seat took for the misprint, or None for "none of them"."""
    favourites: dict[int, int] = {}
    gains: list[int] = []
    best: list[Picture] = []
    """The best-liked picture of each round."""

    @property
    def artists(self) -> range:
        return range(len(self.scores))

    @property
    def misprint(self) -> int | None:
        """The place of the misprinted picture on the wall, if one hangs there."""
        wrong = (at for at, each in enumerate(self.wall) if each.commission != self.meant[-1])
        return next(wrong, None)


class Draw(Move):
    drawing: Drawing


class Spot(Move):
    picture: int | None


class Admire(Move):
    picture: int


class Ready(Move):
    pass


class Hurry(Move):
    """The host leaves everyone five seconds."""
