"""The geometry of maps, checked against distances, and a map in a save."""

from itertools import combinations
from math import dist, nan, sqrt

import pytest

from parlour import Game, Move, State, ask, flow
from parlour.maps import Map, hexagons, network, squares
from parlour.testing import check

RING = hexagons("""
      a b c
     d e f g
    h i   j k
     l m n o
""")
ROOMS = squares("""
    ###
    # #
    ##
""")


@pytest.mark.parametrize(("land", "side"), [(RING, 1 / sqrt(3)), (ROOMS, 1)])
def test_places_touch_just_where_they_lie_side_by_side(land, side):
    def at(place, others, distance):
        far = {x: dist(land.position(place), land.position(x)) for x in others}
        return {x for x in others if far[x] == pytest.approx(distance)}

    places = land.cells + land.corners + land.edges
    assert all(dist(*pair) > 0.2 for pair in combinations(map(land.position, places), 2))
    radius = sqrt(0.25 + side**2 / 4)
    for cell in land.cells:
        assert {*land.cells_of(cell)} == at(cell, land.cells, 1)
        assert {*land.corners_of(cell)} == at(cell, land.corners, radius)
        assert {*land.edges_of(cell)} == at(cell, land.edges, 0.5)
        corners = land.corners_of(cell)
        ring = zip(corners, corners[1:] + corners[:1], strict=True)
        assert land.edges_of(cell) == tuple(land.edge_between(*pair) for pair in ring)
    for corner in land.corners:
        assert {*land.cells_of(corner)} == at(corner, land.cells, radius)
        assert {*land.edges_of(corner)} == at(corner, land.edges, side / 2)
        assert len(land.corners_of(corner)) == len(land.edges_of(corner))
    for edge in land.edges:
        assert {*land.corners_of(edge)} == at(edge, land.corners, side / 2)
        meeting = {x for end in land.corners_of(edge) for x in land.edges_of(end)}
        assert {*land.edges_of(edge)} == meeting - {edge}


def test_names_follow_the_picture():
    assert RING.marks["C3"] == "j"
    assert ROOMS.cells == ("A1", "A2", "A3", "B1", "B3", "C1", "C2")
    assert RING.corners_of("A2")[4:] == ("A1 SE corner", "A1 NE corner")
    assert RING.edge_between("A1", "A2") == "A1 E edge"
    assert RING.edge_between("A1", "A3") is RING.edge_between("A1", "A1") is None
    assert squares("#\n" * 28).cells[-3:] == ("Z1", "AA1", "AB1")
    with pytest.raises(KeyError):
        RING.cells_of("A2 NW corner")


def test_nothing_joins_a_dead_end_to_itself_or_a_cell_to_its_corner():
    towns = network({"A": (0, 0), "B": (1, 0)}, [("A", "B")])
    assert towns.edge_between("A", "A") is None
    assert all(ROOMS.edge_between(x, y) is None for x in ROOMS.cells for y in ROOMS.corners)


TWO = {"A": (0, 0), "B": (1, 1)}


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: hexagons(". .\n. ."), "do not fit"),
        (lambda: hexagons("..."), "do not fit"),
        (lambda: squares("\n"), "at least one"),
        (lambda: network(TWO, [("A", "C")]), "must join two"),
        (lambda: network(TWO, [("A", "A")]), "must join two"),
        (lambda: network(TWO, [("A", "B"), ("B", "A")]), "twice"),
        (lambda: network({"A": (0, nan)}, []), "finite"),
    ],
)
def test_a_faulty_map_is_refused_where_it_is_made(make, complaint):
    with pytest.raises(ValueError, match=complaint):
        make()


class Journey(State):
    land: Map


class Go(Move):
    to: str


@flow
async def wander(journey: Journey) -> None:
    ring, here = RING, "0"
    for _ in range(3):
        here = (await ask("go", 0, Go, options=[*map(Go, journey.land.corners_of(here))])).to
    assert ring == RING


def at_random(deal):
    places = {str(n): (n, deal.rng.random()) for n in range(4)}
    return Journey(network(places, combinations(places, 2)))


def test_a_map_may_be_kept_in_the_state_and_in_a_flow():
    game = Game("journey", seats=1, setup=at_random, play=wander, view=lambda state, seat: state)
    report = check(game, matches=2)
    assert report.finished
    assert not any("parlour/maps.py" in line for line in report.unreached)
