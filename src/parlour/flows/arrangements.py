"""Works out the nth item of `itertools.product` and its kin, without making those before it.

Each function takes n, and the size of the pool for each place in the item. It returns the index
that fills each place, or None past the last item.
"""

from math import comb

Places = list[int] | None


def _product(number: int, sizes: list[int]) -> Places:
    places = []
    for size in reversed(sizes):
        if size <= 0:
            return None
        number, place = divmod(number, size)
        places.append(place)
    return None if number else places[::-1]


def _permutations(number: int, sizes: list[int]) -> Places:
    among_the_rest = _product(number, [size - taken for taken, size in enumerate(sizes)])
    rest = list(range(max(sizes, default=0)))
    return among_the_rest and [rest.pop(place) for place in among_the_rest]


def _combinations(number: int, sizes: list[int]) -> Places:
    size = max(sizes, default=0)
    if number >= comb(size, len(sizes)):
        return None
    places, place = [], 0
    for still_to_fill in reversed(range(len(sizes))):
        while number >= (starting_here := comb(size - place - 1, still_to_fill)):
            number, place = number - starting_here, place + 1
        places.append(place)
        place += 1
    return places


def _with_replacement(number: int, sizes: list[int]) -> Places:
    spread_out = _combinations(number, [size + len(sizes) - 1 for size in sizes])
    return spread_out and [place - before for before, place in enumerate(spread_out)]


PLACES = {
    "product": _product,
    "permutations": _permutations,
    "combinations": _combinations,
    "combinations_with_replacement": _with_replacement,
}
