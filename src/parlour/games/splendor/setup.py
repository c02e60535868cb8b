"""Lays the table."""

from typing import Annotated

from msgspec import Meta, Struct

from parlour import Deal, require
from parlour.games.splendor.pieces import (
    CARDS_IN_A_ROW,
    COLORS,
    DECKS,
    GOLD_PILE,
    NOBLES,
    PILE_FOR_SEATS,
    TIERS,
    TOKENS,
    Token,
)
from parlour.games.splendor.table import Player, Table

A_WEEK = 7 * 24 * 60 * 60


class Options(Struct, frozen=True):
    clock: Annotated[float, Meta(ge=1, le=A_WEEK, title="Seconds a turn")] | None = None


class House(Struct, frozen=True):
    """The server may supply a chosen deal. Whatever it leaves out is shuffled."""

    decks: tuple[list[int], list[int], list[int]] | None = None
    nobles: list[int] | None = None


def lay_table(deal: Deal[Options, House]) -> Table:
    decks = deal.house.decks or [deal.rng.shuffled(DECKS[tier]) for tier in TIERS]
    for tier, deck in zip(TIERS, decks, strict=True):
        require(
            len(set(deck) & set(DECKS[tier])) == len(deck),
            "bad_decks",
            f"Deck {tier} may hold only cards of tier {tier}, each once.",
        )
    nobles = deal.rng.shuffled(list(NOBLES)) if deal.house.nobles is None else deal.house.nobles
    require(
        len(set(nobles) & set(NOBLES)) == len(nobles) > deal.seats,
        "bad_nobles",
        f"{deal.seats} players need {deal.seats + 1} different nobles, with ids from 0 to 9.",
    )

    bank: dict[Token, int] = dict.fromkeys(TOKENS, PILE_FOR_SEATS[deal.seats])
    bank["gold"] = GOLD_PILE
    return Table(
        players=[
            Player(seat, tokens=dict.fromkeys(TOKENS, 0), bonuses=dict.fromkeys(COLORS, 0))
            for seat in range(deal.seats)
        ],
        bank=bank,
        rows=[[*deck, *[None] * CARDS_IN_A_ROW][:CARDS_IN_A_ROW] for deck in decks],
        decks=[tuple(deck[CARDS_IN_A_ROW:]) for deck in decks],
        nobles=tuple(nobles[: deal.seats + 1]),
    )
