from pathlib import Path

import pytest

from parlour import Anytime, Game, Move, State, ask, ask_any, find_game, flow, run_all, until
from parlour.engine.tools import TIME_OUT
from parlour.kit.checking.referee import sites_of
from parlour.kit.checking.session import Session
from parlour.kit.graphing.drawing import draw
from parlour.kit.graphing.machine import machine_of
from parlour.kit.testing.setups import Wishes

pytestmark = pytest.mark.slow


class Table(State):
    lit: bool = False


class Go(Move):
    pass


class Stop(Move):
    pass


def arrows(play, **more):
    game = Game("g", seats=2, setup=lambda deal: Table(), play=play, view=lambda t, s: 0, **more)
    return {
        f"{source.label or 'start'} -{','.join(labels)}-> {target.label or 'end'}"
        for (source, target), labels in machine_of(game).items()
    }


def test_tic_tac_toe():
    assert draw(find_game("tictactoe")).splitlines() == [
        "stateDiagram-v2",
        '    state "mark" as play_mark',
        "    [*] --> play_mark",
        "    play_mark --> [*]: mark",
        "    play_mark --> play_mark: mark",
    ]


def test_each_arrow_has_only_the_moves_that_take_it():
    @flow
    async def play(table):
        while True:
            move = await ask("first", 0, Go | Stop, timeout=5)
            if move is None:
                continue
            if not isinstance(move, Go):
                return
            match await ask_any("second", [0, 1], Go | Stop, timeout=5):
                case (_, Go()):
                    pass
                case _:
                    break

    assert arrows(play) == {
        "start --> first",
        "first -timeout-> first",
        "first -stop-> end",
        "first -go-> second",
        "second -go-> first",
        "second -stop,timeout-> end",
    }


@flow
async def agrees(seat):
    reply = await ask("agree", seat, Go | Stop)
    return isinstance(reply, Go)


def test_what_a_sub_flow_returns_picks_the_arrow():
    @flow
    async def play(table):
        if await agrees(0):
            await until("light", lambda: table.lit, timeout=9)

    assert arrows(play, anytime=[Anytime(Stop, lambda table, seat, move: None)]) == {
        "start --> agree",
        "agree -go-> light",
        "agree -stop-> end",
        "light -when table.lit,timeout-> end",
        "at any time -stop-> at any time",
    }


def test_flows_side_by_side():
    @flow
    async def play(table):
        await run_all("vote", [0, 1], lambda seat: agrees(seat))

    assert arrows(play) == {
        "start --> vote",
        "vote -each seat-> agree",
        "agree -go,stop-> vote (all done)",
        "vote (all done) --> end",
    }


@flow
async def gives_up(seat):
    move = await ask("dare", seat, Go | Stop)
    if isinstance(move, Stop):
        raise LookupError


def test_an_exception_that_crosses_flows():
    @flow
    async def play(table):
        try:
            await gives_up(0)
            return
        except LookupError:
            pass
        await ask("again", 0, Go)

    assert "dare -stop-> again" in arrows(play)


EFFECTS = {"agree": agrees}


def test_a_flow_that_is_picked_in_play():
    @flow
    async def play(table):
        effect = EFFECTS["agree"]
        await effect(0)

    assert arrows(play) == {"start --> agree", "agree -go,stop-> end"}


def test_names_cannot_break_either_notation():
    @flow
    async def play(table):
        await ask('a "b"; c: {d}', 0, Go)
        await ask("a b c d", 0, Go)

    game = Game("g", seats=1, setup=lambda deal: Table(), play=play, view=lambda t, s: 0)
    assert 'state "a #34;b#34;#59; c#58; #123;d#125;" as play_a_b_c_d\n' in draw(game)
    assert "play_a_b_c_d --> play_a_b_c_d_2: go" in draw(game)
    uml = draw(game, "plantuml")
    assert uml.startswith("@startuml")
    assert uml.endswith("@enduml")
    assert "a &#34;b&#34;" in uml


@pytest.mark.parametrize(
    "name", ["examples/reaction.py", "examples/blackjack", "examples/deckbuilder", "splendor"]
)
def test_every_step_of_real_play_is_an_arrow(name, monkeypatch):
    monkeypatch.chdir(Path(__file__).parents[2])
    game = find_game(name)
    machine = {(a.label, b.label): labels for (a, b), labels in machine_of(game).items()}
    session = Session(game, Wishes(), steps=50)
    for seed in range(1 if name == "splendor" else 5):
        session._match(seed)

    def place(position):
        return "" if position.match.result else sites_of(position.match)[-1].name

    for script in session.scripts:
        position = script.setup.deal(game)
        assert ("", place(position)) in machine
        for step in script.steps:
            before, position = position, position.after(step)
            if step.kind == "move" or step == TIME_OUT:
                label = step.move["type"] if step.move else "timeout"
                assert label in machine[place(before), place(position)]


def test_methods_and_waits_in_expressions_are_followed():
    class Card:
        @flow
        async def play(self, table):
            return await ask("plain", 0, Go, unless=lambda: table)

    class Echo(Card):
        @flow
        async def play(self, table):
            return [await super().play(table), await ask("echo", 0, Go)]

    @flow
    async def play(table):
        while await ask("first", 0, Go, timeout=5) and await Echo().play(table):
            pass

    game = Game("g", seats=1, setup=lambda deal: Table(), play=play, view=lambda t, s: 0)
    machine = {(a.label, b.label): labels for (a, b), labels in machine_of(game).items()}
    assert machine["first", ""] == ["timeout"]
    assert machine["first", "plain"] == ["go"]
    assert machine["plain", "echo"] == ["go", "withdrawn"]
    assert machine["echo", "first"] == ["go"]
    assert ("first", "echo") not in machine
