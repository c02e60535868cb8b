"""Web Push, from a real server to a stand-in for the push service."""

import json
import time
from email.utils import formatdate

import pytest

from parlour.web import Settings
from parlour.web.site.notices.checking import push_service_of
from tests.notices.helpers import PASSWORD, account, browsers, form, on_sqlite, subscribe, wait_for
from tests.notices.stand_ins import Subscriber, signed_claims, unpacked
from tests.serving import eventually, refusal

pytestmark = pytest.mark.slow


def test_the_subscriber_reads_the_example_of_rfc_8291():
    body = unpacked(
        "DGv6ra1nlYgDCS1FRnbzlwAAEABBBP4z9KsN6nGRTbVYI_c7VJSPQTBtkgcy27mlmlMoZIIgDll6e3vCYLocInmY"
        "WAmS6TlzAC8wEqKK6PBru3jl7A_yl95bQpu6cVPTpK4Mqgkf1CXztLVBSt2Ks3oZwbuwXPXLWyouBWLVWGNWQexS"
        "gSxsj_Qulcy4a-fN"
    )
    assert Subscriber().decrypt(body) == b"When I grow up, I want to be a watermelon"


def test_a_push_is_encrypted_and_signed_and_one_press_stops_them(site, service):
    ada = site.player()
    subscribe(ada, service)
    match_id = wait_for(ada, clock=600)
    push = service.next()
    claims = signed_claims(push.headers["authorization"], ada.get("/notices/push").json()["key"])
    assert (claims["aud"], claims["sub"]) == (service.url, "https://games.example")
    assert time.time() < claims["exp"] < time.time() + 86_400
    assert push.headers["content-encoding"] == "aes128gcm" and 500 < int(push.headers["ttl"]) <= 600
    assert len(push.headers["topic"]) <= 32 and match_id not in str(push.headers)
    shown = json.loads(Subscriber().decrypt(push.body))
    assert (shown["title"], shown["path"]) == ("Café Royal", f"/matches/{match_id}")
    assert shown["body"] == "It is your turn in Tic-tac-toe."
    assert site.http.post(shown["stop"] + "x").status_code == 410
    assert site.http.get(shown["stop"]).status_code == 200 and browsers(ada) == 1
    assert site.http.post(shown["stop"]).status_code == 200 and browsers(ada) == 0


@pytest.mark.parametrize("status", [404, 410])
def test_a_gone_subscription_is_dropped(site, service, status):
    ada, service.answers = site.player(), [(status, {})]
    subscribe(ada, service)
    wait_for(ada)
    service.next()
    eventually(lambda: browsers(ada) == 0)


def test_a_service_that_asks_for_a_pause_gets_it(site, service):
    """Unasked, the pause would be one second. Each database tries one way of asking."""
    as_a_date = "postgresql:" not in str(site.db)
    ada, until = site.player(), int(time.time()) + 4
    service.answers = [(429, {"retry-after": formatdate(until, usegmt=True) if as_a_date else "2"})]
    subscribe(ada, service)
    wait_for(ada)
    first, second = service.next(), service.next()
    assert second.at >= (until if as_a_date else first.at + 2) - 0.1
    assert Subscriber().decrypt(first.body) == Subscriber().decrypt(second.body)


@on_sqlite
def test_a_redirect_is_not_followed(site, service):
    ada, service.answers = site.player(), [(307, {"location": f"{service.url}/elsewhere"})]
    subscribe(ada, service)
    wait_for(ada)
    service.next()
    eventually(lambda: "rejected: HTTP 307" in site.log)
    assert ada.id not in site.log


def test_a_subscription_is_its_last_subscribers_until_they_sign_out(site, service):
    ada, guest, own = site.player(), site.player(), account(site)
    for each in (ada, guest):
        subscribe(each, service, "shared")
    assert (browsers(ada), browsers(guest)) == (0, 1)
    fields = {"login": own.login, "password": PASSWORD, "abandon": "yes"}
    (session,) = form(guest, "/sign-in", **fields).cookies.values()
    assert browsers(own) == 1
    guest.headers = {"authorization": f"Bearer {session}"}
    form(guest, "/sign-out")
    assert browsers(own) == 0
    wait_for(own)
    subscribe(ada, service)
    wait_for(ada)
    assert service.next().path == f"/{ada.id}"


def test_a_player_keeps_ten_browsers_and_can_stop_them_all(site, service):
    ada = site.player()
    for number in range(11):
        subscribe(ada, service, f"{ada.id}{number}")
    assert browsers(ada) == 10
    form(ada, "/notices/off")
    assert browsers(ada) == 0


@on_sqlite
def test_an_unknown_service_and_bad_keys_are_refused(site, service):
    ada, good = site.player(), Subscriber().keys | {"endpoint": f"{service.url}/a"}
    for change, code in [
        (
            {"endpoint": service.url.replace("127.0.0.1", "localhost") + "/a"},
            "unknown_push_service",
        ),
        ({"p256dh": "B" + "A" * 86}, "bad_subscription"),
        ({"auth": "é"}, "bad_subscription"),
    ]:
        assert refusal(form(ada, "/notices/push", **good | change)) == (422, code)


def test_only_the_known_services_pass_by_default():
    """These are only matched as text."""
    hosts = ["fcm.googleapis.com", "web.push.apple.com", "wns2-par02p.notify.windows.com"]
    for host in [*hosts, "updates.push.services.mozilla.com"]:
        assert push_service_of(f"https://{host}/w/a:b?token=c%2b", Settings()) == f"https://{host}"
        for form_ in (
            *("http://{}/a", "https://{}:8443/a", "https://{}.example/a", "https://{}@x.example/a"),
            *("https://a@{}/a", "https://x.example\\.{}/a", "https://x.example#.{}/a"),
            *("https://x.example/{}/a", "https://{}/a\r\nb: c", "https://{}/a\n", " https://{}/a"),
        ):
            assert push_service_of(form_.format(host), Settings()) is None, form_
    assert push_service_of("https://notpush.apple.com/a", Settings()) is None


@on_sqlite
def test_a_notice_is_in_the_language_of_its_subscriber(site, service):
    ada = site.player()
    ada.headers["accept-language"] = "de"
    subscribe(ada, service)
    del ada.headers["accept-language"]
    wait_for(ada)
    shown = json.loads(Subscriber().decrypt(service.next().body))
    assert shown["body"] == "Du bist dran: Tic-Tac-Toe."


def test_notices_follow_a_change_of_language(site, service):
    ada = site.player()
    subscribe(ada, service)
    for chosen, begins in (("de", "Du bist dran"), ("", "It is your turn")):
        assert form(ada, "/language", language=chosen).status_code == 303
        wait_for(ada)
        assert json.loads(Subscriber().decrypt(service.next().body))["body"].startswith(begins)
