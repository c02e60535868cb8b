"""A page's clocks stay true through a device's sleep and a server's standstill."""

import re
import signal
import time

from playwright.sync_api import expect

from tests.browsing import connected
from tests.games.escape.hosting import Event
from tests.serving import eventually


def test_a_clock_is_right_after_a_sleep_even_with_no_network(site, browse):
    ada = site.player()
    page = connected(browse(site, ada, f"/matches/{ada.create('count', options={'limit': 50})}"))
    timer = page.get_by_role("timer").first
    page.route_web_socket("**/live*", lambda socket: None)
    page.reload()
    expect(timer).to_have_text(re.compile(r"\d s"))
    # A device that sleeps moves its calendar on, and not its stopwatch.
    page.evaluate("const now = Date.now; Date.now = () => now() + 30_000")
    eventually(lambda: int(timer.inner_text().split()[0]) <= 20, seconds=10)


def test_a_clock_that_was_only_set_forward_is_put_right_by_the_server(site, browse):
    ada = site.player()
    page = connected(browse(site, ada, f"/matches/{ada.create('count', options={'limit': 3000})}"))
    with page.expect_websocket():
        page.evaluate("const now = Date.now; Date.now = () => now() + 3_600_000")
    expect(page.get_by_role("timer").first).to_contain_text("49:")


def test_an_escape_page_gets_back_the_time_that_a_frozen_server_took(site, browse):
    (team,) = Event(site, "Owls").teams
    page, teammate = (connected(browse(site, path=team.path)) for _ in range(2))

    def zero(page):
        return float(page.locator("[data-from]").first.get_attribute("data-from"))

    before = zero(page)
    site.process.send_signal(signal.SIGSTOP)
    time.sleep(3)
    site.process.send_signal(signal.SIGCONT)
    for each in (page, teammate):
        eventually(lambda each=each: zero(each) > before + 2)
