"""Small games, each with one fault that `check` must catch, and sound ones that it must pass."""

import random
import sys
from datetime import UTC, datetime

from msgspec import Struct

from parlour import Anytime, Event, Game, Move, Result, State, ask, ask_all, flow, require, until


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

FAULTY = {
    "an exception": ("exception", "ZeroDivisionError", after_each_pick(fails_late)),
    "a crash on a square that no list names": (
        "exception",
        "ZeroDivisionError",
        game_of(marks_squares),
    ),
    "rules that exit": ("exception", "SystemExit", after_each_pick(lambda t, p: sys.exit())),
    "no listed move, beside a check": (
        "stuck",
        "nobody has a legal move",
        asking(options=lambda table: [], check=lambda table, pick: False),
    ),
    "a move that no check guards": ("exception", "IndexError", asking(check=lambda t, p: True)),
    "an option that crashes the deal": (
        "exception",
        "ZeroDivisionError",
        after_each_pick(nothing, options=Rounds, setup=lambda d: Table(6 // d.options.rounds)),
    ),
    "an any-time move that crashes": (
        "exception",
        "IndexError",
        after_each_pick(nothing, anytime=[Anytime(Word, lambda t, s, w: w.text[0] and None)]),
    ),
    "a join that crashes": (
        "exception",
        "IndexError",
        after_each_pick(nothing, seats=(1, 4), join=lambda table, seat: table.hands[seat]),
    ),
    "a view that is not JSON": (
        "exception",
        "cannot hold object",
        after_each_pick(nothing, view=lambda table, seat: object()),
    ),
    "a loop in a flow": ("loop", "without waiting", game_of(spinning_flow)),
    "a loop of waits that end at once": ("loop", "never rests", game_of(restless_flow)),
    "no legal move": ("stuck", "nobody has a legal move", game_of(waits_for_nothing)),
    "a listed move that is refused": (
        "refused",
        "(too_big)",
        after_each_pick(lambda table, pick: require(table.score < 9, "too_big")),
    ),
    "a state that is not as declared": (
        "save",
        "state.log[...] is declared as str",
        after_each_pick(lambda table, pick: table.log.append(pick.n)),
    ),
    "a subclass in a field": (
        "save",
        "a subclass",
        game_of(waits_for_nothing, setup=lambda deal: Hand(Trump(1)), view=lambda t, s: {}),
    ),
    "a local that cannot be saved": ("save", "the local numbers", game_of(keeps_an_iterator)),
    "`is` between frozen values": ("load", "`first is second`", game_of(compares_with_is)),
    "`is` where no match goes": ("identity", "is ACE", after_each_pick(rarely_compares_with_is)),
    "the random module": (
        "replay",
        "state.rng",
        after_each_pick(lambda table, pick: table.log.append(str(random.random()))),
    ),
    "the real clock in setup": (
        "replay",
        "state.log[0]",
        after_each_pick(nothing, setup=lambda deal: Table(log=[str(datetime.now(UTC))])),
    ),
    "a changed global": ("global", "PLAYED", after_each_pick(lambda t, p: PLAYED.append(p.n))),
    "a changed default argument": ("global", "of remember", after_each_pick(remember)),
    "the order of a set": ("set-order", "state.log", hash_ordered),
    "a set in a view": ("set-order", "view", hash_ordered_view),
    "a set of numbers in a view": (
        "load",
        "sorted(...)",
        game_of(gathers_numbers, setup=lambda deal: Bag(), view=lambda bag, seat: bag.seen),
    ),
    "a view that writes": (
        "impure",
        "`view` changed state.score",
        after_each_pick(nothing, view=noisy_view),
    ),
    "options that write": (
        "impure",
        "`options` changed state.log",
        asking(options=lambda table: table.log.append("x") or PICKS),
    ),
    "a check that writes": (
        "impure",
        "`check` changed state.log",
        asking(check=lambda table, pick: table.log.append("x")),
    ),
    "a check that writes for an unlisted move": (
        "impure",
        "`check` changed state.log",
        asking(check=lambda table, pick: pick in PICKS or bool(table.log.append("x"))),
    ),
    "options that draw": (
        "impure",
        "cannot use the generator",
        asking(options=lambda table: table.rng.shuffled(PICKS)),
    ),
    "a view of every hand": ("leak", "view.hands[1]", cards(view=lambda t, s: {"hands": t.hands})),
    "a view of the top card": (
        "leak",
        "view.odd",
        cards(view=lambda t, s: {"odd": t.deck[-1] % 2}),
    ),
    "a spectator who sees all": (
        "leak",
        "a spectator",
        cards(view=lambda table, seat: table.hands if seat is None else []),
    ),
    "moves that tell": ("leak", "list of moves", cards(options=lambda t: [Pick(t.deck[-1])])),
    "a public draw": (
        "leak",
        "Drew.card is always among state.hands",
        cards(lambda table, seat, card: table.emit(Drew(seat, card))),
    ),
    "an event that shows the next card": (
        "leak",
        "state.deck",
        cards(lambda table, seat, card: table.emit(Drew(seat, table.deck[-1]), to=seat)),
    ),
    "an event at the deal": (
        "leak",
        "Drew.card",
        cards(greet=lambda table: table.emit(Drew(0, table.hands[0][0]))),
    ),
    "an event that shows a secret choice": (
        "leak",
        "tells seat 1",
        game_of(
            announces_a_secret_choice, seats=2, view=lambda t, s: 0, resample=forget_the_choice
        ),
    ),
    "a fraction of a chip": ("payout", "whole numbers", ending_with(Result([0], {0: 12.5}))),
    "a negative payout": ("payout", "never negative", ending_with(Result([], {0: -10}))),
    "a payout to no seat": ("payout", "seat 3", ending_with(Result([], {3: 10}))),
    "a winner who is not paid": ("payout", "paid nothing", ending_with(Result([0]))),
    "too many chips": ("payout", "more than the ledger", ending_with(Result([0], {0: 10**30}))),
    "a house that cannot be guessed": (
        "setup",
        "--house",
        after_each_pick(nothing, house=Key, setup=locked_setup),
    ),
}


def burn_a_card(table, seat, card):
    table.emit(Drew(seat, table.deck.pop()))


def discard_the_lowest(table, seat, card):
    table.emit(Drew(seat, table.hands[seat].pop(0)))


SOUND = {
    "a private draw": cards(lambda table, seat, card: table.emit(Drew(seat, card), to=seat)),
    "a card that is shown and gone": cards(burn_a_card),
    "a card that is played from a hand": cards(discard_the_lowest),
    "a public roll": cards(lambda t, seat, card: t.emit(Drew(seat, t.rng.randrange(100, 130)))),
    "free text that the list leaves out": game_of(riddle),
    "a lost stake": ending_with(Result([])),
}
