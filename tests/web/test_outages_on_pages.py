"""Countdowns stand still while a page cannot trust them, and go on from the server's value."""

import sqlite3
import time
from contextlib import closing
from datetime import datetime

import pytest
from playwright.sync_api import expect

from tests import sample_games
from tests.browsing import PHONE, assert_accessible, connected

pytestmark = [pytest.mark.slow, pytest.mark.browser]

LIMIT = 60
READINGS = """() => [...document.querySelectorAll("[data-countdown]")].map(
    (each) => Number(each.parentElement.style.getPropertyValue("--seconds-left")))"""


def seconds_left(player, match_id):
    match = player.match(match_id)
    deadline, now = map(datetime.fromisoformat, (match["waiting"][0]["deadline"], match["now"]))
    return (deadline - now).total_seconds()


def assert_stands_still(page, words):
    """Gives the seconds at which the page's clocks stand."""
    expect(page.locator("#connection")).to_have_text(words, timeout=20_000)
    readings = page.evaluate(READINGS)
    paused = page.get_by_role("timer", name="Paused on this page", include_hidden=True)
    expect(paused).to_have_count(len(readings))
    time.sleep(1.5)
    assert page.evaluate(READINGS) == readings
    return readings[0]


def assert_goes_on(page, player, match_id):
    expect(page.locator("#connection")).to_be_empty(timeout=20_000)
    expect(page.get_by_role("timer", name="Paused")).to_have_count(0)
    most, shown = seconds_left(player, match_id), page.evaluate(READINGS)[0]
    assert seconds_left(player, match_id) - 1 < shown < most + 1
    page.wait_for_function(f"() => ({READINGS})()[0] < {shown - 0.3}")


def test_through_a_kill_and_a_locked_database(serve, browse):
    server = serve("--game", sample_games.__file__)
    ada = server.player()
    match_id = ada.create("count", options={"limit": LIMIT}, clock=2 * LIMIT)
    page = connected(browse(server, ada, f"/matches/{match_id}", PHONE))

    server.kill()
    stood_at = assert_stands_still(page, "Reconnecting… Time may be running.")
    assert_accessible(page)
    assert page.evaluate(READINGS)[0] == stood_at
    server.start()
    assert_goes_on(page, ada, match_id)

    with closing(sqlite3.connect(server.db, timeout=20)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert_stands_still(page, "Server trouble. The game is paused.")
    assert_goes_on(page, ada, match_id)


def test_a_players_own_bad_connection_wins_no_time(serve, browse):
    server = serve("--game", sample_games.__file__)
    ada = server.player()
    match_id = ada.create("count", options={"limit": LIMIT})
    page, sockets, is_cut = browse(server, ada, "/healthz"), [], []

    def relay(socket):
        if is_cut:
            socket.close()
        else:
            sockets.append(socket)
            socket.connect_to_server()

    page.route_web_socket("**/live*", relay)
    page.goto(f"/matches/{match_id}")
    connected(page)
    is_cut.append(True)
    sockets[-1].close()
    stood_at = assert_stands_still(page, "Reconnecting… Time may be running.")
    is_cut.clear()
    assert_goes_on(page, ada, match_id)
    assert seconds_left(ada, match_id) < stood_at - 1.5
