"""The copy, check and save code that is written for each Struct."""

import json
from datetime import UTC, datetime
from typing import Any, Literal

import pytest
from msgspec import Struct, defstruct

from parlour import FlowError, Game, IllegalMove, Move, State, ask, flow

NOW = datetime(2030, 1, 1, tzinfo=UTC)

Odd = defstruct("Odd", [("class", list[int]), ("\ufb01le", int)])


class Guarded(Struct):
    items: list[int]

    def __setattr__(self, name, value):
        raise AttributeError("Edit the list in place.")


class Sealed(Struct, frozen=True):
    items: list[int]


class Ring(Struct):
    next: "Ring | None" = None
    size: int = 0


class Shelf(State):
    odd: Odd
    guarded: Guarded
    sealed: Sealed
    ring: Ring
    numbers: list[int]
    words: list[str]
    stock: dict[Literal["tea"], int] = {}
    row: tuple[int, ...] = ()


class Go(Move):
    by: float = 0


EDITS = []


@flow
async def play(shelf):
    while True:
        asked = 0
        await ask("go", asked, Go)
        EDITS.pop()(shelf)


def setup(_):
    ring, empty = Ring(), []
    ring.next = Ring(ring)
    return Shelf(Odd([1], 2), Guarded([1]), Sealed([1]), ring, empty, empty)


game = Game("shelf", seats=1, setup=setup, play=play, view=lambda *_: None)


def after(edit, match=None):
    EDITS.append(edit)
    return (match or game.start()[0]).apply(0, Go(), NOW)[0]


def lists_of(shelf):
    return [getattr(shelf.odd, "class"), shelf.guarded.items, shelf.sealed.items]


def test_awkward_structs_are_copied_and_saved():
    before, _ = game.start()
    match = after(lambda shelf: [each.append(2) for each in lists_of(shelf)], before)
    assert lists_of(before.state) == [[1]] * 3
    for state in (match.state, game.load(match.save()).state):
        assert lists_of(state) == [[1, 2]] * 3
        assert state.ring.next.next is state.ring is not before.state.ring
        assert state.numbers is state.words is not before.state.words


@pytest.mark.parametrize(
    ("edit", "place"),
    [
        (lambda shelf: shelf.numbers.append(1), "state.words"),
        (lambda shelf: setattr(shelf.ring.next, "size", "3"), "state.ring.next.size"),
        (lambda shelf: setattr(shelf.odd, "\ufb01le", None), "state.odd.\ufb01le"),
        (lambda shelf: shelf.stock.update(milk=1), "state.stock.keys"),
        (lambda shelf: shelf.stock.update(tea=0.5), "state.stock"),
        (lambda shelf: setattr(shelf, "row", (1, "2")), "state.row"),
        (lambda shelf: setattr(shelf, "row", (*range(20), "2")), "state.row"),
    ],
)
def test_no_quick_test_lets_a_misfit_through(edit, place):
    with pytest.raises(FlowError, match=place):
        after(edit)


def test_the_seat_that_is_asked_is_no_reason_to_save_a_local():
    (strand,) = json.loads(game.start()[0].save())["strands"]
    assert [*strand["frames"][0]["locals"]] == ["shelf"]


def test_a_move_that_its_record_could_not_hold_is_refused():
    with pytest.raises(IllegalMove, match="malformed"):
        game.start()[0].apply(0, Go(float("nan")), NOW)


class Hand(Struct):
    cards: list[int]
    owner: "Nest | None" = None


class Nest(State):
    hand: Hand | None = None
    pile: list[Any] = []
    ring: Ring | None = None


@flow
async def draw(cards):
    cards.append("ace")
    await ask("drawn", 0, Go)
    return cards


@flow
async def spoil_a_callers_local(nest):
    hand = Hand([1])
    await draw(hand.cards)
    nest.hand = hand


@flow
async def spoil_through_a_cycle(nest):
    nest.hand = Hand(nest.pile, nest)
    nest.pile.append(("ace",))
    await ask("go", 0, Go)


def nest_game(play):
    return Game("nest", seats=1, setup=lambda _: Nest(), play=play, view=lambda *_: None)


@pytest.mark.parametrize("play", [spoil_a_callers_local, spoil_through_a_cycle])
def test_a_shared_list_is_checked_as_the_type_that_it_is_saved_as(play):
    with pytest.raises(FlowError, match=r"cards\[...\] is declared as int"):
        nest_game(play).start()


@flow
async def chain(nest):
    for _ in range(350):
        nest.ring = Ring(nest.ring)
    await ask("go", 0, Go, options=lambda: nest.ring is None and [Go()])


def test_a_long_chain_is_saved_and_options_may_be_false():
    game = nest_game(chain)
    assert game.load(game.start()[0].save()).legal(0) == []
