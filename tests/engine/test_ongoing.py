"""`ask_any(ongoing=True)`: a wait in a loop that stays one request."""

import json
from datetime import timedelta

import pytest

from parlour import Anytime, Game, IllegalMove, Move, Result, State, ask, ask_any, flow, run_all
from parlour.engine import TimeControl, features_of, turns_of


class Room(State):
    asked: list[int]
    said: list[str] = []
    timeout: int | None = 30
    withdrawn: bool = False


class Say(Move):
    word: str


class Shout(Move):
    word: str


def hear(room, seat, move):
    room.said.append(move.word)
    match move.word:
        case "pause":
            room.clock.pause()
        case "resume":
            room.clock.resume()
        case "more":
            room.clock.extend(5)
        case "invite":
            room.asked.append(2)
        case "withdraw":
            room.withdrawn = True
        case "untimed" | "timed":
            room.timeout = 30 if move.word == "timed" else None


@flow
async def talk(room, seats):
    while True:
        room.withdrawn = False
        answer = await ask_any(
            "talk",
            seats,
            Say,
            check=lambda move: move.word not in room.said,
            prompt=f"{len(room.said)} said",
            timeout=room.timeout,
            unless=lambda: room.withdrawn,
            ongoing=True,
        )
        if answer is not None:
            hear(room, *answer)
            if answer[1].word == "next":
                return
            if answer[1].word == "aside":
                await ask("aside", answer[0], Say)


@flow
async def twice(room):
    await talk(room, room.asked)
    await talk(room, room.asked)
    return Result([0])


@flow
async def apart(room):
    await run_all("apart", [0, 1], lambda seat: talk(room, (seat,)))


def game_of(play=twice, **terms):
    shout = [Anytime(Shout, hear)]
    return Game(
        "room",
        seats=3,
        setup=lambda _: Room(asked=[0, 1]),
        play=play,
        view=lambda *_: {},
        anytime=shout,
        **terms,
    )


def after(match, *moves):
    """Makes each move a second after the last, on a match that has been saved and loaded."""
    for seat, move in moves:
        match = match.game.load(match.save())
        move = Say(move) if isinstance(move, str) else move
        match, _ = match.apply(seat, move, match.now + timedelta(seconds=1))
    return match


START = game_of().start()[0]


def timing(match, seat=0):
    (request,) = match.requests(seat)
    return request.opened, request.deadline and (request.deadline - START.now).total_seconds()


def test_it_stays_one_request_while_its_seats_and_prompt_change():
    match = after(START, (0, "a"), (1, "invite"), (2, "b"), (1, Shout("withdraw")))
    assert timing(match) == timing(match, 2) == (1, 30)
    (request,) = match.requests(2)
    assert (request.prompt, request.since, request.ongoing) == ("4 said", START.now, True)
    assert json.loads(match.save())["format"] == 3
    with pytest.raises(IllegalMove):
        after(match, (0, "b"))


def test_it_is_a_new_request_after_a_timeout_another_wait_or_a_call_from_elsewhere():
    assert timing(START.tick(START.now + timedelta(seconds=31))[0]) == (2, 60)
    assert timing(after(START, (0, "aside"), (0, "back"))) == (3, 32)
    assert timing(after(START, (0, "next"))) == (2, 31)


@pytest.mark.parametrize("kind", [Say, Shout])
def test_the_rules_can_pause_and_extend_it_from_the_loop_or_from_outside(kind):
    assert timing(after(START, (0, kind("more")), (1, "a"))) == (1, 35)
    paused = after(START, (0, kind("pause")), (1, "a"), (1, "b"))
    assert timing(paused) == (1, None)
    assert timing(after(paused, (0, kind("resume")))) == (1, 33)


def test_a_timeout_may_come_and_go():
    untimed = after(START, (0, "untimed"))
    assert timing(untimed) == (1, None)
    assert timing(after(untimed, (0, "timed"), (0, "a"))) == (1, 32)


def test_each_branch_keeps_its_own_request():
    match, _ = game_of(apart).start()
    for word in "abc":
        match, _ = match.apply(0, Say(word), match.now + timedelta(seconds=1))
    assert timing(match, 0) == timing(match, 1) == (1, 30)


def test_the_tables_clock_runs_only_at_other_waits():
    game = game_of()
    match, _ = game._start(3, None, None, 0, START.now, features_of(game, TimeControl(5)))
    assert turns_of(after(match, (0, "a"))).next_out() is None
    aside = after(match, (1, "aside"))
    assert turns_of(aside).next_out() == (START.now + timedelta(seconds=6), 1)
    assert turns_of(after(aside, (1, "back"))).next_out() is None


def test_an_undo_leaves_it_the_same_request():
    match = after(game_of(apart, undo=True).start()[0], (0, "a"), (0, "b"))
    match, _ = match.undo(0, match.now)
    assert (match.state.said, timing(match)) == (["a"], (1, 30))
