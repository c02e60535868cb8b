"""`check={Type: function}` gives each type of move its own judge."""

import json

import pytest

from parlour import Anytime, FlowError, Game, IllegalMove, Move, State, ask, ask_any, flow


class Talk(State):
    said: list[str] = []


class Say(Move):
    word: str


class Pick(Move):
    n: int


@flow
async def one_seat(talk):
    for longest in (3, 2):
        await ask(
            "talk",
            0,
            Say | Pick,
            options=lambda: [Pick(1), Say("hi"), Say("hello")],
            check={Say: lambda say: len(say.word) <= longest or ("too_long", "Too long.")},  # noqa: B023
            sample=lambda: [Say("yo"), Pick(9)],
        )


def game_of(play, **terms):
    return Game("talk", seats=2, setup=lambda _: Talk(), play=play, view=lambda *_: {}, **terms)


def refusal(match, move, seat=0):
    try:
        match.apply(seat, move, match.now)
    except IllegalMove as refused:
        return refused.code


def test_a_type_that_is_left_out_goes_by_options_alone():
    match, _ = game_of(one_seat).start()
    moves = [Say("abc"), Say("hello"), Pick(1), Pick(9)]
    assert [refusal(match, move) for move in moves] == [None, "too_long", None, "not_allowed"]
    assert match.legal(0) == [Pick(1), Say("hi")]
    assert match.legal(0, samples=True) == [Pick(1), Say("hi"), Say("yo")]


def test_the_functions_are_made_afresh_from_the_locals_and_are_in_no_save():
    match, _ = game_of(one_seat).start()
    match = match.game.load(match.apply(0, Pick(1), match.now)[0].save())
    assert refusal(match, Say("abc")) == "too_long"
    saved = json.loads(match.save())["strands"][0]["frames"][0]["locals"]
    assert saved["longest"] == 2 and "lambda" not in str(saved) and "closure" not in str(saved)


@pytest.mark.parametrize("key", [Say | Pick, (Say, Pick), Move])
def test_a_key_may_stand_for_several_types_and_a_function_may_take_the_seat(key):
    checks = {key: lambda seat, move: seat == 1}

    @flow
    async def play(talk):
        await ask_any("talk", [0, 1], Say | Pick, check=checks)

    match, _ = game_of(play).start()
    assert [refusal(match, Pick(1), seat) for seat in (0, 1)] == ["not_allowed", None]


def test_an_any_time_move_takes_them_too():
    class Wave(Move):
        times: int

    wave = Anytime(Wave, lambda *_: None, check={Wave: lambda talk, seat, move: move.times == seat})
    match, _ = game_of(one_seat, anytime=[wave]).start()
    assert [refusal(match, Wave(1), seat) for seat in (0, 1)] == ["not_allowed", None]


@pytest.mark.parametrize("checks", [{"say": len}, {Say: True}, [len]])
def test_a_slip_is_explained_and_accepts_nothing(checks):
    @flow
    async def play(talk):
        await ask("talk", 0, Say, check=checks)

    with pytest.raises(FlowError, match=r"Move class|one for each type"):
        refusal(game_of(play).start()[0], Say("a"))
