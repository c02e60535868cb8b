"""`search` finds good moves in open choices, beyond the spread that `legal` lists."""

from parlour.bots import Search, choose
from tests.bots import games
from tests.bots.games import Pick, game_of

PLENTY = 60
BEST_PRICE = 314_160

PRICING, _ = game_of(
    games.name_a_price, evaluate=lambda box, seat: 1 - abs(box.number - BEST_PRICE) / 10**6
).start()


def test_it_closes_in_on_a_number_and_keeps_to_the_check():
    nearest_listed = min(abs(move.number - BEST_PRICE) for move in PRICING.legal(0))
    for seed in range(3):
        move = choose(Search(600), PRICING, 0, seed, PLENTY)
        assert abs(move.number - BEST_PRICE) < nearest_listed / 2
        PRICING.apply(0, move, PRICING.now)


def test_it_closes_in_on_a_subset():
    match, _ = game_of(
        games.keep_the_vowels, evaluate=lambda box, seat: 1 + box.number / 14
    ).start()

    def mistakes(move):
        return len({*move.words} ^ {*"aei"})

    for seed in range(3):
        move = choose(Search(600), match, 0, seed, PLENTY)
        assert mistakes(move) < min(map(mistakes, match.legal(0)))


def test_one_seed_draws_the_same_moves():
    once, twice = ([choose(Search(60), PRICING, 0, s, PLENTY) for s in range(4)] for _ in range(2))
    assert once == twice
    assert len({*once}) > 1


def test_a_bot_may_ask_whether_an_unlisted_move_is_legal():
    def read(number):
        return choose(lambda turn: turn.read({"type": "pick", "number": number}), PRICING, 0)

    assert [read(each) for each in (1234, 1235, -2, "many")] == [Pick(1234), None, None, None]
