"""The host's commands, each beside a running server."""

import re

import pytest
from typer.testing import CliRunner

from parlour.cli.host import app
from tests.accounts.people import bot_of, member, on_another_device, sign_in
from tests.serving import parlour, refusal


@pytest.fixture
def host(server):
    def run(*args, status=0):
        result = CliRunner().invoke(app, [*map(str, args), "--db", str(server.db)])
        assert result.exit_code == status, result.output
        assert result.exception is None or isinstance(result.exception, SystemExit)
        return result.output

    return run


def test_a_grant_is_in_the_statement_and_can_be_taken_back(server, host):
    ada = member(server)
    assert host("grant", ada.login.upper(), 2500) == "Gave 2,500 chips to Ada, who now has 3,500.\n"
    assert "only 3,500" in host("grant", ada.id, 3501, "--take-back", status=1)
    assert "1 to 1,000,000,000,000" in host("grant", ada.id, 10**30, status=1)
    host("grant", ada.id, 0, status=2)
    host("grant", ada.id, 500, "--take-back")
    movements = ada.get("/api/me/statement").json()["movements"]
    assert [(each["reason"], each["balance"]) for each in movements] == [
        ("taken_back", 3000),
        ("grant", 3500),
        ("welcome", 1000),
    ]


def test_a_name_is_never_acted_on_but_leads_to_the_id(server, host):
    first, second = server.player("Émile Zed"), server.player("émile zed")
    advice = host("grant", "ÉMILE ZED", 5, status=1)
    assert first.id in advice and second.id in advice
    assert first.chips == second.chips == 1000
    host("grant", second.id, 5)
    assert [line.split()[:2] for line in host("players", "émile z").splitlines()] == [
        ["ID", "CHIPS"],
        [second.id, "1,005"],
        [first.id, "1,000"],
    ]
    assert "There are more" in host("players", "--limit", 1)
    assert host("players", "no such name") == "No players found.\n"
    assert "No player has" in host("grant", "\udcff", 5, status=1)


def test_a_reset_gives_a_new_password_and_ends_every_session(server, host):
    ada = member(server)
    phone, bot = on_another_device(ada), bot_of(ada)
    said = host("reset-password", ada.login)
    assert "Sessions ended: 2. Bots' tokens kept: 1." in said
    assert refusal(ada.get("/api/me")) == refusal(phone.get("/api/me")) == (401, "bad_token")
    assert refusal(sign_in(server, ada.login)) == (401, "wrong_password")
    assert on_another_device(ada, re.search("Password: (.+)", said)[1]).chips == bot.chips


def test_a_guest_who_lost_their_browser_is_given_a_login(server, host):
    guest = server.player()
    assert "--login" in host("reset-password", guest.id, status=1)
    assert "Someone has" in host(
        "reset-password", guest.id, "--login", member(server).login, status=1
    )
    assert guest.chips == 1000
    said = host("reset-password", guest.id, "--login", "Found.Again")
    assert (
        sign_in(server, "found.again", re.search("Password: (.+)", said)[1]).json()["id"]
        == guest.id
    )


def test_a_void_returns_the_stake_once_and_an_open_socket_hears_of_it(server, host):
    ada = server.player()
    match_id = ada.create("hangman", options={"bet": 120})
    assert match_id in host("matches")
    (row,) = host("matches", "--player", ada.id).splitlines()[1:]
    assert re.fullmatch(rf"{match_id} +hangman +playing +[\d :-]+ 120 +Ada", row)

    with ada.live(match_id) as live:
        assert live.receive()["status"] == "playing"
        run = parlour("host", "void", f"{server.url}/matches/{match_id}", "--db", server.db)
        assert "Returned 120 chips to Ada." in run.stdout, run.stderr
        heard = live.receive()
    assert (heard["status"], heard["called_off"]) == ("done", "void")
    assert refusal(ada.move(match_id, "letter", letter="e")) == (409, "game_over")
    assert "over" in host("void", match_id, status=1)
    assert ada.chips == 1000
    assert match_id not in host("matches")
    assert match_id in host("matches", "--finished", "--player", ada.id)
    assert "no match" in host("void", "nothing", status=1)


def test_a_mistyped_database_is_not_created(tmp_path):
    result = CliRunner().invoke(app, ["players", "--db", str(tmp_path / "typo.db")])
    assert result.exit_code == 1 and "no database" in result.output
    assert not list(tmp_path.iterdir())
