"""The owners' page, beside the matches that draw on it."""

import io

import openpyxl
import pytest
from playwright.sync_api import expect

from parlour.cli import host
from tests.browsing import PHONE, assert_accessible
from tests.content.commands import Host
from tests.games.quiz.test_served import dealt
from tests.games.trivia.banks import run
from tests.serving import Server, refusal

pytestmark = pytest.mark.slow

HEBREW = "שלום לכל העיר"


@pytest.fixture(scope="module")
def room(tmp_path_factory):
    config = "[hangman]\nstarter_bank = false"
    with Server(tmp_path_factory.mktemp("room"), "--unlimited", config=config) as server:
        yield server


@pytest.fixture(scope="module")
def owner(room):
    """Ask for it before the browser, whose loop would be in the command's way."""
    return owner_of(room)


def owner_of(room):
    player = room.player()
    assert "is an owner" in run(host.app, "owner", player.id, "--db", room.db).output
    return player


def test_only_owners_get_in(room):
    stranger, owner = room.player(), owner_of(room)
    reads = ["/content", "/content/trivia", "/content/trivia/export"]
    assert [owner.get(path).status_code for path in reads] == [200] * 3
    assert owner.id in run(host.app, "owner", "--db", room.db).output
    bot = {"authorization": f"Bearer {owner.post('/api/me/tokens', label='bot').json()['token']}"}
    assert refusal(room.http.get(reads[2], headers=bot)) == (403, "bot_token")
    assert room.http.get(reads[2]).status_code == 401
    big = {"file": ("big.csv", b"x" * 5_000_001)}
    assert room.http.post(f"{reads[1]}/import", files=big, headers=owner.headers).status_code == 413
    bare = {"file": ("a.csv", b"question,correct,wrong\nWho?,Ada,Bo")}
    reply = room.http.post(f"{reads[1]}/import", files=bare, headers=owner.headers)
    assert reply.status_code == 422 and "or say which in the form below." in reply.text
    run(host.app, "owner", owner.id, "--take-back", "--db", room.db)
    for player in (stranger, owner):
        replies = [*map(player.get, reads)]
        replies += [player.post(f"/content/trivia/{each}") for each in ("import", "remove", "undo")]
        assert {*map(refusal, replies)} == {(403, "not_an_owner")}
        assert "/content" not in player.get("/").text


def test_a_sheet_of_known_questions_plays_in_its_own_order(owner, room, tmp_path):
    rows = [f"easy,Is it {n}?,Yes,No,Never" for n in range(3)]
    terminal = Host(tmp_path, room.db)
    for name, order in (("a.csv", rows), ("b.csv", rows[1:]), ("a.csv", rows[::-1])):
        terminal.sheet(*order, name=name)
        match = owner.create("quiz", seats=9, seated=False, options={"file": name})
        assert room.player().post(f"/api/matches/{match}/join").is_success
        assert owner.post(f"/api/matches/{match}/start").is_success
        assert [each["text"] for each in dealt(room, match)] == [r.split(",")[1] for r in order]


def test_the_page_asks_for_the_columns_and_then_for_the_reading(owner, browse, room):
    page = browse(room, owner, "/content", viewport=PHONE)
    expect(page.get_by_role("link", name="/quiz/sets")).to_be_visible()
    page.get_by_role("link", name="Trivia").click()
    rows = [f"¿Cuál vuela {n}?;Vaca;Abeja;Pez;1" for n in range(8)]
    data = "\n".join(["pregunta;opción 1;opción 2;opción 3;clave", *rows]).encode()
    page.get_by_label("File").set_input_files({"name": "es.csv", "mimeType": "", "buffer": data})
    page.get_by_role("button", name="Preview").click()
    for number, part in enumerate(["question", "options", "options", "options", "correct"], 1):
        page.get_by_label(f"Column {number}").select_option(part)
    assert_accessible(page)
    page.get_by_label("Difficulty, where").select_option("hard")
    page.get_by_role("button", name="Use these columns").click()

    expect(page.get_by_role("region", name="counting from 1")).to_contain_text("correct Vaca")
    reading = page.get_by_role("region", name="counting from 0")
    expect(reading).to_contain_text("correct Abeja")
    assert_accessible(page)
    reading.get_by_role("button").click()
    expect(page.get_by_text("And 3 more rows.")).to_be_visible()
    expect(page.get_by_text("Anyone here can meet these questions")).to_be_visible()
    assert "Abeja" not in owner.get("/content/trivia/export").text
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Imported: es.csv")
    sheet = openpyxl.load_workbook(
        io.BytesIO(owner.get("/content/trivia/export", xlsx=True).content)
    )
    assert [row[3] for row in sheet.active.values if row[0] == "hard"] == ["Abeja"] * 8


def test_an_owner_previews_imports_plays_removes_and_undoes(owner, browse, room):
    page = browse(room, owner, viewport=PHONE)

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def deal(tier):
        return owner.post("/api/matches", game="hangman", options={"tier": tier})

    page.get_by_role("link", name="manage the games' content").click()
    page.get_by_role("link", name="Hangman").click()
    data = f"{HEBREW}\n<img src=x onerror=fail()> Łódź Straße\nShort".encode()
    page.get_by_label("File").set_input_files({"name": "a.txt", "mimeType": "", "buffer": data})
    press("Preview")
    expect(page.get_by_text("Line 3: it has 5 characters")).to_be_visible()
    assert_accessible(page)
    page.get_by_label("Encoding").fill("latin-1")
    press("Import")  # It was not previewed in that encoding, so it is now.
    expect(page.get_by_role("heading", level=1)).to_have_text("Preview: a.txt")
    assert refusal(deal("short")) == (422, "empty_bank")
    page.get_by_label("Encoding").fill("")
    press("Preview again")
    press("Import")
    expect(page.get_by_role("heading", level=1)).to_have_text("Imported: a.txt")

    for tier, keys, turned in (("medium", "łßıø", "ISOOILŁÓSß"), ("short", "ם", "ם")):
        # Keys count once the scripts have run, with or without the socket.
        page.goto(f"/matches/{deal(tier).json()['id']}", wait_until="domcontentloaded")
        for key in keys:
            page.locator("body").dispatch_event("keydown", {"key": key})
        expect(page.locator(".tile.turned")).to_have_text([*turned])
    first, *_, last = (
        each.bounding_box()["x"] for each in page.locator(".word").first.locator(".tile").all()
    )
    assert first > last

    page.goto("/content/hangman?search=STRASSE")
    page.get_by_label("<img src=x onerror=fail()>").check()
    assert_accessible(page)
    press("Remove those ticked")
    expect(page.get_by_role("heading", name="Found: 0")).to_be_visible()
    assert refusal(deal("medium")) == (422, "empty_bank")
    assert owner.get("/content/hangman/export").content.decode("utf-8-sig") == f"{HEBREW}\n"
    for left in (2, 0):  # First the removal is taken back, and then the import.
        page.get_by_text("Take it back…").click()
        press("Take it back")
        expect(page.get_by_role("heading", name=f"Imported phrases: {left}")).to_be_visible()
    assert refusal(deal("short")) == (422, "empty_bank")

    for last in ("Look before you leap", "Haste makes waste"):
        data = f"Red herring\nBlue Monday\n{last}".encode()
        page.goto("/content/hangman")
        page.get_by_label("File").set_input_files({"name": "b.txt", "mimeType": "", "buffer": data})
        press("Preview")
        press("Import")
    page.get_by_label("Look before you leap").check()
    press("Remove those ticked")
    expect(page.get_by_role("heading", name="Imported phrases: 3")).to_be_visible()
