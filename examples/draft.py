"""Flows side by side: each player drafts a team in several steps, at their own pace.

Nobody waits for anybody until all have finished, and each step has a clock of its own.

    parlour dev examples/draft.py
"""

from msgspec import Struct

from parlour import Deal, Game, Move, Result, Rng, State, ask, flow, run_all

CARDS = range(1, 25)
PACK = 6
TEAM = 3
SECONDS = 20


class Player(Struct):
    pack: list[int]
    team: list[int] = []


class Draft(State):
    players: list[Player]
    deck: list[int]


class Take(Move):
    card: int


class Swap(Move):
    """Gives up a card of the team for the top of the deck, unseen."""

    card: int


class Stand(Move):
    pass


@flow
async def play(draft: Draft) -> Result:
    scores = await run_all("draft", range(len(draft.players)), lambda seat: build_team(draft, seat))
    return Result(winners=[seat for seat in scores if scores[seat] == max(scores.values())])


@flow
async def build_team(draft: Draft, seat: int) -> int:
    me = draft.players[seat]
    for _ in range(TEAM):
        take = await ask("take", seat, Take, options=lambda: map(Take, me.pack), timeout=SECONDS)
        card = take.card if take else min(me.pack)
        me.pack.remove(card)
        me.team.append(card)
    last = await ask(
        "swap", seat, Swap | Stand, options=lambda: [*map(Swap, me.team), Stand()], timeout=SECONDS
    )
    if isinstance(last, Swap):
        me.team.remove(last.card)
        me.team.append(draft.deck.pop())
    return sum(me.team)


def setup(deal: Deal) -> Draft:
    deck = deal.rng.shuffled(CARDS)
    return Draft([Player([deck.pop() for _ in range(PACK)]) for _ in range(deal.seats)], deck)


def view(draft: Draft, seat: int | None) -> object:
    return {
        "you": None if seat is None else draft.players[seat],
        "drafted": [len(player.team) for player in draft.players],
    }


def resample(draft: Draft, seat: int, rng: Rng) -> None:
    """Deals the unseen cards again, for bots and for the leak check."""
    others = [player for number, player in enumerate(draft.players) if number != seat]
    piles = [draft.deck, *(pile for player in others for pile in (player.pack, player.team))]
    unseen = rng.shuffled([card for pile in piles for card in pile])
    for pile in piles:
        pile[:] = [unseen.pop() for _ in pile]


game = Game("draft", seats=(2, 3), setup=setup, play=play, view=view, resample=resample)
