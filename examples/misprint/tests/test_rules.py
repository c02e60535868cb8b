import pytest
from misprint import game
from misprint.commissions import WHERE, WHO, WITH_WHAT
from misprint.studio import Admire, Draw, Hurry, Options, Ready, Spot

from parlour import HOST, Drawing, Stroke
from parlour.testing import check, start

MEANT = ("a goat", "with a cake", "in a boat")
WRONG = ("a goat", "with a cake", "in a boot")
SEATS = range(4)


def dot(seat):
    return Drawing((Stroke((seat, seat)),))


def studio_with(unlucky, **how):
    match = start(game, seats=len(SEATS), options=Options(rounds=1), **how)
    with match.rigged() as studio:
        studio.meant = [MEANT]
        studio.printed = [WRONG if seat == unlucky else MEANT for seat in SEATS]
    return match


def hang(match, artists=SEATS):
    """Gives the place of each seat's picture."""
    for seat in SEATS:
        match.play(seat, Draw(dot(seat) if seat in artists else Drawing()))
    return [match.view(seat)["own"] for seat in SEATS]


def vote(match, kind, places):
    for seat, place in enumerate(places):
        match.play(seat, kind(place))


def test_random_matches_show_no_fault():
    check(game, matches=2)


def test_spotting_fooling_and_being_liked_all_score():
    match = studio_with(unlucky=3)
    of = hang(match)
    vote(match, Spot, [of[3], of[0], None, of[3]])
    match.refuses(0, Admire(of[0]))
    vote(match, Admire, [of[1], of[0], of[1], of[1]])
    assert match.view(None)["scores"] == [2 + 1, 3, 0, 2 + 2]
    for seat in SEATS:
        match.play(seat, Ready())
    assert list(match.result.winners) == [3]
    assert [each["artist"] for each in match.view(None)["best"]] == [1]


def test_a_misprinted_artist_gains_nothing_by_being_fooled_too():
    match = studio_with(unlucky=3)
    of = hang(match)
    vote(match, Spot, [of[3], of[3], of[3], None])
    match.time_out()
    assert match.view(None)["scores"] == [2, 2, 2, 0]


@pytest.mark.parametrize("unlucky", [None, 3])
def test_none_of_them_is_right_when_no_misprint_hangs(unlucky):
    match = studio_with(unlucky)
    of = hang(match, artists=[0, 1, 2])
    vote(match, Spot, [None, of[0], of[0], of[1]])
    match.time_out()
    assert match.view(None)["scores"] == [2, 0, 0, 0]


def test_until_the_reveal_nobody_can_tell_who_drew_what_or_who_has_the_misprint():
    one, other = studio_with(unlucky=1, seed=5), studio_with(unlucky=2, seed=5)
    for match in (one, other):
        hang(match)
    with other.rigged() as studio:
        swapped = {1: 2, 2: 3, 3: 1}
        studio.wall = [
            type(x)(swapped.get(x.artist, 0), x.drawing, x.commission) for x in studio.wall
        ]
    for _ in ("spot", "admire"):
        assert all(one.view(seat) == other.view(seat) for seat in (0, None))
        assert not one.time_out() and not other.time_out()
    assert one.view(None)["reveal"]["artists"] != other.view(None)["reveal"]["artists"]


def test_the_wall_is_in_no_fixed_order():
    assert len({tuple(hang(studio_with(None, seed=seed))) for seed in range(8)}) > 3


def test_a_round_with_no_pictures_has_no_vote_and_nobody_wins():
    match = studio_with(unlucky=0)
    match.time_out()
    assert match.view(0)["phase"] == "reveal"
    match.time_out()
    assert not match.result.winners


def test_the_host_can_hurry_everyone_and_never_adds_time():
    match = studio_with(unlucky=0)
    for _ in range(2):
        match.play(HOST, Hurry())
        assert match.view(0)["phase"] == "draw"
        match.wait(3)
    assert match.view(0)["phase"] == "reveal"


def test_no_phrase_comes_twice_in_the_longest_game():
    phrases = [phrase for pair in WHO + WITH_WHAT + WHERE for phrase in pair]
    assert len(phrases) == len(set(phrases)) == 180
    match = start(game, seats=3, options=Options(rounds=8))
    while not match.result:
        match.time_out()
    assert len({phrase for commission in match.state.meant for phrase in commission}) == 24
