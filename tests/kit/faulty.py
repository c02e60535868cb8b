"""The rules of small games with faults, and helpers that put such games together."""

import random
from datetime import UTC, datetime

from msgspec import Struct

from parlour import Event, Game, Move, State, ask, ask_all, flow, require, until


class Table(State):
    score: int = 0
    log: list[str] = []
    deck: list[int] = []
    hands: list[list[int]] = []


class Pick(Move):
    n: int


class Drew(Event):
    seat: int
    card: int


class Said(Event):
    text: str


class Card(Struct, frozen=True):
    rank: int


class Trump(Card, frozen=True):
    pass


ACE = Card(1)
PICKS = [Pick(0), Pick(1), Pick(2)]


def plain_view(table, seat):
    return {"score": table.score}


def game_of(play, **changes):
    usual = {"seats": 1, "setup": lambda deal: Table(), "view": plain_view}
    return Game("faulty", play=play, **usual | changes)


def after_each_pick(act, **changes):
    """Twenty picks, with `act` run after each."""

    @flow
    async def play(table):
        for _ in range(20):
            pick = await ask("pick", 0, Pick, options=PICKS)
            table.score += pick.n
            act(table, pick)

    return game_of(play, **changes)


def asking(**lambdas):
    """Picks whose `options` or `check` are given the table."""
    options = lambdas.get("options", lambda table: PICKS)
    check = lambdas.get("check", lambda table, pick: pick in PICKS)

    @flow
    async def play(table):
        for _ in range(3):
            pick = await ask(
                "pick", 0, Pick, options=lambda: options(table), check=lambda p: check(table, p)
            )
            table.score += (10, 20, 30)[pick.n]

    return game_of(play)


def ending_with(result):
    @flow
    async def play(table):
        await ask("pick", 0, Pick, options=PICKS)
        return result

    return game_of(play, stake=lambda options: 10)


def nothing(table, pick):
    pass


def spin(table, pick):
    while table.score > 3:
        table.score += 1


@flow
async def spinning_flow(table):
    await ask("pick", 0, Pick, options=PICKS)
    while table.score < 1:
        table.score *= 2


@flow
async def restless_flow(table):
    await ask("pick", 0, Pick, options=PICKS)
    while True:
        await until("ready", lambda: True)


@flow
async def keeps_an_iterator(table):
    numbers = iter(range(3))
    await ask("pick", 0, Pick, options=PICKS)
    table.score = next(numbers)


@flow
async def compares_with_is(table):
    first = second = Card(table.score)
    await ask("pick", 0, Pick, options=PICKS)
    table.score = 1 if first is second else 2


@flow
async def goes_over_a_set(table):
    await ask("pick", 0, Pick, options=PICKS)
    table.log += {"ash", "birch", "cedar", "elm", "fir", "oak"}


@flow
async def waits_for_nothing(table):
    await until("never", lambda: table.score > 0)


class Hand(State):
    card: Card


PLAYED = []


def remember(table, pick, seen=[]):  # noqa: B006
    seen.append(pick.n)


def rarely_compares_with_is(table, pick):
    if table.score > 1000 and Card(pick.n) is ACE:
        table.score = 0


def noisy_view(table, seat):
    table.score += 1
    return {}


def deal_cards(deal):
    deck = deal.rng.shuffled(range(100, 130))
    return Table(deck=deck[4:], hands=[deck[:2], deck[2:4]])


def shuffle_unseen(table, seat, rng):
    other = table.hands[1 - seat]
    unseen = rng.shuffled(other + table.deck)
    other[:], table.deck = unseen[: len(other)], unseen[len(other) :]


def own_hand(table, seat):
    return {"hand": None if seat is None else table.hands[seat], "left": len(table.deck)}


def cards(announce=None, options=None, greet=None, **changes):
    """Two seats draw into secret hands, which are kept sorted."""

    @flow
    async def play(table):
        if greet:
            greet(table)
        for turn in range(6):
            seat = turn % 2
            await ask("pick", seat, Pick, options=lambda: options(table) if options else PICKS)
            card = table.deck.pop()
            table.hands[seat] = sorted([*table.hands[seat], card])
            if announce:
                announce(table, seat, card)

    usual = {"seats": 2, "setup": deal_cards, "view": own_hand, "resample": shuffle_unseen}
    return game_of(play, **usual | changes)


@flow
async def announces_a_secret_choice(table):
    for _ in range(3):
        pick = await ask("hide", 0, Pick, options=PICKS)
        table.score = pick.n
        table.emit(Said("hidden"))
        table.emit(Drew(0, pick.n))


def forget_the_choice(table, seat, rng):
    if seat == 1:
        table.score = rng.randrange(3)


@flow
async def asks_only_who_can_block(table):
    for _ in range(8):
        await ask("attack", 0, Pick, options=PICKS)
        await ask_all("block", [1] if table.hands[1][0] % 2 else [], Pick, options=PICKS)


class Word(Move):
    text: str


@flow
async def password(table):
    await ask("password", 0, Word, check=lambda word: word.text == "swordfish")
    await ask("beyond", 0, Pick, options=PICKS)


@flow
async def riddle(table):
    await ask("riddle", 0, Word, options=[], check=lambda word: word.text == "an egg")


@flow
async def marks_squares(table):
    for _ in range(9):
        pick = await ask("pick", 0, Pick, check=lambda pick: 0 <= pick.n < 9)
        table.score = 8 // (8 - pick.n)


class Bag(State):
    seen: set[int] = set()


@flow
async def gathers_numbers(bag):
    for number in (8, 0, 16):
        await ask("pick", 0, Pick, options=PICKS)
        bag.seen.add(number)


def reads_the_year(table, pick):
    table.score = datetime.now(UTC).year if table.score >= 0 else random.randrange(3)


class Rounds(Struct):
    rounds: int = 3


class Key(Struct):
    key: str


def locked_setup(deal):
    require(deal.house.key == "swordfish", "bad_key", "That is not the key.")
    return Table()


def fails_late(table, pick):
    return 1 / (table.score - 7 if pick.n == 2 else 1)


hash_ordered = game_of(goes_over_a_set)
hash_ordered_view = after_each_pick(nothing, view=lambda table, seat: set("abcdefgh"))
