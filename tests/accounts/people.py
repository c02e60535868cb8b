"""What players do in these tests."""

import secrets

from tests.serving import Player

PASSWORD = "correct horse"


def member(server, name="Ada"):
    """A player with a login of their own."""
    player = server.player(name)
    player.login = f"ada.{secrets.token_hex(4)}"
    reply = player.post("/api/me/account", login=player.login, password=PASSWORD)
    assert reply.status_code == 201, reply.text
    return player


def sign_in(server, login, password=PASSWORD, **options):
    return server.http.post("/api/sign-in", json={"login": login, "password": password}, **options)


def on_another_device(player, password=PASSWORD):
    reply = sign_in(player.server, player.login, password)
    assert reply.status_code == 200, reply.text
    return Player(player.server, **reply.json())


def bot_of(player, label="Bot"):
    made = player.post("/api/me/tokens", label=label).json()
    bot = Player(player.server, player.id, player.name, made["token"], None)
    bot.token_id = made["id"]
    return bot


def revoke(player, token_id):
    return player.server.http.delete(f"/api/me/tokens/{token_id}", headers=player.headers)


def lose(player, *bets):
    for bet in bets:
        match_id = player.create("hangman", options={"bet": bet})
        assert player.post(f"/api/matches/{match_id}/resign").status_code == 200
    return match_id


def every_page(player, path, field, limit):
    found, cursor = [], ""
    while cursor is not None:
        page = player.get(path, cursor=cursor, limit=limit).json()
        assert 1 <= len(page[field]) <= limit
        found, cursor = found + page[field], page["next"]
    return found
