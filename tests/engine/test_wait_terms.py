"""`prompt`, `data`, `unless` and `secret`."""

from datetime import UTC, datetime, timedelta

import pytest

from parlour import (
    Anytime,
    FlowError,
    Game,
    IllegalMove,
    Move,
    State,
    ask,
    ask_all,
    ask_any,
    flow,
    run_all,
)

NOW = datetime(2030, 1, 1, tzinfo=UTC)


class Table(State):
    hand: list[int] = []
    stopped: bool = False
    notes: list[str] = []


class Go(Move):
    pass


class Stop(Move):
    pass


def stop(table, seat, move):
    table.stopped = not table.stopped
    table.hand.append(9)


def started(play):
    more = {"view": lambda table, seat: table, "anytime": [Anytime(Stop, stop)]}
    return Game("g", seats=3, setup=lambda _: Table([1]), play=play, **more).start(now=NOW)[0]


def after(match, *moves):
    for seat, move in moves:
        match, _ = match.game.load(match.save()).apply(seat, move, NOW)
    return match


def test_a_prompt_and_data_are_as_they_were_when_the_wait_began():
    @flow
    async def play(table):
        data = {"hand": table.hand, "by": table.now, "$ref": {1: (2,)}}
        await ask("go", 1, Go, prompt=f"You hold {len(table.hand)}", data=data)

    match = after(started(play), (0, Stop()))
    for each in (match, match.game.load(match.save())):
        (request,) = each.requests(1)
        assert request.prompt == "You hold 1"
        assert request.data == {"hand": [1], "by": NOW, "$ref": {1: (2,)}}
        request.data["hand"].clear()
        assert each.requests(1)[0].data["hand"] == [1]


def test_each_seat_can_be_told_something_else():
    @flow
    async def play(table):
        await ask_all("go", [0, 1, 2], Go, prompt=lambda s: f"Seat {s}", data=lambda s: s or None)

    match = after(started(play), (1, Go()), (1, Stop()))
    assert [(each.prompt, each.data) for each in match.waiting] == [("Seat 0", None), ("Seat 2", 2)]


def test_a_secret_wait_is_not_among_the_awaited():
    @flow
    async def branch(seat):
        await ask("go", seat, Go, secret=seat == 1, timeout=5)

    @flow
    async def play(table):
        await run_all("all", [0, 1], lambda seat: branch(seat))

    match = after(started(play), (2, Stop()))
    assert [(each.seat, each.secret) for each in match.waiting] == [(0, False), (1, True)]
    assert match.awaited() == [(0, NOW, NOW + timedelta(seconds=5))]
    assert match.turn(1) == (match.requests(1), [Go()])


def test_a_withdrawn_wait_gives_what_a_timeout_would():
    @flow
    async def play(table):
        table.notes.append(repr(await ask("one", 0, Go, unless=lambda: table.stopped)))
        table.notes.append(repr(await ask("at once", 0, Go, unless=lambda: table.stopped)))
        table.notes.append(repr(await ask_any("any", [0], Go, unless=lambda: not table.stopped)))
        table.notes.append(repr(await ask_all("all", [0, 1], Go, unless=lambda: table.stopped)))
        await ask("last", 2, Go)

    match = after(started(play), (1, Stop()), (1, Stop()), (1, Go()), (2, Stop()))
    assert match.state.notes == ["None", "None", "None", "{1: Go()}"]
    with pytest.raises(IllegalMove):
        after(match, (0, Go()))


def test_another_branchs_move_withdraws_a_branch_that_is_waiting():
    @flow
    async def branch(table, seat):
        table.notes.append(f"{seat} {await ask('go', seat, Go, unless=lambda: table.notes)}")

    @flow
    async def play(table):
        await run_all("all", range(3), lambda seat: branch(table, seat))

    match, _ = started(play).apply(1, Go(), NOW)
    assert match.state.notes == ["1 Go()", "0 None", "2 None"]


def test_a_wait_that_is_always_withdrawn_is_a_loop():
    @flow
    async def play(table):
        while True:
            await ask("go", 0, Go, unless=lambda: True)

    with pytest.raises(FlowError, match="never rests"):
        started(play)


def test_unless_only_looks():
    @flow
    async def play(table):
        await ask("go", 0, Go, unless=lambda: table.rng.random() > 2)

    with pytest.raises(FlowError, match="only look"):
        started(play)


@pytest.mark.parametrize(("prompt", "unless"), [(7, None), (None, False)])
def test_a_slip_is_named(prompt, unless):
    @flow
    async def play(table):
        await ask("go", 0, Go, prompt=prompt, unless=unless)

    with pytest.raises(FlowError, match="`prompt` is text" if prompt else "takes a function"):
        started(play)
