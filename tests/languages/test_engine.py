"""A `Text` lasts through all that the engine does with a match, and stays out of moves."""

import copy
import json
import pickle

import pytest
from msgspec import Struct

from parlour import FlowError, Game, Move, Result, State, Text, ask, flow, subset
from parlour.learning import env
from parlour.testing import check


class Desk(State):
    held: Text | None = None
    either: list[str | Text] = []
    counts: dict[Text, int] = {}
    plain: str = ""


class Go(Move):
    pass


class Pick(Move):
    name: str = ""
    names: list[str] = []


def game_of(play, desk=None, **more):
    desk = desk or Desk()
    return Game(
        "desk", seats=1, setup=lambda _: desk, play=play, view=lambda d, _: d.either, **more
    )


@flow
async def keeps_texts(desk):
    for turn in range(3):
        note = Text.plural("{n} turn", "{n} turns", turn)
        await ask("go", 0, Go)
        desk.held, desk.counts[note] = note, turn
        desk.either += [note, "plain"]
    return Result([0])


@flow
async def prompts_once(desk):
    await ask("first", 0, Go)
    await ask("second", 0, Go, prompt=Text("Go on"))
    await ask("third", 0, Go)
    await ask("fourth", 0, Go)


def test_a_text_in_a_local_or_in_the_state_is_saved_and_undone():
    game = game_of(keeps_texts, undo=True)
    match, _ = game.start()
    for _ in range(2):
        assert json.loads(match.save())["format"] == 3
        match, _ = game.load(match.save()).apply(0, Go(), match.now)
    match, _ = game.load(match.save()).undo(0, match.now)
    desk = game.load(match.save()).state
    assert [*map(type, desk.either)] == [Text, str]
    for text in (desk.held, *desk.counts, pickle.loads(pickle.dumps(desk.held))):
        assert (text, text.many, text.values) == ("0 turns", "{n} turns", {"n": 0})


def test_only_a_save_that_holds_a_text_needs_the_third_format():
    match, formats = game_of(prompts_once).start()[0], []
    for _ in range(3):
        formats.append(json.loads(match.save())["format"])
        match, _ = match.apply(0, Go(), match.now)
    assert formats == [1, 3, 1]


def test_check_and_an_environment_play_a_game_that_has_texts():
    game = game_of(keeps_texts)
    check(game, matches=2)
    table = env(game, actions=[Go()], observation=lambda view, _: [len(view)])
    table.reset(seed=1)
    table.step(0)
    assert copy.deepcopy(table).last()[0]["observation"][0] == 2


def test_a_field_that_is_declared_str_says_how_to_hold_a_text():
    with pytest.raises(FlowError, match=r"state\.plain .* declare it `Text`"):
        game_of(prompts_once, Desk(plain=Text("Gold"))).start()


def test_a_move_or_an_option_cannot_be_declared_with_a_text():
    class Card(Struct):
        names: list[Text]

    class Name(Move):
        card: Card | None

    with pytest.raises(FlowError, match="Name cannot have a Text in `names`"):
        game_of(prompts_once, types=[Name])
    with pytest.raises(FlowError, match="Card cannot have a Text in `names`"):
        game_of(prompts_once, options=Card)


@flow
async def lists_a_text(desk):
    await ask(
        "pick",
        0,
        Pick,
        options=lambda: [Pick(names=subset([Text("Gold")])) if desk.plain else Pick(Text("Gold"))],
    )


@pytest.mark.parametrize("plain", ["", "in a subset"])
def test_a_listed_move_cannot_hold_a_text(plain):
    game = game_of(lists_a_text, Desk(plain=plain))
    with pytest.raises(FlowError, match="a listed move holds a Text"):
        game.start()[0].legal(0)
    with pytest.raises(AssertionError, match="a listed move holds a Text"):
        check(game, matches=1)
