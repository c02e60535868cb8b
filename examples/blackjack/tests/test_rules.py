from blackjack.rules import Card, Double, Hit, Stand, game

from parlour.testing import check, start


def dealt(player, dealer, deck):
    """A match with these hands, whose next cards are `deck`."""
    match = start(game, options={"bet": 20}, seed=1)
    with match.rigged() as table:
        table.player = [Card(rank, "♠") for rank in player]
        table.dealer = [Card(rank, "♥") for rank in dealer]
        table.deck += [Card(rank, "♦") for rank in reversed(deck)]
    return match


def test_random_matches_show_no_fault():
    check(game, matches=20)


def test_a_double_stakes_twice_and_takes_one_card():
    match = dealt(player=["5", "6"], dealer=["K", "7"], deck=["9"])
    match.play(0, Double())
    assert match.view(0)["outcome"] == "win"
    assert match.result.payouts == {0: 80}


def test_a_double_comes_first_or_not_at_all():
    match = dealt(player=["2", "3"], dealer=["K", "7"], deck=["4"])
    match.play(0, Hit())
    match.refuses(0, Double(), "too_late")
    assert match.legal(0) == [Hit(), Stand()]


def test_a_slow_player_stands_and_the_dealer_draws_to_17():
    match = dealt(player=["K", "8"], dealer=["6", "6"], deck=["4", "2"])
    match.wait(31)
    assert match.view(0)["dealer"]["total"] == 18
    assert match.result.payouts == {0: 20}
