"""Small games, each with one fault that `check` must catch, and sound ones that it must pass."""

import random
import sys
from datetime import UTC, datetime

from parlour import Anytime, Result, require
from tests.kit.faulty import (
    PICKS,
    PLAYED,
    Bag,
    Drew,
    Hand,
    Key,
    Pick,
    Rounds,
    Table,
    Trump,
    Word,
    after_each_pick,
    announces_a_secret_choice,
    asking,
    cards,
    compares_with_is,
    ending_with,
    fails_late,
    forget_the_choice,
    game_of,
    gathers_numbers,
    hash_ordered,
    hash_ordered_view,
    keeps_an_iterator,
    locked_setup,
    marks_squares,
    noisy_view,
    nothing,
    rarely_compares_with_is,
    remember,
    restless_flow,
    riddle,
    spinning_flow,
    waits_for_nothing,
)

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
