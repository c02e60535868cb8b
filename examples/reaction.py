"""A reaction out of turn: an attack that each opponent may block, and a card that plays it twice.

At its deepest a match waits five flows down, inside two loops: play, turn, resolve (the echo),
resolve (the raid) and blocks. It can be saved there like anywhere else.

    parlour dev examples/reaction.py
"""

from typing import Literal

from msgspec import Struct

from parlour import Deal, Event, Game, Move, Result, Rng, State, ask, flow

Card = Literal["coin", "raid", "shield", "echo"]

DECK: tuple[Card, ...] = ("coin", "raid", "shield", "echo") * 10
HAND = 4
ROUNDS = 5
SECONDS_TO_BLOCK = 15


class Player(Struct):
    seat: int
    hand: list[Card]
    gold: int = 3


class Camp(State):
    players: list[Player]
    deck: list[Card]


class Play(Move):
    card: Card


class Block(Move):
    pass


class Allow(Move):
    pass


class Played(Event):
    seat: int
    card: Card


class Blocked(Event):
    seat: int


class Robbed(Event):
    seat: int


def setup(deal: Deal) -> Camp:
    deck = deal.rng.shuffled(DECK)
    hands = [[deck.pop() for _ in range(HAND)] for _ in range(deal.seats)]
    return Camp([Player(seat, hand) for seat, hand in enumerate(hands)], deck)


@flow
async def play(camp: Camp) -> Result:
    for _ in range(ROUNDS):
        for player in camp.players:
            await turn(camp, player)
    most = max(player.gold for player in camp.players)
    return Result(winners=[player.seat for player in camp.players if player.gold == most])


@flow
async def turn(camp: Camp, player: Player) -> None:
    player.hand.append(camp.deck.pop())
    move = await ask("card", player.seat, Play, options=lambda: plays(player))
    discard(camp, player, move.card)
    await resolve(camp, player, move.card)


@flow
async def resolve(camp: Camp, player: Player, card: Card) -> None:
    """A shield does nothing on its holder's own turn."""
    if card == "coin":
        player.gold += 1
    elif card == "raid":
        for victim in camp.players[player.seat + 1 :] + camp.players[: player.seat]:
            if await blocks(camp, victim):
                continue
            loot = min(victim.gold, 1)
            victim.gold -= loot
            player.gold += loot
            camp.emit(Robbed(victim.seat))
    elif card == "echo" and player.hand:
        echoed = await ask("echo", player.seat, Play, options=lambda: plays(player))
        discard(camp, player, echoed.card)
        for _ in range(2):
            await resolve(camp, player, echoed.card).named("echoed")


@flow
async def blocks(camp: Camp, victim: Player) -> bool:
    # Even a seat with no shield is asked: skipping it would tell everyone that it has none.
    reply = await ask(
        "block",
        victim.seat,
        Block | Allow,
        options=lambda: [Block(), Allow()] if "shield" in victim.hand else [Allow()],
        timeout=SECONDS_TO_BLOCK,
    )
    if not isinstance(reply, Block):
        return False
    victim.hand.remove("shield")
    camp.emit(Blocked(victim.seat))
    return True


def plays(player: Player) -> list[Play]:
    return [Play(card) for card in sorted(set(player.hand))]


def discard(camp: Camp, player: Player, card: Card) -> None:
    player.hand.remove(card)
    camp.emit(Played(player.seat, card))


def view(camp: Camp, seat: int | None) -> dict[str, object]:
    return {
        "hand": [] if seat is None else camp.players[seat].hand,
        "players": [{"gold": each.gold, "cards": len(each.hand)} for each in camp.players],
    }


def resample(camp: Camp, seat: int, rng: Rng) -> None:
    others = [player for player in camp.players if player.seat != seat]
    camp.deck += [card for player in others for card in player.hand]
    rng.shuffle(camp.deck)
    for player in others:
        player.hand = [camp.deck.pop() for _ in player.hand]


game = Game("raiders", seats=(2, 4), setup=setup, play=play, view=view, resample=resample)
