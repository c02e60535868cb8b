"""The meter: who is held back, in what order the rest go, and what is charged to whom."""

import asyncio
import time

import pytest

from parlour.hall.meter.places import Places
from parlour.hall.meter.shares import Meter
from parlour.hall.meter.threads import MeteredThreads
from parlour.hall.meter.visits import (
    SharedLock,
    Visit,
    meter_tasks,
    name_the_visitor,
    start_unmetered,
    unhindered,
)

HOME, SCHOOL = "192.0.2.1", "192.0.2.2"


def overdrawn(meter, address, name=""):
    payer = meter.payer(address, name)
    for _ in range(2):
        payer.charge(0.3, time.perf_counter())
    return payer


def compute(seconds):
    ends = time.thread_time() + seconds
    while time.thread_time() < ends:
        pass


def test_a_player_over_their_share_waits_only_while_someone_else_wants_the_server():
    meter = Meter()
    greedy, other = meter.payer(HOME, "greedy"), meter.payer(HOME, "other")
    greedy.charge(0.5, 100)
    greedy.charge(0.01, 101)
    assert greedy.is_busy(101) and not greedy.is_held(101)
    other.charge(0.001, 101)
    assert greedy.rest_left(101) == pytest.approx(0.03) and not other.is_held(101)
    assert not greedy.is_held(101.6)  # The other has gone quiet.
    other.charge(0.001, 105)
    assert not greedy.is_held(105)  # The debt is paid.


def test_new_guests_do_not_get_round_their_addresss_share():
    meter = Meter()
    for guest in range(60):
        meter.payer(HOME, f"guest {guest}").charge(0.02, 100)
    newest, elsewhere = meter.payer(HOME, "newest"), meter.payer(SCHOOL)
    newest.charge(0.001, 100.6)
    assert not newest.is_held(100.6)
    elsewhere.charge(0.001, 100.6)
    assert newest.is_held(100.6) and not elsewhere.is_held(100.6)


def test_a_class_that_answers_at_once_is_not_held_back():
    meter = Meter()
    pupils = [meter.payer(SCHOOL, f"pupil {number}") for number in range(200)]
    for second in range(100, 400, 10):
        for pupil in pupils:
            pupil.charge(0.004, second)
        meter.payer(HOME).charge(0.001, second)
        assert not any(pupil.is_held(second) for pupil in pupils)


@pytest.mark.parametrize(
    ("one", "other", "are_one"),
    [
        ("2001:db8:0:1::1", "2001:db8:0:1:ffff::2", True),
        ("2001:db8:0:1::1", "2001:db8:0:2::1", False),
        ("::ffff:192.0.2.1", HOME, True),
        ("::ffff:192.0.2.1", "::ffff:192.0.2.2", False),
    ],
)
def test_an_ipv6_household_is_one_address(one, other, are_one):
    meter = Meter()
    assert (meter.payer(one).address is meter.payer(other).address) == are_one


async def test_turns_go_by_address_and_then_by_player():
    meter, order = Meter(), []
    greedy = overdrawn(meter, HOME, "greedy")
    for payer in (greedy, greedy, meter.payer(HOME, "sister"), meter.payer(SCHOOL, "pupil")):
        meter.turns.wait(payer, lambda payer=payer: order.append(payer.name))
    await meter.turns.take(greedy)
    assert order == ["pupil", "sister", "greedy", "greedy"]


async def test_long_visits_are_finished_oldest_first_and_a_short_one_passes_them():
    meter, ended = Meter(), []
    payer = overdrawn(meter, HOME)

    async def work(name, steps):
        for _ in range(steps):
            compute(0.003)
            await asyncio.sleep(0)
        ended.append(name)

    jobs = [*[("old", 20)] * 4, ("young", 10), ("short", 0)]
    await asyncio.gather(*(Visit(payer).start(work(*each)) for each in jobs))
    assert ended[:3] == ["short", "old", "old"]


async def test_a_visit_pays_for_its_tasks_and_threads_and_not_for_the_houses():
    meter_tasks(asyncio.get_running_loop())
    meter = Meter()

    async def burn():
        compute(0.06)

    async def nothing(start):
        await start(burn())

    async def in_a_thread():
        with MeteredThreads() as threads:
            await asyncio.get_running_loop().run_in_executor(threads, compute, 0.06)

    visits = [Visit(meter.payer(HOME, str(number))) for number in range(3)]
    await visits[0].run(nothing(asyncio.create_task))
    await visits[1].run(in_a_thread())
    await visits[2].run(nothing(start_unmetered))
    assert visits[0].used >= 0.06 and visits[1].payer.usual >= 0.04
    assert visits[2].used < visits[0].used


async def test_a_stranger_is_charged_apart_once_they_are_known():
    meter = Meter()

    async def sign_in():
        name_the_visitor("ada")
        name_the_visitor("bo")

    await (visit := Visit(meter.payer(HOME))).run(sign_in())
    assert visit.payer is meter.payer(HOME, "ada")


async def test_whoever_holds_what_others_need_does_not_wait(monkeypatch):
    meter, waits = Meter(), []
    take = meter.turns.take
    monkeypatch.setattr(meter.turns, "take", lambda *given: waits.append(1) or take(*given))

    async def work():
        with unhindered():
            await asyncio.sleep(0)
        async with SharedLock():
            await asyncio.sleep(0)
        assert len(waits) == 1
        await asyncio.sleep(0)
        assert len(waits) == 2

    await Visit(overdrawn(meter, HOME)).run(work())


async def test_a_classmates_move_does_not_wait_behind_their_addresss_requests(monkeypatch):
    meter = Meter()
    overdrawn(meter, SCHOOL, "greedy")
    meter.payer(HOME).charge(0.001, time.perf_counter())
    monkeypatch.setattr(meter.turns, "take", lambda *_: pytest.fail("It waited."))
    visit = Visit(meter.payer(SCHOOL, "pupil"))
    visit.brings_moves = True
    assert visit.payer.is_busy(time.perf_counter())
    assert await visit.run(asyncio.sleep(0, "moved")) == "moved"


async def test_a_visit_that_is_cancelled_while_it_waits_cleans_up():
    meter, cleaned, started = Meter(), [], asyncio.Event()
    payer = overdrawn(meter, HOME)

    async def work():
        try:
            while True:
                started.set()
                await asyncio.sleep(0)
        finally:
            cleaned.append(True)

    task = Visit(payer).start(work())
    await started.wait()
    meter.turns.wait = lambda *_: None  # No turn will come.
    await asyncio.sleep(0.02)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled() and cleaned


async def test_a_place_goes_to_whoever_has_held_one_least():
    meter, places, order = Meter(), Places(1), []

    async def think(address, name):
        leave = await places.take(meter.payer(address, name))
        order.append(name)
        await asyncio.sleep(0.02)
        leave()

    asked = [*[(HOME, "greedy")] * 3, (HOME, "gone"), (HOME, "sister"), (SCHOOL, "pupil")]
    tasks = [asyncio.create_task(think(*each)) for each in asked]
    await asyncio.sleep(0)
    tasks.pop(3).cancel()
    await asyncio.gather(*tasks)
    assert order == ["greedy", "pupil", "sister", "greedy", "greedy"]
