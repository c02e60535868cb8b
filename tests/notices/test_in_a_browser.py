"""Asking for notices, and the service worker, in Chromium."""

import io
import json

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

from tests import needs
from tests.browsing import QUIET, assert_accessible
from tests.notices.helpers import browsers, on_sqlite
from tests.notices.stand_ins import Subscriber
from tests.serving import eventually

pytestmark = [pytest.mark.slow, on_sqlite]

# A real subscription would be made with the browser's maker, so this one names the stand-in.
SUBSCRIBING = """
const made = {toJSON: () => (%s), unsubscribe: async () => localStorage.removeItem("own")};
PushManager.prototype.getSubscription = async () => localStorage.own ? made : null;
PushManager.prototype.subscribe = async (asked) =>
  (localStorage.own = asked.applicationServerKey, made);
"""
SHOWN = """async () => (await (await navigator.serviceWorker.ready).getNotifications())
  .map((x) => x.body)"""
PRESS_STOP = """async () => {
  const [notification] = await registration.getNotifications();
  dispatchEvent(new NotificationEvent("notificationclick", {notification, action: "stop"}));
}"""


@pytest.fixture(scope="module")
def chromium():
    """The whole browser, since its headless shell shows no notifications."""
    path = needs.program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


def test_a_waiting_player_asks_is_told_and_stops(site, service, browse):
    ada, subscriber = site.player(), Subscriber()
    match_id = ada.create("tictactoe")
    page = browse(site, ada, "/notices", permissions=["notifications"])
    expect(page.get_by_text("Notices are off in this browser.")).to_be_visible()
    assert_accessible(page)
    own = {"endpoint": f"{service.url}/{ada.id}", "keys": subscriber.keys}
    page.add_init_script(SUBSCRIBING % json.dumps(own))
    page.goto(f"/matches/{match_id}")
    page.get_by_role("button", name="Tell me when it is my turn").click()
    expect(page.get_by_text("This browser will tell you")).to_be_visible(timeout=20_000)
    assert page.evaluate("localStorage.own") == ada.get("/notices/push").json()["key"]
    site.player("Bo").join(match_id)
    expect(page.get_by_text("This browser will tell you")).to_be_hidden()

    notice = json.loads(subscriber.decrypt(service.next().body))
    tools, found = page.context.new_cdp_session(page), []
    tools.on("ServiceWorker.workerRegistrationUpdated", lambda x: found.extend(x["registrations"]))
    tools.send("ServiceWorker.enable")
    eventually(lambda: page.wait_for_timeout(20) or found)
    to = {"origin": site.url, "registrationId": found[0]["registrationId"]}
    for each in (notice, notice | {"id": "later", "body": "A later one."}):
        tools.send("ServiceWorker.deliverPushMessage", to | {"data": json.dumps(each)})
        eventually(lambda each=each: page.evaluate(SHOWN) == [each["body"]])
    page.context.service_workers[0].evaluate(PRESS_STOP)
    eventually(lambda: browsers(ada) == 0)

    page.goto("/notices")
    page.get_by_role("button", name="Turn on notices").click()
    page.get_by_role("button", name="Turn off notices").click()
    expect(page.get_by_text("Notices are off in this browser.")).to_be_visible()
    assert browsers(ada) == 0


def test_chromium_takes_the_manifest_and_its_icons_are_as_large_as_it_says(site, browse):
    page = browse(site)
    read = page.context.new_cdp_session(page).send("Page.getAppManifest")
    manifest = json.loads(read["data"])
    assert (read["errors"], manifest["name"]) == ([], "Café Royal")
    for icon in manifest["icons"]:
        picture = Image.open(io.BytesIO(site.http.get(icon["src"]).content))
        assert (picture.format, "{}x{}".format(*picture.size)) == ("PNG", icon["sizes"])
