"""What a player would call fair, of any order of any table."""

from itertools import combinations, product
from random import Random

import pytest

from parlour.engine import Standing
from parlour.hall.features.ratings import rated
from parlour.store.ratings import Rating


def changes(places, ratings=None, matches=None):
    count = len(places)
    own = zip(ratings or [1000] * count, matches or [0] * count, strict=True)
    before = {str(n): Rating("g", str(n), played, now) for n, (now, played) in enumerate(own)}
    after = rated(
        before, {str(n): Standing(n, "", place, "lost") for n, place in enumerate(places)}
    )
    return [after[each].rating - before[each].rating for each in before]


def orders(count):
    """Every way for so many seats to tie or not, as 1, 1, 3."""
    for ties in product((True, False), repeat=count - 1):
        places = [1]
        for at, is_tied in enumerate(ties, 2):
            places.append(places[-1] if is_tied else at)
        yield places


def test_five_newcomers():
    assert changes([1, 1, 3, 4, 5]) == [36, 36, 0, -24, -48]
    assert changes([1, 2, 2, 2, 2, 2]) == [48, -10, -10, -10, -10, -10]


@pytest.mark.parametrize("count", range(2, 8))
def test_among_equals_a_better_place_gains_more(count):
    for places in orders(count):
        for (place, gain), (later, less) in combinations(
            zip(places, changes(places), strict=True), 2
        ):
            assert gain == less if place == later else gain > less


def test_first_never_loses_and_last_never_gains_whatever_the_ratings():
    random = Random(1)
    for count in (*range(2, 8), 200):
        for _ in range(60 if count < 200 else 2):
            places = sorted(random.choices(range(1, 4), k=count))
            ratings = [random.choice((-900, 1000, 1010, 2704, 10**6)) for _ in places]
            gains = changes(places, ratings, random.choices(range(30), k=count))
            assert max(map(abs, gains)) <= 96
            for place, gain in zip(places, gains, strict=True):
                assert not (place == places[0] < places[-1] and gain < 0)
                assert not (place == places[-1] > places[0] and gain > 0)


def test_a_draw_is_not_last_place():
    assert changes([1, 1], [1000, 1400], [20, 20]) == [10, -10]
