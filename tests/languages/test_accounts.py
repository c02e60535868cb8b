"""The pages of accounts, notices and owners, in the made-up languages."""

from contextlib import closing

import pytest

from tests.accounts.people import PASSWORD, lose, member
from tests.languages.made_up import LONG, MIRRORED, assert_translated, config_for, visit
from tests.notices.conftest import PUBLIC
from tests.notices.helpers import form
from tests.notices.stand_ins import MailServer
from tests.serving import Server, parlour


@pytest.fixture(scope="module")
def inbox():
    with closing(MailServer()) as mail:
        yield mail


@pytest.fixture(scope="module")
def site(tmp_path_factory, inbox):
    folder = tmp_path_factory.mktemp("accounts")
    config = f"""{config_for(folder)}
    starting_chips = 200
    public_url = "{PUBLIC}"
    smtp_url = "smtp://127.0.0.1:{inbox.port}"
    mail_from = "games@games.example"
    """
    with Server(folder, "--unlimited", config=config) as server:
        yield server


@pytest.fixture(scope="module")
def owner(site):
    player = member(site, "Ида")
    parlour("host", "owner", player.id, "--db", site.db, check=True)
    return player


def checker(page, *content):
    """Gives a function that checks each path, or with none the page as it is."""

    def check(*paths):
        for path in paths or [None]:
            page.goto(path) if path else page.wait_for_load_state()
            page.evaluate("document.querySelectorAll('details').forEach((x) => (x.open = true))")
            assert_translated(page, *content)

    return check


def send(page, button, **fields):
    for name, value in fields.items():
        page.fill(f"#{name}", value)
    with page.expect_navigation():
        page.locator(button).first.click()


def play(ada, bob):
    match_id = ada.create("tictactoe")
    bob.join(match_id)
    for player, cell in zip([ada, bob] * 3, [0, 3, 1, 4, 2], strict=False):
        player.move(match_id, "mark", cell=cell)
    return match_id


@pytest.mark.parametrize("language", [LONG, MIRRORED])
def test_a_guests_pages(site, browse, language):
    guest = site.player("Гость")
    lose(guest, 50, 50)
    guest.create("tictactoe")
    page = visit(browse, site, language, guest, "/account")
    check = checker(page)
    check()
    send(page, "[action$=login] button", login="!", password=PASSWORD)
    check()
    send(page, "[action$=device] button")
    check()
    code = page.inner_text("#code")
    check("/sign-in", "/chips", "/leaderboard", "/account/erase", "/forgot", "/device?code=1")
    check(f"/device?code={code}", "/notices/stop?token=1", "/reset?token=1")


def test_a_members_pages_name_an_erased_player_in_the_readers_language(site, inbox, browse):
    ada, bob = member(site, "Ада"), member(site, "Боб")
    match_id = play(ada, bob)
    erasing = {"json": {"password": PASSWORD}, "headers": bob.headers}
    site.http.request("DELETE", "/api/me", **erasing).raise_for_status()
    assert ada.match(match_id)["players"][1]["name"] == "Former player"
    page = visit(browse, site, MIRRORED, ada, "/account?done=password")
    check = checker(page, ada.login)
    send(page, "[action$=tokens] button", label="Бот")
    check()
    check("/history", "/leaderboard?game=tictactoe", f"/matches/{match_id}", "/notices")

    ada.headers["accept-language"] = MIRRORED
    form(ada, "/notices/mail", email=f"{ada.id}@example.com", password=PASSWORD)
    mail = inbox.next()
    assert mail["subject"].startswith("⟦")
    check = checker(page, f"{ada.id}@example.com")
    check(mail.links[0].removeprefix(PUBLIC))
    send(page, "main button")
    check("/notices?done=stopped")


def test_an_owners_pages(site, owner, browse):
    guest = site.player("Гость")
    match_id, there = guest.create("tictactoe"), f"/owner/players/{guest.id}"
    page = visit(browse, site, LONG, owner, there)
    check = checker(page, guest.id, "/content", "/quiz/sets")
    check()
    send(page, "[value=bar]")
    check()
    check(f"/owner?search={guest.id}&table=1", f"/owner/tables/{match_id}")

    check("/content", "/content/trivia", "/content/hangman")
    sheet = b"phrase\nthe cat sat\n"
    page.set_input_files("#file", {"name": "я.csv", "mimeType": "text/csv", "buffer": sheet})
    check = checker(page, "the cat sat", "я.csv", "ascii", "tier", "phrase", "short")
    send(page, "[action$=import] button")
    check()
    send(page, "[name=confirm]")
    check()
    check("/content/hangman?done=undone")
