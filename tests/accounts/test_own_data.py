"""Downloading and erasing through the API, and the pages for devices and for owners."""

import asyncio
import base64
import re
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from playwright.sync_api import expect

from parlour.hall.accounts import passes
from parlour.hall.accounts.logins import Accounts, Caller
from parlour.hall.accounts.players import token_hash
from parlour.hall.accounts.sweeping import Sweeper
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from tests.accounts.people import PASSWORD, bot_of, member, on_another_device, sign_in
from tests.accounts.searching import places_with
from tests.accounts.test_mounted import mounted, outside
from tests.browsing import PHONE, assert_accessible
from tests.games.quiz import sets
from tests.hall.helpers import code_of
from tests.serving import Player, parlour, refusal
from tests.test_formats import GAMES, assert_every_match_is_audited, restored


def erase(player, **body):
    http = player.server.http
    return http.request("DELETE", "/api/me", headers=player.headers, json=body or None)


def send(player, path, **fields):
    return player.server.http.post(path, data=fields, headers=player.headers)


def search(db, *words):
    with ThreadPoolExecutor(1) as thread:  # A browser test may have left a loop in this one.
        return thread.submit(asyncio.run, places_with(db, *words)).result()


def error_on(live):
    while (message := live.receive())["type"] != "error":
        pass
    return message["code"]


@pytest.mark.slow
def test_erasing_takes_the_password_and_ends_every_way_in(server):
    ada, bo = member(server, "Quillon"), server.player("Bo")
    phone, bot = on_another_device(ada), bot_of(ada)
    match_id = ada.create("tictactoe")
    bo.join(match_id)
    assert refusal(erase(bot, password=PASSWORD)) == refusal(bot.get("/api/me/data"))
    assert refusal(erase(bot, password=PASSWORD)) == (403, "bot_token")
    assert refusal(erase(ada)) == refusal(erase(ada, password="a guess")) == (403, "wrong_password")

    with phone.live(match_id) as live:
        live.receive()
        assert erase(ada, password=PASSWORD).status_code == 204
        assert error_on(live) == "bad_token"

    assert {each.get("/api/me").status_code for each in (ada, phone, bot)} == {401}
    assert sign_in(server, ada.login).status_code == 401
    standings = [(x["name"], x["outcome"]) for x in bo.match(match_id)["standings"]]
    assert standings == [("Bo", "won"), ("Former player", "resigned")]
    assert search(server.db, "Quillon", ada.login) == set()


def test_a_quiz_set_is_in_the_download_and_goes_with_its_owner(server):
    tess, pupil = server.player("Tess"), server.player()
    id = sets.uploaded(tess, sets.knots(), "knots.zip")["id"]
    tables = [sets.hosting(tess, id).json()["id"]]
    tables.append(tess.create("quiz", seats=9, options={"set": id}))
    pupil.join(tables[1])

    reply = tess.get("/api/me/data")
    assert "attachment" in reply.headers["content-disposition"]
    assert tess.token not in reply.text and token_hash(tess.token) not in reply.text
    assert "Carrick" in str(reply.json()["drafts"])
    files = [base64.b64decode(each["base64"]) for each in reply.json()["files"]]
    assert [each[:4] for each in files] == [b"\x89PNG"] * 2

    assert erase(tess).status_code == 204
    assert [pupil.match(each)["called_off"] for each in tables] == ["void"] * 2
    assert search(server.db, "Carrick", "clove.png") == set()


def test_everyone_in_the_database_of_0_1_0_can_be_erased(serve, tmp_path):
    db, expected = restored("format-3", tmp_path)
    server = serve("--unlimited", "--only", "splendor", *GAMES, db=db)  # Escape is withdrawn.
    words = ['"Ada"', '"Bo"', '"Cy"', '"Gus"', "Tess", "Pupil", "Good luck", "lighthouse", "Owls"]
    assert {word for _, word in search(db, *words)} >= set(words[4:])
    for name, stored in expected["people"].items():
        player = Player(server, None, name, stored["token"], None)
        data = player.get("/api/me/data").json()
        assert data["player"]["name"] == name
        assert ("Owls" in str(data["games"])) == (name == expected["escape"]["host"])
        assert erase(player, password=expected["password"]).status_code == 204

    assert search(db, *words, " Ada ", " Bo ", " Cy ", " Gus ", "parlour.file") == set()
    assert server.http.get("/api/leaderboard?game=splendor").json()["leaders"] == []
    for match in map(expected["matches"].get, ("tictactoe won", "holdem closed", "quiz finished")):
        for page in ("", "/replay"):
            assert server.http.get(f"/matches/{match['id']}{page}").status_code < 500
    assert "unfinished" not in server.log
    assert_every_match_is_audited(db, expected | {"escape": {"teams": []}})


async def test_a_user_of_the_surrounding_application_starts_afresh_or_is_barred(tmp_path):
    async with mounted(tmp_path, sign_in=outside) as http:
        http.headers["x-user"] = "7"
        first = (await http.get("/api/me")).json()
        assert (await http.delete("/api/me")).status_code == 204
        second = (await http.get("/api/me")).json()
        assert second["id"] != first["id"] and second == (await http.get("/api/me")).json()
        async with Hall.open(Settings(db=str(tmp_path / "parlour.db")), serving=False) as hall:
            await Sweeper(hall).bar(second["id"])
        assert (await http.get("/api/me")).status_code == 401


def pass_of(player):
    return re.search(r'id="code">([^<]+)', send(player, "/account/device").text)[1]


def test_a_pass_works_once_and_asks_before_it_replaces_anyone(server):
    ada, other = server.player(), server.player("Other")
    assert send(bot_of(ada), "/account/device").status_code == 403
    replaced, code = pass_of(ada), pass_of(ada)
    assert server.http.get(f"/device?code={replaced}").status_code == 404
    for _ in range(2):
        fetched = server.http.get(f"/device?code={code}")
        assert fetched.status_code == 200 and "set-cookie" not in fetched.headers

    assert send(other, "/device", code=code).status_code == 409
    reply = send(other, "/device", code=code.lower().replace("-", " "), replace=other.id)
    assert (
        httpx.get(f"{server.url}/api/me", cookies=reply.cookies, trust_env=False).json()["id"]
        == ada.id
    )
    assert (ada.get("/api/me").status_code, other.get("/api/me").status_code) == (200, 401)
    server.http.cookies.clear()
    assert server.http.post("/device", data={"code": code}).status_code == 404


@pytest.mark.parametrize("ending", ["time", "sign-out", "bar", "use"])
async def test_a_pass_ends(db, ending, monkeypatch):
    if ending == "time":
        monkeypatch.setattr(passes, "MINUTES", -1)
    async with Hall.open(Settings(db=db), serving=False) as hall:
        (player, token), accounts = await hall.players.add("Ada"), Accounts(hall)
        code = await passes.make(hall, caller := Caller(player, await accounts.token(token)))
        if ending == "sign-out":
            await accounts.sign_out(caller, abandon=True)
        elif ending == "bar":
            await Sweeper(hall).bar(player.id)
        codes = await asyncio.gather(*(code_of(passes.use(hall, code)) for _ in range(3)))
        assert codes.count("no_such_pass") == 3 - (ending == "use")


@pytest.fixture(scope="module")
def owner(server):
    player = server.player("Olive")
    assert parlour("host", "owner", player.id, "--db", server.db).returncode == 0
    return player


def test_a_bar_shuts_a_player_out_until_it_is_lifted(server, owner):
    ada, bo = member(server), server.player("Bo")
    match_id, path = ada.create("tictactoe"), f"/owner/players/{ada.id}"
    bo.join(match_id)
    for nobody in (bo, bot_of(owner)):
        assert send(nobody, path, action="bar", sure="yes").status_code == 403
        assert send(nobody, f"/owner/tables/{match_id}").status_code == 403
    assert send(owner, f"/owner/players/{owner.id}", action="bar", sure="yes").status_code == 409
    assert send(owner, path, action="bar").status_code == ada.get("/api/me").status_code == 200

    with ada.live(match_id) as live:
        live.receive()
        assert send(owner, path, action="bar", sure="yes").status_code == 303
        assert error_on(live) == "bad_token"
    assert ada.get("/api/me").status_code == 401
    assert refusal(sign_in(server, ada.login)) == (403, "barred")
    assert bo.match(match_id)["result"]["winners"] == [1]

    send(owner, path, action="unbar", sure="yes")
    assert on_another_device(ada).match(match_id)["seat"] == 0


def press(page, name, role="button"):
    assert_accessible(page)
    page.get_by_role(role, name=name).first.click()


def test_an_owner_renames_a_player_and_closes_their_table(server, owner, browse):
    rude = server.player("<b>Rude</b>")
    rude.create("hangman", options={"bet": 40})
    page = browse(server, owner)
    page.get_by_role("link", name="players and tables").click()
    page.get_by_label("Name, login or id").fill("rude")
    press(page, "Find a player")
    press(page, "<b>Rude</b>", "link")
    page.get_by_label("New name").fill("Polite")
    press(page, "Rename")
    press(page, "Yes, rename")
    expect(page.get_by_role("heading", name="Polite")).to_be_visible()
    press(page, "Hangman", "link")
    press(page, "Close the table")
    expect(page.get_by_text("The table is closed")).to_be_visible()
    assert rude.get("/api/me").json() == {"id": rude.id, "name": "Polite", "chips": 1000}


def test_a_guest_types_a_code_on_a_phone_and_erases_the_account_there(server, browse):
    laptop = browse(server, ada := server.player("Ada"), "/account")
    press(laptop, "Get a link and a code")
    code = laptop.locator("#code").inner_text()
    assert_accessible(laptop)
    phone = browse(server, path="/sign-in", viewport=PHONE, color_scheme="dark")
    press(phone, "Use a code", "link")
    phone.get_by_label("Code").fill(code)
    press(phone, "Continue")
    press(phone, "Play as Ada")
    phone.get_by_role("link", name="Account").click()
    press(phone, "Erase your account", "link")
    expect(phone.get_by_text("Text inside stored moves")).to_be_visible()
    phone.get_by_label("I understand").check()
    press(phone, "Erase my account")
    expect(phone.get_by_role("heading", name="Your account is erased")).to_be_visible()
    assert ada.get("/api/me").status_code == 401
