import pytest

from parlour import InvalidSetup
from parlour.games.splendor import game
from parlour.games.splendor.moves import Discard, Pass, TakeThree
from parlour.games.splendor.pieces import COLORS, TOKENS
from tests.games.splendor.helpers import (
    IN_ORDER,
    asked,
    holdings,
    move,
    play,
    position,
    refusal,
    take,
)

EMPTY_BANK = dict.fromkeys(TOKENS, 0)
TEN_TOKENS = {"tokens": dict.fromkeys(COLORS, 2)}
ANY_THREE = take("white", "blue", "green")
PASS = move("pass")


def reserving(*cards):
    return {"reserved": [{"card": card, "blind": False} for card in cards]}


@pytest.mark.parametrize(("seats", "pile"), [(2, 4), (3, 5), (4, 7)])
def test_the_table_is_laid_for_the_number_of_players(seats, pile):
    match, _ = game.start(seats, seed=1)
    view = match.view(None)
    assert view["bank"] == dict.fromkeys(COLORS, pile) | {"gold": 5}
    assert [len(row) for row in view["table"]] == [4, 4, 4]
    assert view["deck_sizes"] == [36, 26, 16]
    assert len(view["nobles"]) == seats + 1
    assert asked(match) == (0, "action")


@pytest.mark.parametrize(
    ("setup", "code"),
    [
        ({"seats": 1}, "bad_seats"),
        ({"seats": 5}, "bad_seats"),
        ({"options": {"clock": 0}}, "bad_clock"),
        ({"house": {"decks": IN_ORDER[:2]}}, "bad_decks"),
        ({"house": {"decks": IN_ORDER[::-1]}}, "bad_decks"),
        ({"house": {"decks": [[0, 0], [], []]}}, "bad_decks"),
        ({"house": {"nobles": [0, 1]}}, "bad_nobles"),
        ({"house": {"nobles": [0, 1, 1]}}, "bad_nobles"),
        ({"house": {"nobles": [0, 1, 10]}}, "bad_nobles"),
    ],
)
def test_a_bad_setup_is_refused(setup, code):
    with pytest.raises(InvalidSetup) as caught:
        game.start(**setup)
    assert caught.value.code == code


def test_the_clock_is_an_option_for_the_table_and_no_deadline_in_the_rules():
    assert game.read_options(None).clock is None
    assert game.read_options({"clock": 30}).clock == 30
    assert game.start(options={"clock": 30})[0].deadline is None


@pytest.mark.parametrize(
    ("refused", "code"),
    [
        (take(), "not_three"),
        (take("red", "blue"), "not_three"),
        (take("red", "blue", "green", "white"), "not_three"),
        (take("red", "red", "blue"), "same_color"),
        (take("red", "blue", "gold"), "unknown_move"),
        (take("red", "blue", "black"), "pile_empty"),
        (move("take_two", color="red"), "pile_too_small"),
        (move("take_two", color="gold"), "unknown_move"),
        (move("reserve", card=4), "no_such_card"),
        (move("reserve", card=-1), "no_such_card"),
        (move("reserve_top", tier=0), "no_such_deck"),
        (move("reserve_top", tier=4), "no_such_deck"),
        (move("buy", card=0), "cannot_afford"),
        (move("buy", card=90), "no_such_card"),
        (move("discard", tokens=["red"]), "unknown_move"),
        (PASS, "must_act"),
    ],
)
def test_a_refusal_says_why(refused, code):
    assert refusal(position(bank={"red": 3, "black": 0}), refused) == code


def test_three_colours_are_taken_in_any_order():
    match = play(position(), take("black", "white", "red"))
    assert holdings(match, 0)["tokens"] == EMPTY_BANK | {"black": 1, "white": 1, "red": 1}


@pytest.mark.parametrize("left", [("red",), ("blue", "red")])
def test_fewer_colours_are_taken_only_when_no_more_are_left(left):
    match = position(bank=EMPTY_BANK | dict.fromkeys(left, 1))
    assert [each for each in match.legal(0) if isinstance(each, TakeThree)] == [TakeThree(left)]
    assert refusal(match, take(*left[1:])) == "not_three"
    assert play(match, take(*left)).view(0)["bank"] == EMPTY_BANK


def test_nothing_cannot_be_taken_from_an_empty_bank():
    assert refusal(position(bank=EMPTY_BANK), take()) == "not_three"


def test_a_reserve_brings_gold_while_there_is_some():
    match = play(position(bank={"gold": 1}), move("reserve", card=41), move("reserve_top", tier=3))
    assert [holdings(match, seat)["tokens"]["gold"] for seat in (0, 1)] == [1, 0]
    assert holdings(match, 1)["reserved"] == [{"tier": 3, "card": 74}]
    assert match.view(0)["table"][1] == [40, 44, 42, 43]


def test_a_fourth_card_cannot_be_reserved():
    match = position(reserving(87, 88, 89))
    assert refusal(match, move("reserve", card=0)) == "reserve_full"
    assert refusal(match, move("reserve_top", tier=1)) == "reserve_full"


def test_an_empty_deck_leaves_the_place_empty():
    match = position({"tokens": {"blue": 2, "black": 2}}, decks=[[0, 1, 2, 3], *IN_ORDER[1:]])
    assert refusal(match, move("reserve_top", tier=1)) == "deck_empty"
    match = play(match, move("buy", card=3), move("reserve", card=1))
    assert match.view(0)["table"][0] == [0, None, 2, None]


def test_bonuses_pay_first_then_colours_then_gold():
    # Card 41 costs 2 white, 3 blue and 3 red.
    buyer = {"bonuses": {"white": 3, "blue": 1}, "tokens": {"white": 1, "blue": 3, "red": 2}}
    assert refusal(position(buyer), move("buy", card=41)) == "cannot_afford"
    buyer["tokens"]["gold"] = 2
    after = holdings(play(position(buyer), move("buy", card=41)), 0)
    assert after["tokens"] == EMPTY_BANK | {"white": 1, "blue": 1, "gold": 1}
    assert (after["points"], after["bonuses"]["white"], after["cards"]) == (1, 4, [41])


def test_gold_may_be_spent_by_choice():
    # Card 0 costs 2 red and 1 black.
    match = position({"tokens": {"red": 2, "black": 1, "blue": 1, "gold": 2}})
    after = holdings(play(match, move("buy", card=0, gold_for=["red", "red"])), 0)
    assert after["tokens"] == EMPTY_BANK | {"red": 2, "blue": 1}
    assert refusal(match, move("buy", card=0, gold_for=["blue"])) == "not_in_price"
    assert refusal(match, move("buy", card=0, gold_for=["black", "black"])) == "not_in_price"
    assert refusal(match, move("buy", card=0, gold_for=["red"] * 3)) == "not_enough_gold"


def test_only_its_holder_buys_a_reserved_card():
    rich = {"bonuses": dict.fromkeys(COLORS, 2)}
    match = play(position(rich, rich), move("reserve", card=0))
    assert refusal(match, move("buy", card=0)) == "no_such_card"
    match = play(match, ANY_THREE, move("buy", card=0))
    assert holdings(match, 0)["reserved"] == []
    assert match.view(0)["table"][0] == [4, 1, 2, 3]


def test_a_discard_comes_down_to_exactly_ten():
    match = play(position(TEN_TOKENS), ANY_THREE)
    assert asked(match) == (0, "discard")
    # Three from five colours can be had in 35 ways, but there is no third red or black.
    assert len({tuple(sorted(each.tokens)) for each in match.legal(0)}) == len(match.legal(0)) == 33
    assert refusal(match, move("discard", tokens=["red"] * 2)) == "not_ten"
    assert refusal(match, move("discard", tokens=["red", "red", "blue", "blue"])) == "not_ten"
    assert refusal(match, move("discard", tokens=["red"] * 3)) == "not_held"
    match = play(match, move("discard", tokens=["green", "white", "blue"]))
    assert holdings(match, 0)["tokens"] == TEN_TOKENS["tokens"] | {"gold": 0}
    assert asked(match) == (1, "action")


def test_gold_counts_towards_ten_and_may_go_back():
    match = play(position(TEN_TOKENS), move("reserve", card=0))
    assert Discard(("gold",)) in match.legal(0)
    assert play(match, Discard(("gold",))).view(0)["bank"]["gold"] == 5


def test_of_several_nobles_one_is_chosen_and_the_next_comes_with_no_purchase():
    # Noble 0 needs 4 white and 4 blue; noble 1 needs 4 white and 4 black.
    match = position({"bonuses": {"white": 3, "blue": 4, "black": 4}})
    match = play(match, move("buy", card=3))
    assert asked(match) == (0, "noble")
    assert refusal(match, move("choose_noble", noble=2)) == "not_allowed"
    match = play(match, move("choose_noble", noble=1))
    assert holdings(match, 0)["nobles"] == [1]
    match = play(match, ANY_THREE, ANY_THREE)
    assert (holdings(match, 0)["nobles"], holdings(match, 0)["points"]) == ([1, 0], 6)
    assert match.view(0)["nobles"] == [2]


def test_one_turn_may_wait_three_times_and_be_reloaded_at_each():
    match = position(TEN_TOKENS | {"bonuses": {"white": 4, "blue": 4, "black": 4}})
    for wait, each in [
        ("action", move("reserve", card=0)),
        ("discard", move("discard", tokens=["red"])),
        ("noble", move("choose_noble", noble=0)),
    ]:
        match = game.load(match.save())
        assert asked(match) == (0, wait)
        match = play(match, each)
    assert (holdings(match, 0)["points"], holdings(match, 0)["tokens"]["red"]) == (3, 1)


NEARLY_THERE = {"points": 14, "bonuses": {"green": 3, "red": 2, "black": 2}}
"""Card 40 is free, and worth the last point."""


@pytest.mark.parametrize(("seats", "finisher"), [(2, 0), (2, 1), (3, 1), (4, 0), (4, 2), (4, 3)])
def test_the_round_is_played_out(seats, finisher):
    match = position(*[{}] * finisher, NEARLY_THERE, seats=seats)
    for seat in range(seats):
        assert asked(match) == (seat, "action")
        match = play(match, move("buy", card=40) if seat == finisher else ANY_THREE)
    assert match.result.winners == [finisher]


@pytest.mark.parametrize(
    ("rival", "winners"),
    [
        ({"points": 15, "cards": [30, 31]}, [1]),
        ({"points": 14}, [0, 1]),
        ({"points": 14, "cards": [30]}, [0]),
    ],
)
def test_points_win_then_fewer_cards_and_a_full_tie_is_shared(rival, winners):
    match = position(NEARLY_THERE, rival | {"bonuses": {"white": 2, "blue": 3, "red": 3}})
    assert play(match, move("buy", card=40), move("buy", card=41)).result.winners == winners


def test_the_game_ends_when_every_seat_passes_in_a_row():
    first = reserving(81, 82, 83) | {"points": 2}
    last = reserving(87, 88)
    match = position(first, reserving(84, 85, 86), last, seats=3, bank=EMPTY_BANK)
    assert match.legal(0) == [Pass()]
    match = play(match, PASS, PASS, move("reserve", card=70), PASS, PASS)
    assert asked(match) == (2, "action")
    assert play(match, PASS).result.winners == [0]


def test_a_noble_visits_after_a_pass():
    stuck = reserving(87, 88, 89) | {"bonuses": {"white": 4, "blue": 4}}
    match = play(position(stuck, decks=[[], [], []], bank=EMPTY_BANK), PASS)
    assert holdings(match, 0)["nobles"] == [0]
