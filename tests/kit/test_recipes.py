"""Each recipe in the manual is a whole game, and passes `parlour check`."""

import re
from pathlib import Path

import pytest

from parlour import find_game
from parlour.testing import check, start

pytestmark = pytest.mark.slow

PAGE = (Path(__file__).parents[2] / "docs/guides/recipes.md").read_text("utf-8")
RECIPES = dict(re.findall(r"^## (.*?)\n.*?```python\n(.*?)```", PAGE, re.S | re.M))


@pytest.mark.parametrize("name", RECIPES)
def test_a_recipe_plays_to_its_end(name, tmp_path):
    (tmp_path / "rules.py").write_text(RECIPES[name], "utf-8")
    report = check(tmp_path / "rules.py", matches=10)
    assert report.finished
    assert report.unreached == []


def started(name, folder, **terms):
    (folder / "rules.py").write_text(RECIPES[name], "utf-8")
    return start(find_game(str(folder / "rules.py")), **terms)


def test_an_acceptance_buys_only_the_offer_that_was_seen(tmp_path):
    match = started("A trade with counter-offers", tmp_path)

    def offer(seat, to, give, get):
        match.play(seat, {"type": "offer", "to_seat": to, "give": give, "get": get})
        return next(move for move in match.legal(to) if hasattr(move, "terms"))

    generous = offer(0, 1, {"salt": 3}, {"tea": 1})
    mean = offer(0, 1, {"salt": 1}, {"tea": 3})
    match.refuses(1, generous, "offer_gone")
    counter = offer(1, 0, {"tea": 2}, {"salt": 2})
    match.refuses(1, mean, "offer_gone")
    offer(2, 1, {"wool": 1}, {"tea": 1})
    match.play(0, counter)
    assert match.state.hands[0] == {"salt": 4, "tea": 2, "wool": 0}


def test_each_teams_vote_has_its_own_time_and_the_most_votes_win(tmp_path):
    match = started("A team's vote", tmp_path, seats=6)
    with match.rigged() as hall:
        hall.prize = "right"
    for seat, door in [(0, "right"), (2, "middle"), (0, "left"), (4, "left"), (2, "left")]:
        match.play(seat, {"type": "vote", "door": door})
    assert match.state.opened == ["left"]
    match.time_out()
    assert (match.match.waiting[0].deadline - match.now).total_seconds() == pytest.approx(30)
    for seat, door in [(1, "right"), (3, "middle"), (5, "right")]:
        match.play(seat, {"type": "vote", "door": door})
    match.time_out()
    assert list(match.result.winners) == [1, 3, 5]
