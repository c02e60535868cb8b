"""Matches in a second browser."""

import pytest

from tests.firefox import firefox

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def bo(site):
    return site.player("Bo")


@pytest.fixture(scope="module")
def tab(tmp_path_factory, site, bo):
    with firefox(tmp_path_factory.mktemp("firefox")) as opened:
        opened.goto(site.url)
        opened.evaluate(f"document.cookie = 'parlour={bo.token}'")
        yield opened


def sit_down(tab, bo, game):
    """Gives the match's id, and the other player."""
    ada = bo.server.player()
    match_id = ada.create(game, seats=2)
    bo.join(match_id)
    tab.goto(f"{bo.server.url}/matches/{match_id}")
    tab.find("[data-connected]")
    return match_id, ada


def test_tictactoe_is_played_to_its_end(tab, bo):
    match_id, ada = sit_down(tab, bo, "tictactoe")
    while (match := ada.match(match_id))["status"] == "playing":
        if match["legal"]:
            ada.move(match_id, **match["legal"][-1])
        else:
            tab.click("#board button[name=_move]:not([aria-disabled])")
        tab.find(f"[data-connected][data-seq='{match['seq'] + 1}']")
    status = tab.evaluate("document.querySelector('.status').textContent")
    assert ("win" if match["result"]["winners"] else "draw") in status


def test_a_splendor_card_is_reserved_from_its_sheet(tab, bo):
    match_id, ada = sit_down(tab, bo, "splendor")
    if legal := ada.match(match_id)["legal"]:
        ada.move(match_id, **legal[0])
    tab.find(".splendor.acting")
    card = ada.match(match_id)["view"]["table"][2][0]
    tab.click(f"#card-{card} > button")
    tab.click(":popover-open [form=reserve]")
    assert tab.find(f".own .reserve #card-{card}")
