import secrets

import pytest

from tests.notices.stand_ins import Subscriber

PASSWORD = "a long password"
on_sqlite = pytest.mark.parametrize("site", ["sqlite"], indirect=True)


def form(player, path, **fields):
    reply = player.server.http.post(path, data=fields, headers=player.headers)
    player.server.http.cookies.clear()
    return reply


def subscribe(player, service, name=None):
    endpoint = f"{service.url}/{name or player.id}"
    reply = form(player, "/notices/push", endpoint=endpoint, **Subscriber().keys)
    assert reply.status_code == 204, reply.text


def browsers(player):
    return len(player.get("/notices/push").json()["browsers"])


def wait_for(player, **terms):
    """Starts a match in which it is the player's turn."""
    match_id = player.create("tictactoe", **terms)
    player.server.player("Bo").join(match_id)
    return match_id


def account(site):
    player = site.player()
    player.login = secrets.token_hex(6)
    player.post("/api/me/account", login=player.login, password=PASSWORD).raise_for_status()
    return player
