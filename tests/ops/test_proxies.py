"""What the host is told when a proxy or the public address is set wrongly."""

import pytest

from parlour.hall.settings import Settings
from parlour.web.transport.proxies import ProxyWatch, faults_in

URL = "https://games.example.org"
HERE = ["127.0.0.1"]


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({}, None),
        ({"public_url": URL + "/", "trusted_proxies": HERE}, None),
        ({"trusted_proxies": HERE}, None),
        ({"public_url": "http://192.168.1.4:8010", "host": "0.0.0.0"}, None),
        ({"public_url": URL}, "trusted_proxies is empty"),
        ({"trusted_proxies": ["caddy"]}, "no proxy will match"),
        ({"trusted_proxies": ["*"], "host": "0.0.0.0"}, "trusts everyone"),
        ({"trusted_proxies": ["172.16.0.0/12"]}, "listens only on 127.0.0.1"),
        ({"public_url": URL + "/play", "trusted_proxies": HERE}, "links will not work"),
        ({"public_url": "https://", "trusted_proxies": HERE}, "links will not work"),
        ({"public_url": "http://localhost:8010", "trusted_proxies": HERE}, "only this computer"),
    ],
)
def test_settings_that_cannot_be_right_are_described(given, said):
    faults = [*faults_in(Settings(**given))]
    assert [said in each for each in faults] == ([True] if said else [])


FORM = {"origin": URL, "sec-fetch-site": "same-origin", "host": "games.example.org"}
PASSED_ON = FORM | {"x-forwarded-for": "10.1.1.1"}


@pytest.mark.parametrize(
    ("public_url", "client", "scheme", "headers", "said"),
    [
        (URL + ":443", "10.1.1.1", "https", PASSED_ON, None),
        (None, "10.1.1.1", "https", PASSED_ON, None),
        (URL, "8.8.8.8", "https", PASSED_ON, None),
        (URL, "127.0.0.1", "http", FORM | {"origin": "http://127.0.0.1:8010"}, None),
        (URL, "127.0.0.1", "http", PASSED_ON, "127.0.0.1, which is not in trusted_proxies"),
        (URL, "127.0.0.1", "https", {"x-forwarded-proto": "https"}, "no X-Forwarded-For"),
        (URL, "10.1.1.1", "http", PASSED_ON, "X-Forwarded-Proto"),
        (URL, "10.1.1.1", "https", {"sec-websocket-key": "a"}, "Upgrade"),
        (None, "10.1.1.1", "https", PASSED_ON | {"host": "127.0.0.1"}, "set public_url"),
        ("https://example.org", "10.1.1.1", "https", PASSED_ON, "lead to public_url"),
    ],
)
def test_a_request_shows_a_fault_once(caplog, public_url, client, scheme, headers, said):
    watch = ProxyWatch(Settings(public_url=public_url))
    sent = [(name.encode(), value.encode()) for name, value in headers.items()]
    for _ in range(2):
        watch.see({"type": "http", "scheme": scheme, "client": (client, 1), "headers": sent})
    assert [said in each for each in caplog.messages] == ([True] if said else [])


def test_the_server_says_both_kinds(serve):
    server = serve("--public-url", URL)
    assert "trusted_proxies is empty" in server.log
    server.http.get("/healthz", headers={"x-forwarded-for": "10.1.1.1"})
    assert "forwarded by 127.0.0.1" in server.log
