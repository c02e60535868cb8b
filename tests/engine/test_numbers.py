from collections import Counter
from fractions import Fraction
from hashlib import blake2b

import pytest
from msgspec.json import encode

from parlour import FlowError, Payout, Result, Rng, pay_out
from parlour.engine.rules.chips import checked_result


def test_the_generator_is_a_keyed_hash_of_a_counter():
    key = blake2b(b"7", digest_size=32).digest()
    blocks = [blake2b(n.to_bytes(8, "big"), key=key, digest_size=16).digest() for n in range(3)]
    rng = Rng(7)
    assert [rng.randrange(1000) for _ in blocks] == [
        int.from_bytes(b, "big") % 1000 for b in blocks
    ]
    assert Rng().random() != Rng().random()


@pytest.mark.parametrize("draw", [lambda rng, items: rng.shuffle(items) or items, Rng.shuffled])
def test_every_order_is_as_likely(draw):
    rng = Rng(1)
    counts = Counter(tuple(draw(rng, [1, 2, 3])) for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


def test_ranges_reach_both_ends_and_no_further():
    rng = Rng(2)
    assert {rng.randint(-1, 1) for _ in range(99)} == {-1, 0, 1}
    assert {rng.randrange(10, 0, -4) for _ in range(99)} == {10, 6, 2}
    assert max(rng.randrange(2**300) for _ in range(9)) > 2**296
    with pytest.raises(ValueError, match="nothing"):
        rng.choice([])
    with pytest.raises(TypeError, match="sorted"):
        rng.sample({1, 2}, 1)


@pytest.mark.parametrize(
    ("bet", "multiple", "rake", "paid"),
    [
        (100, Fraction(26, 10) * Fraction(7, 10), 5, Payout(178, 4)),
        (100, 1.15, 0, Payout(115, 0)),
        (1000, 2, 0.7, Payout(1993, 7)),
        (10, 0.5, 100, Payout(10, 0)),
    ],
)
def test_payouts_are_exact(bet, multiple, rake, paid):
    assert pay_out(bet, multiple, rake) == paid


@pytest.mark.parametrize(
    ("result", "stakes"),
    [
        (Result([2]), {}),
        (Result([], {0: -1}), {0: 1}),
        (Result([], {0: 1.0}), {0: 1}),
        (Result([], {0: 1}), {}),
        (Result([], {}, -1), {0: 1}),
        ([0], {}),
    ],
)
def test_a_result_that_would_break_the_ledger_is_a_bug(result, stakes):
    with pytest.raises(FlowError):
        checked_result(result, 2, stakes)


def test_choices_follows_its_weights_and_is_the_same_everywhere():
    drawn = Counter(Rng(1).choices("abc", [0.5, 0, Fraction(3, 2)], k=4000))
    assert drawn == {"a": 957, "c": 3043}
    assert set(Rng(1).choices("ab", k=30)) == {"a", "b"}


@pytest.mark.parametrize("weights", [[1], [0, 0], [-1, 2], [float("nan"), 1], [float("inf"), 1]])
def test_choices_refuses_weights_that_mean_nothing(weights):
    with pytest.raises(ValueError, match="eights"):
        Rng(1).choices("ab", weights)


def test_scores_come_last_and_are_in_the_json_only_if_given():
    result = checked_result(Result([0], {}, 0, {0: 21, 1: Fraction(1, 2)}), 2, {})
    assert encode(result) == b'{"winners":[0],"payouts":{},"rake":0,"scores":{"0":21,"1":0.5}}'
    assert encode(Result()) == b'{"winners":[],"payouts":{},"rake":0}'


@pytest.mark.parametrize("scores", [[21, 3], {2: 1}, {0: "21"}, {0: float("nan")}])
def test_scores_are_numbers_by_seat(scores):
    with pytest.raises(FlowError):
        checked_result(Result(scores=scores), 2, {})


@pytest.mark.parametrize(
    ("most", "paid"),
    [(955, Payout(955, 45)), (5000, Payout(955, 45)), (290, Payout(290, 10)), (50, Payout(100, 0))],
)
def test_a_cap_shrinks_the_winnings_and_their_rake_but_not_the_bet(most, paid):
    assert pay_out(100, 10, 5, most) == paid
