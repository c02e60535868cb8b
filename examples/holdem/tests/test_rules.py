from random import Random

import pytest
from holdem import game
from holdem.cards import KINDS, PACK, kind_of, strength
from holdem.moves import Call, Check, Fold, Raise, Rebuy, SitIn, SitOut, TimeOut

from parlour import InvalidSetup
from parlour.bots import choose, find_bot
from parlour.testing import start

BOARD = "2♣ 7♦ 9♠ J♥ 3♦"


def dealt(*hands, stacks=(), board=BOARD):
    """Seat 0 has the button, and the blinds are 2 and 4. `stacks` count the blinds."""
    match = start(game, seats=len(hands), seed=1)
    with match.rigged() as table:
        for player, cards in zip(table.players, hands, strict=True):
            player.cards = cards.split()
        table.deck = board.split()[::-1]
        for player, stack in zip(table.players, stacks, strict=False):
            player.stack = stack - player.bet
        table.chips = sum(stacks) or table.chips
    return match


def stacks_at_the_end(match):
    while not match.state.wins:
        match.time_out()
    return [player.stack for player in match.state.players]


def cashed(events):
    return {seat: each.chips for seat, each in events.cashed_out.items()}


def test_each_kind_of_hand_beats_the_one_before():
    hands = [
        "A♠ K♥ Q♦ J♣ 9♠ 3♥ 2♥",
        "2♠ 2♥ 5♦ 4♣ 7♠ 8♥ 9♥",
        "3♠ 3♥ 2♦ 2♣ 4♠ 4♥ 9♥",
        "2♠ 2♥ 2♦ 4♣ 7♠ 8♥ 9♥",
        "A♠ 2♥ 3♦ 4♣ 5♠ K♥ K♦",
        "2♥ 3♥ 4♥ 5♥ 7♥ 6♠ 6♦",
        "2♠ 2♥ 2♦ 3♣ 3♠ 3♥ A♦",
        "2♠ 2♥ 2♦ 2♣ 3♠ 3♥ 3♦",
        "A♥ 2♥ 3♥ 4♥ 5♥ 6♠ K♥",
    ]
    assert tuple(kind_of(hand.split()) for hand in hands) == KINDS
    assert sorted(hands, key=lambda hand: strength(hand.split())) == hands


def test_heads_up_the_button_is_first_before_the_flop_and_last_after_it():
    match = dealt("A♠ A♥", "K♠ K♥")
    assert [player.bet for player in match.state.players] == [2, 4]
    match.play(0, Call())
    match.play(1, Check())
    assert match.waiting == {1: "action"}


def test_a_short_all_in_can_be_called_but_not_raised_by_one_who_has_acted():
    match = dealt("A♠ A♥", "K♠ K♥", "Q♠ Q♥", stacks=[200, 25, 200])
    match.play(0, Raise(20))
    match.play(1, Raise(25))
    assert match.choices(2)[0]["to"]["between"] == [41, 200]
    match.play(2, Call())
    match.refuses(0, Raise(100))
    assert match.legal(0) == [Fold(), Call()]


def test_an_all_in_wins_only_what_it_covers_and_an_uncalled_bet_goes_back():
    match = dealt("Q♠ Q♥", "A♠ A♥", "K♠ K♥", stacks=[200, 20, 50])
    match.play(0, Raise(200))
    match.play(1, Call())
    match.play(2, Call())
    assert match.view(None)["pots"] == [60, 60]
    assert stacks_at_the_end(match) == [150, 60, 60]


def test_whoever_is_broke_buys_more_or_sits_out():
    match = dealt("A♠ A♥", "K♠ K♥")
    match.play(0, Raise(200))
    match.refuses(0, Rebuy(), "in_hand")
    match.play(1, Call())
    match.wait(13)
    assert match.waiting == {1: "rebuy"}
    match.play(1, game.on_timeout(match.state, 1))
    match.refuses(1, SitIn(), "short")
    match.play(1, Rebuy(), SitIn())
    assert (match.match.stakes, match.state.hands) == ({0: 200, 1: 400}, 2)


def test_topping_up_does_not_end_a_sit_out():
    match = dealt("A♠ A♥", "K♠ K♥")
    match.play(0, Fold(), SitOut(), Rebuy())
    match.wait(60)
    assert (match.state.hands, match.state.player(0).stack) == (1, 200)
    match.play(0, SitIn())
    assert match.state.hands == 2


def test_a_leaver_is_paid_at_once_out_of_turn_and_the_hand_goes_on():
    match = dealt("A♠ A♥", "K♠ K♥", "Q♠ Q♥")
    assert cashed(match.leave(1)) == {1: 198}
    assert match.waiting == {0: "action"}
    match.play(0, Raise(10))
    match.play(2, Fold())
    assert stacks_at_the_end(match) == [206, 196]


def test_a_leaver_in_turn_passes_the_turn_on():
    match = dealt("A♠ A♥", "K♠ K♥", "Q♠ Q♥")
    assert cashed(match.leave(0)) == {0: 200}
    assert match.waiting == {1: "action"}


def test_the_last_one_in_the_hand_wins_without_acting_though_they_put_nothing_in():
    match = dealt("7♠ 2♥", "K♠ K♥", "Q♠ Q♥")
    match.leave(2)
    match.leave(1)
    assert (match.waiting, match.state.player(0).stack) == ({}, 206)


def test_a_leavers_raise_stands_and_is_won_with_the_pot():
    match = dealt("A♠ A♥", "K♠ K♥", "Q♠ Q♥")
    match.play(0, Raise(50))
    assert cashed(match.leave(0)) == {0: 150}
    assert match.view(1)["players"][0]["to_call"] == 48
    match.play(1, Fold())
    assert stacks_at_the_end(match) == [198, 252]


def test_a_leaver_gets_back_what_nobody_could_have_called():
    match = dealt("A♠ A♥", "K♠ K♥", stacks=[200, 30])
    match.play(0, Raise(100))
    assert cashed(match.leave(0)) == {0: 170}
    assert stacks_at_the_end(match) == [60]


def test_a_bet_above_a_leavers_goes_back_uncalled():
    match = dealt("Q♠ Q♥", "A♠ A♥", "K♠ K♥", stacks=[200, 20, 200])
    match.play(0, Raise(50))
    match.play(1, Call())
    match.play(2, Raise(120))
    assert cashed(match.leave(0)) == {0: 150}
    assert match.view(None)["pots"] == [60, 60]
    assert stacks_at_the_end(match) == [60, 210]


def test_a_side_pot_that_everyone_gave_up_goes_with_the_last_pot():
    match = dealt("A♠ A♥", "K♠ K♥", "Q♠ Q♥", "8♠ 4♥", stacks=[20, 30, 200, 200])
    match.play(3, Raise(100))
    match.play(0, Call())
    match.play(1, Call())
    assert cashed(match.leave(3)) == {3: 100}
    assert cashed(match.leave(2)) == {2: 196}
    assert stacks_at_the_end(match) == [64, 90]


def test_a_leaver_who_has_called_the_last_all_in_sees_the_hand_out():
    match = dealt("K♠ K♥", "A♠ A♥", stacks=[50, 200])
    match.play(0, Raise(50))
    match.play(1, Call())
    assert cashed(match.leave(1)) == {}
    assert cashed(match.wait(7)) == {1: 250}


def test_a_leaver_who_is_all_in_sees_the_hand_out():
    match = dealt("A♠ A♥", "K♠ K♥")
    match.play(0, Raise(200))
    match.leave(0)
    match.play(1, Call())
    assert cashed(match.wait(7)) == {0: 400}
    assert [each["cards"] for each in match.view(1)["left_at_showdown"]] == [["A♠", "A♥"]]


def test_two_timeouts_sit_a_player_out_and_five_minutes_cash_them_out():
    match = dealt("A♠ A♥", "K♠ K♥")
    match.play(0, Call())
    match.play(1, TimeOut(), TimeOut())
    match.play(0, Raise(4))
    match.play(1, TimeOut())
    assert cashed(match.wait(299)) == {}
    assert cashed(match.wait(2)) == {1: 196}
    assert cashed(match.leave(0)) == {0: 204}
    assert match.result is not None


def test_a_match_that_must_end_gives_everyone_their_own_chips():
    match = dealt("A♠ A♥", "K♠ K♥", "Q♠ Q♥")
    match.play(0, Raise(10))
    match.leave(1)
    match.resign(2)
    assert match.result.payouts == {0: 201, 2: 201}


def test_a_buy_in_must_cover_ten_blinds():
    with pytest.raises(InvalidSetup, match="ten big blinds"):
        game.read_options({"buy_in": 20, "big_blind": 4})


@pytest.mark.parametrize(("cards", "kind"), [("A♠ A♥", Raise), ("7♠ 2♥", Fold)])
def test_the_search_bot_raises_a_good_hand_within_reason_and_folds_a_bad_one(cards, kind):
    match = dealt(cards, "K♠ K♥", "Q♠ Q♥")
    move = choose(find_bot("search"), match.match, 0, seed=1, seconds=60)
    assert type(move) is kind and getattr(move, "to", 0) <= 30


def test_a_busy_table_keeps_its_secrets_and_its_size():
    dice, sizes = Random(1), {}
    match, _ = game.start(6, {"pause": 0}, seed=1)
    while (hands := match.state.hands) <= 150:
        seat = match.waiting[0].seat
        if len(match.seats) < 6:
            match, events = match.join(match.now)
        elif dice.random() < 0.03:
            match, events = match.leave(dice.choice(match.seats), match.now)
        else:
            match, events = match.apply(seat, dice.choice(match.legal(seat)[:3]), match.now)
        assert game.invariant(match.state)
        assert {player.seat for player in match.state.players} == set(match.seats)
        if match.state.hands > hands:
            sizes[hands] = len(match.save())
        elif not match.state.face_up:
            for other in (None, seat):
                seen = repr([match.view(other), events.seen_by(other)])
                own = [card for x in match.state.live if x.seat == other for card in x.cards]
                assert {card for card in PACK if card in seen} <= {*match.state.board, *own}
    assert match.next_seat > 40
    early, late = (max(n for hand, n in sizes.items() if hand // 50 == part) for part in (0, 2))
    assert late < early * 1.03  # Only numbers' digits grow.
