"""The pages round a game, in the made-up languages: the front, the lobby, a table and its room."""

import pytest
from babel.messages import Catalog

from parlour.languages import updating
from tests.languages.made_up import LONG, MIRRORED, assert_translated, config_for, visit
from tests.parties.helpers import act
from tests.roles.club import game_flags
from tests.serving import Server

NAMES = "Ada", "Bob", "Cyd", "Dee"
UNTRANSLATED = *NAMES, "Sided", "Plot", "Unwatched", "Recorded", "Red", "Blue", "Random bot"
"""The names, and the words of the games that this test adds."""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    german = Catalog("de")
    german.add("Red", "Rot")
    updating.write(german, folder / "made-up/de/LC_MESSAGES/sided.po")
    with Server(folder, "--unlimited", *game_flags(folder), config=config_for(folder)) as server:
        yield server


def check(page, *paths):
    for path in paths:
        page.goto(path)
        page.evaluate("document.querySelectorAll('details').forEach((x) => (x.open = true))")
        assert_translated(page, *UNTRANSLATED)


@pytest.mark.parametrize("language", [LONG, MIRRORED])
def test_from_the_front_page_to_a_rooms_next_table(site, browse, language):
    ada, bob = site.player("Ada"), site.player("Bob")
    ada.headers["accept-language"] = language
    host, guest, stranger = (visit(browse, site, language, x) for x in (ada, bob, None))
    match_id = ada.create("tictactoe", time_bank={"seconds": 7200, "increment": 5})
    here = f"/matches/{match_id}"
    check(stranger, "/", "/join", "/language", "/games/tictactoe/now", "/nowhere", here)
    check(host, "/", "/games/tictactoe", here, f"{here}/screen")

    bob.join(match_id)
    ada.move(match_id, "mark", cell=0)
    check(guest, here, f"{here}/since", "/lobby")
    check(host, here, "/next")
    act(bob, match_id, "resign")
    check(host, here, f"{here}/replay?step=3", f"{here}/screen")

    following = ada.create("sided", after=match_id, seats=4, clock=30)
    there = f"/matches/{following}"
    check(guest, here)
    bob.join(following)
    act(bob, following, "team", team="Red")
    check(guest, there)
    check(host, there, f"{there}/screen")


@pytest.mark.slow
def test_refusals_of_teams_and_seats_have_the_games_names_translated(site):
    ada, bob = site.player("Ada"), site.player("Bob")
    ada.headers["accept-language"] = "de"
    match_id = ada.create("sided", seats=4)
    for player in (bob, site.player("Cyd"), site.player("Dee")):
        player.join(match_id)
        act(player, match_id, "team", team="Red")
    full = ada.post(f"/api/matches/{match_id}/team", team="Red")
    assert full.json()["detail"] == "Team Rot ist voll."
    assert [
        x.post("/api/matches", game="hangman", seats=2).json()["detail"] for x in (ada, bob)
    ] == [
        "Galgenmännchen ist für 1 Person, nicht für 2.",
        "Hangman is for 1 player, not 2.",
    ]
