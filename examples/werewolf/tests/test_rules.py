import pytest
from werewolf import game
from werewolf.village import Abstain, Banished, Killed, Point, Saw, Vote

from parlour.testing import check, start

WOLF, SEER = 0, 1


def village_of(*roles):
    match = start(game, seats=len(roles))
    with match.rigged() as village:
        village.roles = list(roles)
    return match


@pytest.fixture
def match():
    return village_of("werewolf", "seer", "villager", "villager", "villager")


def pass_the_night(match, victim, looked_at=WOLF):
    for seat in [*match.state.living]:
        events = match.play(seat, Point(victim if seat == WOLF else looked_at))
    return events


def test_random_matches_show_no_fault():
    check(game, matches=6)


def test_the_wolf_kills_and_the_seer_alone_sees(match):
    events = pass_the_night(match, victim=4)
    assert events.seen_by(SEER) == [Saw(WOLF, "werewolves"), Killed(4)]
    assert events.seen_by(2) == events.seen_by(None) == [Killed(4)]
    assert match.view(SEER)["roles"] == {WOLF: "werewolf", SEER: "seer"}
    assert match.view(2)["roles"] == {2: "villager"}


def test_the_pack_knows_itself_and_spares_its_own():
    match = village_of("werewolf", "seer", "werewolf", *["villager"] * 5)
    assert match.view(WOLF)["roles"] == {0: "werewolf", 2: "werewolf"}
    match.refuses(WOLF, Point(2))


def test_a_wolf_that_oversleeps_still_kills(match):
    match.time_out()
    assert len(match.state.living) == 4 and WOLF in match.state.living


def test_banishing_the_last_wolf_wins_for_the_dead_too(match):
    pass_the_night(match, victim=4)
    match.play(WOLF, Vote(SEER))
    for seat in (1, 2, 3):
        match.play(seat, Vote(WOLF))
    assert list(match.result.winners) == [1, 2, 3, 4]
    assert len(match.view(None)["roles"]) == 5


def test_a_tie_banishes_nobody_and_the_wolf_wins_at_even_numbers(match):
    pass_the_night(match, victim=4)
    for seat, move in enumerate([Vote(1), Vote(0), Abstain(), Abstain()]):
        events = match.play(seat, move)
    assert events[-1] == Banished(None)
    pass_the_night(match, victim=3)
    match.play(WOLF, Vote(SEER))
    match.time_out()
    assert list(match.result.winners) == [WOLF]
