"""What a page at a large table puts off is shown in the end, once, and in order."""

import asyncio

from parlour.web.live.looks import Looks, OwnMove


async def test_a_move_is_shown_at_once_unless_the_line_is_long():
    shown, line = [], [0]
    own = OwnMove(shown.append, lambda: line[0])
    own.show_soon("first")
    line[0] = 100
    own.show_soon("second")
    assert shown == ["first"]
    own.show_soon("third")
    assert shown == ["first", "second"]
    own.show_now()
    own.show_now()
    assert shown == ["first", "second", "third"]


async def test_a_line_that_stays_long_does_not_hide_a_move():
    shown = asyncio.Queue()
    OwnMove(shown.put_nowait, lambda: 100).show_soon("move")
    assert await asyncio.wait_for(shown.get(), 20) == "move"


async def test_a_rush_gets_one_look_which_sees_its_last_step():
    seen, steps = asyncio.Queue(), [0]
    looks = Looks(lambda: seen.put_nowait(steps[-1]), lambda: steps[-1])
    looks.ask(may_wait=True)
    steps.append(1)
    looks.ask(may_wait=True)
    asyncio.get_running_loop().call_at(looks.timer.when() + 0.001, steps.append, 2)
    assert await asyncio.wait_for(seen.get(), 20) == 2
    assert looks.timer is None and seen.empty()
