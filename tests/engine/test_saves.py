import enum
import json
from collections import Counter
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from pathlib import Path
from typing import Any, Literal, NamedTuple
from zoneinfo import ZoneInfo

import pytest
from msgspec import Struct

import parlour
from parlour import FlowError, Game, IncompatibleSave, Move, State, ask, flow

NOW = datetime(2030, 1, 1, tzinfo=UTC)


class Suit(enum.StrEnum):
    CUPS = "$cups"


class Card(Struct, frozen=True):
    rank: int
    pips: tuple[int, ...] = ()


class Joker(Card, frozen=True):
    pass


class Node(Struct):
    links: list["Node"] = []
    made: int = 0

    def __post_init__(self):
        self.made += 1


class Spot(NamedTuple):
    x: int
    load: list[int]


class Everything(State):
    count: int = 0
    ratio: float = 0.0
    name: str = ""
    mode: Literal["a", "b"] | None = None
    cards: list[Card] = []
    either: list[Card | Node | int | list[str] | Suit | None] = []
    nodes: dict[int, Node] = {}
    by_suit: dict[Suit, Fraction] = {}
    by_card: dict[Card, timedelta] = {}
    purse: Counter[str] | None = None
    seen: set[str] = set()
    spot: Spot | None = None
    when: datetime = NOW
    loose: Any = None


class Go(Move):
    pass


EDITS = []


@flow
async def editing(state):
    while True:
        await ask("go", 0, Go)
        EDITS.pop()(state)


game = Game(
    "g", seats=1, setup=lambda _: Everything(), play=editing, view=lambda *_: None, types=[Joker]
)


def after(edit, match=None):
    EDITS.append(edit)
    return (match or game.start()[0]).apply(0, Go(), NOW)[0]


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("count", True),
        ("count", -(2**70)),
        ("ratio", 1),
        ("ratio", float("-inf")),
        ("name", "\ud800\0é"),
        ("mode", "b"),
        ("either", [Card(1), Node(), 3, ["x"], Suit.CUPS, None]),
        ("nodes", {5: Node(), -1: Node([Node()])}),
        ("by_suit", {Suit.CUPS: Fraction(10**30, 7)}),
        ("by_card", {Card(2, (1,)): timedelta(days=-9999, microseconds=1)}),
        ("purse", Counter(b=2, a=1)),
        ("seen", {"x"}),
        ("spot", Spot(1, [2])),
        ("loose", {"$ref": Joker(1), (1, 2.0): [Suit.CUPS]}),
    ],
)
def test_a_field_comes_back_exactly(field, value):
    match = after(lambda state: setattr(state, field, value))
    json.loads(match.save())
    for twin in (game.load(match.save()), after(lambda _: None, match)):
        assert repr(getattr(twin.state, field)) == repr(value)


@pytest.mark.parametrize(
    ("field", "value", "problem"),
    [
        ("count", "3", "state.count is declared as int but holds str"),
        ("name", Suit.CUPS, "a subclass"),
        ("mode", "c", "is not one of"),
        ("cards", [Joker(1)], "a subclass"),
        ("cards", [Card(1, [2])], r"state.cards\[...\].pips"),
        ("cards", (Card(1),), "holds tuple"),
        ("nodes", {"1": Node()}, "keys"),
        ("when", NOW.astimezone(ZoneInfo("UTC")), "named time zone"),
        ("loose", lambda: 1, "a load could not find"),
        ("loose", bytearray(), "cannot be saved"),
        ("loose", type("Stranger", (Card,), {})(1), "could not find"),
    ],
)
def test_a_state_that_would_not_load_back_fails_the_move(field, value, problem):
    with pytest.raises(FlowError, match=problem):
        after(lambda state: setattr(state, field, value))


def test_shared_objects_and_cycles_stay_shared_but_not_with_the_old_match():
    def tangle(state):
        node = state.nodes[1] = state.loose = Node()
        node.links.append(node)
        state.either.append(node)

    old = after(tangle)
    for new in (game.load(old.save()), after(lambda _: None, old)):
        node = new.state.nodes[1]
        assert node is new.state.loose is new.state.either[0] is node.links[0]
        assert node is not old.state.loose
        assert node.made == 1


def test_a_set_has_one_order_with_and_without_a_restart():
    match = after(lambda state: setattr(state, "loose", {*range(0, 800, 8)} - {*range(0, 760, 8)}))
    orders = []
    for twin in (match, game.load(match.save())):
        after(lambda state: orders.append(list(state.loose)), twin)
    assert orders[0] == orders[1]


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ('"format":1', '"format":4', "format 4"),
        ('"game":"g"', '"game":"h"', "a save of h"),
        ('"version":1', '"version":2', "only version 1"),
        ('"wait":"go"', '"wait":"went"', "'went', which flow editing no longer has"),
        ('"flow":"editing"', '"flow":"other"', "a flow named 'other'"),
        ('"locals":{"state"', '"locals":{"table"', "the local 'state' is now needed"),
        ('"count":0', '"total":0', "'total' that Everything no longer has"),
        ('"count":0', '"count":"0"', "state.count is now int"),
        ('"loose":null', '"loose":{"$type":"os.system"}', "a class named 'os.system'"),
        ('"kind":"one"', '"kind":"all"', "another kind of wait"),
        ('"strands"', '"', "not a whole save"),
    ],
)
def test_a_load_never_guesses(old, new, problem):
    save = game.start()[0].save().decode()
    assert old in save
    with pytest.raises(IncompatibleSave, match=problem):
        game.load(save.replace(old, new))


def test_a_save_of_format_1_still_loads():
    save = (Path(__file__).parents[1] / "data/format-1/tictactoe.json").read_bytes()
    match = parlour.find_game("tictactoe").load(save)
    assert match.apply(0, {"type": "mark", "cell": 2}, NOW)[0].result.winners == [0]


@flow
async def wait_for_ever(state):
    await ask("never", 0, Move)


def test_the_base_of_states_is_refused_by_name():
    game = Game("bare", seats=1, setup=lambda _: State(), play=wait_for_ever, view=lambda *_: {})
    with pytest.raises(FlowError, match="state uses State"):
        game.start()
