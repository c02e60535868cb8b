"""Codecs, constants and the engine's own objects. The oracle tries all else that is saved."""

import copy
from array import array
from collections import deque
from dataclasses import dataclass

import pytest
from markupsafe import Markup
from segno import QRCode, make

from parlour import FlowError, Game, IncompatibleSave, Move, Rng, State, ask, flow


class Table(State):
    held: object = None
    drawn: list[int] = []


class Go(Move):
    pass


def game_of(play, **more):
    return Game("g", seats=1, setup=lambda _: Table(), play=play, view=lambda t, _: t, **more)


def go(match):
    return match.game.load(match.save()).apply(0, Go(), match.now)[0]


@flow
async def sowing(table):
    pits = table.held = array("B", [1])
    while True:
        await ask("go", 0, Go)
        pits.append(len(table.held))


def test_a_codecs_object_stays_one_object_and_leaves_the_old_match_alone():
    def dump(pits):
        return {"$ref": pits.tolist()}

    codecs = {array: (dump, lambda data: array("B", data["$ref"]))}
    first = go(game_of(sowing, codecs=codecs).start()[0])
    second, _ = first.apply(0, Go(), first.now)
    assert (first.state.held.tolist(), second.state.held.tolist()) == ([1, 1], [1, 1, 2])
    with pytest.raises(IncompatibleSave, match="array"):
        game_of(sowing).load(second.save())


@pytest.mark.parametrize(
    ("codec", "problem"),
    [((array.tobytes, array), "gave no JSON data"), ((array.tolist, list), "`load` gave list")],
)
def test_a_codec_that_would_lose_the_object_fails_the_step(codec, problem):
    with pytest.raises(FlowError, match=problem):
        game_of(sowing, codecs={array: codec}).start()


def test_a_librarys_object_needs_a_codec():
    @flow
    async def play(table):
        table.held = [make("a"), Markup("b")]
        assert isinstance(table.held[0], QRCode)
        await ask("go", 0, Go)

    with pytest.raises(FlowError, match=r"(?s)codecs=\{QRCode: .*codecs=\{Markup: "):
        game_of(play).start()


class Grid:
    def __init__(self):
        self.rows = [[0]]
        self._secret = 7


GRID = Grid()


def test_a_step_that_changes_a_constant_is_refused():
    @flow
    async def play(table):
        table.held = GRID
        await ask("go", 0, Go)
        table.held.rows[0][0] += 1
        await ask("again", 0, Go)

    match = game_of(play).start()[0]
    with pytest.raises(FlowError, match="the global GRID, which play has changed"):
        go(match)


def test_the_generator_and_the_clock_can_be_kept():
    @flow
    async def play(table):
        rng, clock = table.rng, table.clock
        peek = copy.deepcopy(rng).randrange(10**9)
        await ask("go", 0, Go)
        table.drawn += [peek, rng.randrange(10**9), table.rng.randrange(10**9)]
        assert clock.left() is None

    expected = Rng(5)
    first, second = expected.randrange(10**9), expected.randrange(10**9)
    assert go(game_of(play).start(seed=5)[0]).state.drawn == [first, first, second]


class Joker:
    pass


@dataclass
class Pile:
    cards: deque


def test_a_view_shows_objects_by_their_public_attributes():
    @flow
    async def play(table):
        table.held = Pile(deque([Joker(), Grid()]))

    shown = game_of(play).start()[0].view(0)["held"]
    assert shown == {"cards": ["Joker", {"rows": [[0]]}]}
