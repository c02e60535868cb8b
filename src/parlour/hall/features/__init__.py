"""The features of a table, one in each file, and the types that are made from all of them.

To add a feature, write its file and name it in `FEATURES`. Then run `make clients`.
"""

from collections.abc import Iterable
from datetime import datetime
from typing import TYPE_CHECKING, Any, cast

import msgspec
from msgspec import Struct
from msgspec.structs import fields

from parlour.hall.features import (
    changing_seats,
    claiming,
    clocks,
    following_players,
    hosting,
    language,
    leaving,
    listing,
    locking,
    moves,
    notices,
    ratings,
    rematches,
    rooms,
    seating,
    stakes,
    talking,
    teams,
    undo,
    upkeep,
)
from parlour.hall.table.table import Table
from parlour.hall.table.terms import Terms
from parlour.store.matches import MatchStatus

FEATURES = (
    seating.FEATURE,
    changing_seats.FEATURE,
    teams.FEATURE,
    moves.FEATURE,
    undo.FEATURE,
    stakes.FEATURE,
    clocks.FEATURE,
    listing.FEATURE,
    leaving.FEATURE,
    claiming.FEATURE,
    hosting.FEATURE,
    rooms.FEATURE,
    locking.FEATURE,
    talking.FEATURE,
    ratings.FEATURE,
    rematches.FEATURE,
    language.FEATURE,
    notices.FEATURE,
    following_players.FEATURE,
    upkeep.FEATURE,
)

_ASKED = [each.asked for each in FEATURES]
ASKED = {field.name: field.default for part in _ASKED for field in fields(part)}
"""The terms that a table's maker may choose, each with its default."""


def rooms_own(table: Table) -> dict[str, Any]:
    """Gives the terms that belong to a table's room, and so outlast its match."""
    return {name: getattr(table.terms, name) for each in FEATURES for name in each.of_the_room}


def news_of(table: Table) -> rooms.Inform:
    """Gives the command that tells a room's earlier tables of this one."""
    terms = rooms_own(table) | {"kept_out": rooms.kept_out_of(table)}
    return rooms.Inform(rooms.offer_of(table), terms)


def _joined(name: str, base: type[Struct], parts: Iterable[type[Struct]], **more: Any) -> Any:
    """Gives a struct that has the fields of `base`, and then those of each part."""
    parts, added = [*parts], []
    for field in (field for part in parts for field in fields(part)):
        if field.name not in base.__struct_fields__:
            make = field.default_factory
            added.append((field.name, field.type, make() if callable(make) else field.default))
    namespace = {"__doc__": base.__doc__, "parts": (base, *parts), **more}
    return msgspec.defstruct(name, added, bases=(base,), kw_only=True, namespace=namespace)


class _NewTable(Struct, frozen=True, forbid_unknown_fields=True):
    """These are what a player may ask of a new table. No seed or time is among them."""

    game: str
    """The game's name."""
    seats: int | None = None
    """How many it takes to start. By default the fewest, or with no seat of yours the most."""
    options: dict[str, Any] | None = None
    """The game's own options."""
    bots: list[str] = []
    """The bots that take the seats after yours."""
    key: str | None = None
    """With a key of your own, the same request finds the same match again."""
    seated: bool = True
    """False hosts the table and takes no seat."""
    after: str | None = None
    """The id of a finished match that you host. The new table is the next in its room."""


class _Player(Struct, frozen=True):
    """A `Player` is whoever sits in one seat of a match."""

    seat: int
    """The seat's number."""
    name: str
    """Their name at this table."""
    bot: str | None
    """The bot that plays the seat, if one does."""
    connected: bool
    """Whether they have the match's page or socket open."""


ShownPlayer = _joined("Player", _Player, (each.shown_of_player for each in FEATURES))


class _Match(Struct, frozen=True, kw_only=True):
    """A `Match` is a match as your seat sees it, or else as a spectator does."""

    id: str
    """The match's id."""
    game: str
    """The game's name."""
    status: MatchStatus
    """Whether it is waiting for players, in play, over, or set aside until its rules are mended."""
    seq: int
    """The steps so far: 0 while it is open, and 1 after the deal."""
    seat: int | None
    """Your seat, if you have one."""
    now: datetime
    """The server's time, to count down from."""
    seats: int
    """How many it takes to start, and in play how many there are."""
    players: list[ShownPlayer]  # type: ignore[valid-type]
    """Whoever has each seat that is taken."""
    options: dict[str, Any] | None = None
    """The game's own options."""


ShownMatch = _joined("Match", _Match, [*(each.shown for each in FEATURES), *_ASKED])
"""The one declaration of a picture. OpenAPI and both clients' types are made from it."""

StoredTerms = cast(
    type[Terms],
    _joined(
        "StoredTerms",
        Terms,
        [*_ASKED, *(each.kept for each in FEATURES)],
        limits=tuple(each.limit for each in FEATURES if each.limit),
        renames=tuple(each.rename for each in FEATURES if each.rename),
    ),
)
"""A table's terms, with those of every feature."""

if TYPE_CHECKING:

    class NewTable(_NewTable, frozen=True):
        def __init__(self, game: str, *first: Any, **terms: Any) -> None: ...

else:
    NewTable = _joined("NewTable", _NewTable, _ASKED)
