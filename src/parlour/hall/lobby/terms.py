"""What a player may ask of a new table, and the terms that it comes to."""

import hashlib
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from parlour.engine import Game, watchdog
from parlour.hall.errors import Refused, refusal_for
from parlour.hall.settings import Settings
from parlour.hall.tables.seating import no_bots_for_chips
from parlour.hall.tables.terms import Terms, TimeBank

_DAY = 86_400
SHORTEST_CLOCK, LONGEST_CLOCK = 1, 7 * _DAY


class NewTable(Struct, frozen=True, forbid_unknown_fields=True):
    """What a player may ask for. There is no place here for the house's input, a seed or a time."""

    game: str
    seats: int | None = None
    options: dict[str, Any] | None = None
    bots: list[str] = []
    key: str | None = None
    private: bool = False
    clock: float | None = None
    time_bank: TimeBank | None = None
    practice: bool = False
    seated: bool = True


@watchdog.entry
def terms_for(game: Game[Any], asked: NewTable, settings: Settings) -> Terms:
    try:
        usual = max(game.seats[0], 1 + len(asked.bots)) if asked.seated else game.seats[-1]
        seats = game.read_seats(usual if asked.seats is None else asked.seats)
        options = game.read_options(asked.options)
        stake = game.stake_for(options)
    except BaseException as error:
        raise refusal_for(error, f"the options of {game.name}") from None
    if len(asked.bots) + asked.seated > seats:
        detail = "The bots must leave a seat for you." if asked.seated else "That is too many bots."
        raise Refused(422, "bad_bots", detail)
    if asked.bots and stake and not asked.practice:
        raise no_bots_for_chips()
    if stake and not settings.min_bet <= stake <= settings.max_bet:
        detail = f"The stakes here are {settings.min_bet:,} to {settings.max_bet:,} chips."
        raise Refused(422, "bad_bet", detail)
    clock = getattr(options, "clock", None) if asked.clock is None else asked.clock
    # An option of that name is the turn clock only if it is a number, which a `bool` is not.
    if type(clock) not in (int, float):
        clock = None
    if clock is not None and not SHORTEST_CLOCK <= clock <= LONGEST_CLOCK:
        raise Refused(422, "bad_clock", "A turn clock is from one second to a week.")
    if bank := asked.time_bank:
        clock = None  # A game's own option may have one by default.
        if asked.clock is not None:
            raise Refused(422, "bad_clock", "A table has a turn clock or a time bank, not both.")
        if not (SHORTEST_CLOCK <= bank.seconds <= LONGEST_CLOCK and 0 <= bank.increment <= _DAY):
            detail = "A time bank is from one second to a week, and its increment up to a day."
            raise Refused(422, "bad_clock", detail)
    practice = asked.practice and bool(stake)
    terms = Terms(
        seats, msgspec.to_builtins(options), 0 if practice else stake, asked.private, clock
    )
    cap = settings.max_payout if terms.stake and not game.zero_sum else None
    return replace(terms, time_bank=bank, practice=practice, max_payout=cap)


def digest_of(asked: NewTable) -> str:
    """It leaves out newer fields that are not used, so that a key outlasts an upgrade."""
    fields = asdict(asked)
    unused = {"time_bank": None, "practice": False, "seated": True}
    given = {k: v for k, v in fields.items() if k not in unused or v != unused[k]}
    return hashlib.sha256(msgspec.json.encode(given, order="sorted")).hexdigest()[:24]
