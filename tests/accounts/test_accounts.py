from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from tests.accounts.people import PASSWORD, bot_of, lose, member, on_another_device, revoke, sign_in
from tests.serving import Live, refusal


def test_a_guest_sets_a_password_and_finds_their_chips_on_another_device(server):
    ada = server.player()
    lose(ada, 40)
    assert ada.get("/api/me/account").json() == {"login": None}
    reply = ada.post("/api/me/account", login=" Zoë@Example.org ", password="cafe\u0301 au lait")
    assert reply.json() == {"login": "zoë@example.org"}

    phone = sign_in(server, "ZOE\u0308@example.org", "café au lait").json()
    assert (phone["id"], phone["chips"]) == (ada.id, 960)
    assert phone["token"] != ada.token
    assert ada.chips == 960


def test_neither_a_password_nor_a_token_is_stored(server):
    ada = member(server)
    bot = bot_of(ada)
    stored = b"".join(path.read_bytes() for path in server.folder.glob("parlour.db*"))
    assert ada.login.encode() in stored and b"$argon2id$" in stored
    assert not any(secret.encode() in stored for secret in (PASSWORD, ada.token, bot.token))


@pytest.mark.parametrize(
    ("login", "password", "code"),
    [
        ("a", PASSWORD, "bad_login"),
        ("a" * 65, PASSWORD, "bad_login"),
        ("two words", PASSWORD, "bad_login"),
        ("nul\0", PASSWORD, "bad_login"),
        ("<b>", PASSWORD, "bad_login"),
        ("fine", "seven77", "bad_password"),
        ("fine", "x" * 257, "bad_password"),
        ("fine", 12345678, "bad_request"),
    ],
)
def test_bad_credentials_are_refused(server, login, password, code):
    reply = server.player().post("/api/me/account", login=login, password=password)
    assert refusal(reply) == (422, code)


def test_one_of_several_guests_gets_a_login(server):
    def claim(guest):
        return guest.post("/api/me/account", login="Wanted", password=PASSWORD).json().get("code")

    with ThreadPoolExecutor() as threads:
        codes = list(threads.map(claim, [server.player() for _ in range(3)]))
    assert sorted(codes, key=str) == [None, "login_taken", "login_taken"]


def test_setting_a_login_again_is_no_way_round_the_current_password(server):
    ada = member(server)
    reply = ada.post("/api/me/account", login=ada.login, password="another password")
    assert refusal(reply) == (409, "has_login")
    assert sign_in(server, ada.login).status_code == 200


def test_an_unknown_login_is_answered_as_a_wrong_password_is(server):
    wrong = sign_in(server, member(server).login, "not the password")
    assert refusal(wrong) == (401, "wrong_password")
    for login in ("nobody", "", "nul\0", "x" * 5000):
        unknown = sign_in(server, login, "not the password")
        assert (unknown.status_code, unknown.content) == (401, wrong.content)


def test_signing_out_revokes_that_token_alone(server):
    ada = member(server)
    phone = on_another_device(ada)
    assert phone.post("/api/sign-out").status_code == 204
    assert refusal(phone.get("/api/me")) == (401, "bad_token")
    assert ada.chips == 1000


def test_a_guest_signs_out_only_on_purpose(server):
    guest = server.player()
    assert refusal(guest.post("/api/sign-out")) == (409, "guest_would_be_lost")
    assert guest.post("/api/sign-out?abandon=true").status_code == 204
    assert refusal(guest.get("/api/me")) == (401, "bad_token")


def test_a_new_password_ends_other_sessions_but_not_bots(server):
    ada = member(server)
    phone, bot = on_another_device(ada), bot_of(ada)
    guess = ada.post("/api/me/password", password="a wrong guess", new_password="battery staple")
    assert refusal(guess) == (403, "wrong_password")
    assert phone.chips == 1000

    reply = ada.post("/api/me/password", password=PASSWORD, new_password="battery staple")
    assert reply.status_code == 204
    assert refusal(phone.get("/api/me")) == (401, "bad_token")
    assert refusal(sign_in(server, ada.login)) == (401, "wrong_password")
    assert ada.chips == bot.chips == on_another_device(ada, "battery staple").chips


def test_a_bots_token_plays_until_it_is_revoked(server):
    ada = server.player()
    bot = bot_of(ada, "Night owl")
    lose(bot, 10)
    assert ada.chips == 990
    (listed,) = ada.get("/api/me/tokens").json()
    assert listed.keys() == {"id", "label", "created_at"}
    assert (listed["id"], listed["label"]) == (bot.token_id, "Night owl")

    assert refusal(revoke(server.player(), bot.token_id)) == (404, "no_such_token")
    assert revoke(ada, bot.token_id).status_code == 204
    assert refusal(bot.get("/api/me")) == (401, "bad_token")
    assert ada.get("/api/me/tokens").json() == []


def test_a_revoked_token_loses_its_open_sockets_and_no_other_does(server):
    ada = server.player()
    bot, match_id = bot_of(ada), ada.create("hangman")
    cookie = {"cookie": f"parlour={bot.token}"}
    with (
        ada.live(match_id) as own,
        bot.live(match_id) as by_hello,
        server.socket(f"/api/matches/{match_id}/live", additional_headers=cookie) as socket,
    ):
        by_cookie = Live(socket)
        by_cookie.send(type="hello")
        assert [each.receive()["seat"] for each in (own, by_hello, by_cookie)] == [0, 0, 0]
        revoke(ada, bot.token_id)
        for live in (by_hello, by_cookie):
            assert live.receive()["code"] == "bad_token"
            with pytest.raises(ConnectionClosed):
                live.receive()
        own.send(type="move", move={"type": "letter", "letter": "e"})
        assert own.receive()["view"]["tried"] == ["e"]


def test_a_bots_token_manages_nothing_by_the_api_or_as_a_cookie(server):
    bot, guests_bot = bot_of(member(server)), bot_of(server.player())
    passwords = {"password": PASSWORD, "new_password": "battery staple"}
    replies = [
        guests_bot.post("/api/me/account", login="usurper", password=PASSWORD),
        bot.get("/api/me/account"),
        bot.post("/api/me/password", **passwords),
        bot.post("/api/me/tokens", label="Another"),
        bot.get("/api/me/tokens"),
        revoke(bot, bot.token_id),
    ]
    for who, path, form in [
        (guests_bot, "login", {"login": "usurper", "password": PASSWORD}),
        (bot, "password", passwords),
        (bot, "tokens", {"label": "Another"}),
        (bot, f"tokens/{bot.token_id}/revoke", {}),
    ]:
        cookie = {"cookie": f"parlour={who.token}"}
        replies.append(server.http.post(f"/account/{path}", data=form, headers=cookie))
    assert {refusal(reply) for reply in replies} == {(403, "bot_token")}


def test_tokens_are_limited_and_labelled(server):
    ada = server.player()
    assert refusal(ada.post("/api/me/tokens", label=" ")) == (422, "bad_label")
    for number in range(20):
        bot_of(ada, f"Bot {number}")
    assert refusal(ada.post("/api/me/tokens", label="Bot 3")) == (409, "label_taken")
    assert refusal(ada.post("/api/me/tokens", label="Bot 20")) == (409, "too_many_tokens")
