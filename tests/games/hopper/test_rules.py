from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parlour import IllegalMove, InvalidSetup
from parlour.games.hopper import game
from parlour.games.hopper.course import Course
from parlour.games.hopper.rules import Hop, Pick, Racer
from parlour.testing import check, start
from tests.games.hopper.client import ways_to

SMALL = {"width": 5, "height": 5, "obstacles": 0}


def race_with(*cells, **house):
    """The destination is (2, 2), and there is an obstacle at (1, 0)."""
    match = start(game, seats=len(cells), house=SMALL | house)
    with match.rigged() as race:
        race.course = Course(5, 5, (1,), (0,))
        race.racers.update(enumerate(Racer(*cell) for cell in cells))
    return match


def states(match):
    return {seat: racer.state for seat, racer in match.state.racers.items()}


@pytest.mark.parametrize("direction", ["left", "up", "right"])
def test_a_bump_counts_as_an_attempt_and_restarts_the_clock(direction):
    match = race_with((0, 0))
    match.wait(9)
    match.play(0, Hop(direction))
    match.wait(9)
    assert match.state.racers[0] == Racer(0, 0, 0, 1, "MOVING")


def test_racers_may_share_a_cell():
    match = race_with((0, 0), (0, 1))
    match.play(0, Hop("down"))
    assert match.state.racers == {0: Racer(0, 1, 1, 1, "MOVING"), 1: Racer(0, 1)}


def test_a_timeout_ends_only_its_own_racer_and_costs_nobody_a_move():
    match = race_with((0, 0), (4, 4))
    match.wait(5)
    match.play(1, Hop("up"))
    late, _ = match.match.apply(1, Hop("up"), match.now + timedelta(seconds=6))
    assert late.state.racers == {0: Racer(0, 0, state="INACTIVE"), 1: Racer(4, 2, 2, 2, "MOVING")}
    gone, _ = late.tick(match.now + timedelta(seconds=9))
    assert (gone.seats, list(gone.state.racers)) == ((1,), [1])


def test_an_arrival_locks_the_race_and_stops_the_other_clocks():
    match = race_with((2, 1), (2, 3), selection_timeout=60)
    match.wait(8)
    match.play(0, Hop("down"))
    match.refuses(1, Hop("up"), "locked")
    match.refuses(1, Pick("crisps"))
    with pytest.raises(IllegalMove, match="locked"):
        match.match.join(match.now)
    match.restart()
    match.wait(61.5)
    assert states(match) == {0: "INACTIVE", 1: "CREATED"}
    match.wait(1)
    assert states(match) == {0: "INACTIVE", 1: "INACTIVE"}


def test_a_pick_ends_the_round():
    match = race_with((2, 1), (4, 4))
    match.play(0, Hop("down"))
    match.refuses(0, Pick("caviar"), "bad_product")
    (picked,) = match.play(0, Pick("crisps"))
    assert (picked.product.name, list(match.result.winners), match.waiting) == ("Crisps", [0], {})


def test_the_race_takes_a_stated_number_at_once():
    match = race_with((0, 0), (4, 4), max_racers=2)
    with pytest.raises(IllegalMove, match="2 at once"):
        match.match.join(match.now)
    match.wait(14)
    assert match.join() == 2


def test_a_round_that_runs_all_day_stays_the_same_size():
    now = datetime(2030, 1, 1, tzinfo=UTC)
    match, _ = game.start(house=SMALL, seed=1, now=now)
    sizes = []
    for _ in range(2000):
        now += timedelta(seconds=4)
        match, _ = match.join(now)
        match, _ = match.apply(match.seats[-1], Hop("left"), now)
        sizes.append(len(match.save()))
        assert len(match.seats) == len(match.state.racers) <= 4
    assert max(sizes) < 1.1 * sizes[5]  # Seat numbers gain digits.


@settings(max_examples=150, deadline=None, derandomize=True, database=None)
@given(st.integers(3, 24), st.integers(3, 24), st.sampled_from([0, 0.3, 0.8, 1]), st.integers())
def test_each_start_can_reach_the_destination(width, height, share, seed):
    check_course(width, height, int(width * height // 2 * share), seed)


@pytest.mark.parametrize("plan", [(3, 3, 4), (3, 301, 451), (301, 3, 451), (141, 142, 10_000)])
def test_the_most_crowded_boards_too(plan):
    check_course(*plan, seed=1)


def check_course(width, height, count, seed):
    match, _ = game.start(house={"width": width, "height": height, "obstacles": count}, seed=seed)
    course = match.state.course
    obstacles = set(map(course.cell, course.obstacles))
    reach = ways_to((width // 2, height // 2), width, height, obstacles)
    border = {(x, y) for x, y in reach if x in (0, width - 1) or y in (0, height - 1)}
    assert len(obstacles) == count and course.destination not in obstacles
    assert border and set(map(course.cell, course.starts)) == border


@pytest.mark.parametrize(
    "house",
    [{"width": 2}, {"height": 302}, {"move_timeout": 0}, {"products": []}, {"obstacles": -1}],
)
def test_a_plan_that_cannot_be_raced_is_refused(house):
    with pytest.raises(InvalidSetup, match=next(iter(house))):
        game.start(house=house)


@pytest.mark.slow
def test_it_passes_the_check():
    assert not check(game, matches=4, seats=3, house=SMALL | {"obstacles": 4}).faults
