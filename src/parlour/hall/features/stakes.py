"""What a table is played for, and how it ended. `table.payouts` moves the chips."""

from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import Game, Result, Standing, Text
from parlour.hall.errors import Invalid
from parlour.hall.settings import Settings
from parlour.hall.table import departures, ending
from parlour.hall.table.changes import TableChanges
from parlour.hall.table.commands import Command
from parlour.hall.table.feature import Feature, Part, Picture
from parlour.hall.table.terms import Terms, WhyCalledOff
from parlour.hall.table.updates import Update


class Asked(Part, frozen=True):
    practice: bool = False
    """Whether the rules count chips as usual, while none of the players' own move."""


class Shown(Struct, frozen=True):
    result: Result | None
    """How the match ended. A match that was called off has none."""
    standings: list[Standing] = []
    """The final order, the best first, once the match has a result."""
    called_off: WhyCalledOff | None = None
    """Why the match ended with no result."""
    stake: int = 0
    """The chips that each seat puts in."""


class CallOff(Command, frozen=True):
    """This command ends a match with no result, and gives every stake back."""

    why: WhyCalledOff
    revision: int | None = None
    """If it is given, nothing is done to a table that has changed since."""

    def carry_out(self, changes: TableChanges) -> None:
        if self.revision in (None, changes.table.revision):
            departures.call_off(changes, self.why)


def _agree(terms: Terms, game: Game[Any], options: Any, settings: Settings) -> Terms:
    stake = game.stake_for(options)
    if stake and not settings.min_bet <= stake <= settings.max_bet:
        detail = Text(
            "The stakes here are {min_bet:,} to {max_bet:,} chips.",
            min_bet=settings.min_bet,
            max_bet=settings.max_bet,
        )
        raise Invalid("bad_bet", detail)
    if terms.practice or not stake:
        return replace(terms, practice=bool(stake))
    return replace(terms, stake=stake, max_payout=None if game.zero_sum else settings.max_payout)


def _show(update: Update, picture: Picture) -> None:
    table, terms = update.table, update.table.terms
    picture["result"] = table.result and ending.announced_result(table)
    if table.result is not None:
        picture["standings"] = [*ending.standings_at(table)]
    if terms.called_off:
        picture["called_off"] = terms.called_off
    if terms.stake:
        picture["stake"] = terms.stake


FEATURE = Feature("stakes", Asked, shown=Shown, commands=(CallOff,), agree=_agree, show=_show)
