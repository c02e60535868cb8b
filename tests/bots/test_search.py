from itertools import count

import pytest
from msgspec.structs import replace

from parlour.bots import NoMove, Search, choose, find_bot
from parlour.bots.arena import play_game
from parlour.games.splendor import game as splendor
from parlour.games.tictactoe import game as tictactoe
from parlour.hall.roster import Roster, load
from parlour.hall.settings import Settings
from tests.bots import games
from tests.bots.games import Pick, game_of
from tests.games.splendor.helpers import move, play, position

PLENTY = 60


@pytest.mark.parametrize(
    ("marks", "best"),
    [
        ([0, 3, 1, 4], {2}),
        ([0, 4, 1], {2}),
        ([0, 4, 8], {1, 3, 5, 7}),
        ([0], {4}),
    ],
    ids=["wins", "blocks", "avoids a fork", "answers a corner"],
)
def test_search_plays_tictactoe_soundly(marks, best):
    match = play(tictactoe.start()[0], *(move("mark", cell=cell) for cell in marks))
    assert choose(Search(), match, len(marks) % 2, seed=1, seconds=PLENTY).cell in best


def test_search_finds_a_win_that_is_five_moves_deep():
    match, _ = game_of(games.race_to_ten).start()
    assert {choose(Search(), match, 0, seed, PLENTY) for seed in range(3)} == {Pick(1)}


def test_luck_is_not_taken_for_a_sure_win():
    match, _ = game_of(games.back_the_favourite).start()
    assert {choose(Search(200), match, 0, seed, PLENTY) for seed in range(10)} == {Pick(2)}


def test_search_looks_past_a_deadline_and_takes_moves_that_hold_lists():
    match, _ = game_of(games.say_please).start()
    match, _ = match.tick(match.deadline.replace(year=2001))
    assert {choose(Search(), match, 0, seed).words[0] for seed in range(5)} == {"please"}


def test_search_follows_a_games_own_estimate():
    game = game_of(games.race_to_ten, evaluate=lambda box, seat: 0.5 + box.number / 1000)
    assert {choose(Search(3), game.start()[0], 0, seed, PLENTY) for seed in range(5)} == {Pick(2)}


def test_search_buys_the_card_that_wins_splendor():
    match = position({"points": 14, "tokens": {"green": 3, "red": 2, "black": 2}}, {"points": 12})
    assert choose(Search(), match, 0, seed=1, seconds=PLENTY).card == 40


def test_even_a_short_search_beats_random_at_splendor():
    outcome = play_game(splendor, [Search(25), find_bot("random")], 1, seconds=PLENTY)
    assert outcome.winners == [0]


def test_one_seed_gives_one_move_and_leaves_the_match_alone():
    match, _ = game_of(games.guess_the_die).start(seed=1)
    before = match.save()
    once, twice = ([choose(Search(8), match, 0, s, PLENTY) for s in range(6)] for _ in range(2))
    assert once == twice
    assert len(set(once)) > 1
    assert match.save() == before


def test_the_clock_caps_a_search_of_a_game_that_never_ends():
    match, _ = game_of(games.endless).start()
    assert choose(Search(10**12), match, 0, seconds=0.01) in games.PICKS


def test_a_seat_with_no_listed_move_is_an_error_that_says_so():
    with pytest.raises(NoMove, match="lists no move for seat 1"):
        choose(Search(), tictactoe.start()[0], 1)


def test_a_sure_loss_is_better_than_a_move_that_the_rules_refuse():
    match, _ = game_of(games.lose_or_be_refused).start()
    assert {choose(Search(20), match, 0, seed, PLENTY) for seed in range(5)} == {Pick(1)}


def positions_judged(search, estimate=lambda box: 0.5):
    """In a turn of one second, by a clock that gains a millisecond with each."""
    judged = count()

    def evaluate(box, seat):
        now[0] = next(judged) / 1000
        return estimate(box)

    now, game = [0.0], game_of(games.pick_and_idle, evaluate=evaluate)
    choose(replace(search, clock=lambda: now[0]), game.start()[0], 0, seed=1, seconds=1)
    return next(judged)


def test_a_timed_search_uses_its_time_and_a_count_comes_first():
    assert positions_judged(Search()) == 200
    assert 900 < positions_judged(Search(timed=True)) < 1000
    assert positions_judged(Search(50, timed=True)) == 50


def test_a_timed_search_stops_once_no_move_can_catch_up():
    assert 400 < positions_judged(Search(timed=True), lambda box: box.number == 2) < 700


def test_at_a_table_search_is_timed_unless_the_game_has_its_own():
    roster, own = Roster(Settings(), {}), game_of(games.endless, bots={"search": Search(5)})
    assert load(roster.source_of(tictactoe, "search"), tictactoe) == Search(timed=True)
    assert load(roster.source_of(own, "search"), own) == Search(5)
