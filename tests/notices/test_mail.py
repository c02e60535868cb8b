"""Email and forgotten passwords, from a real server to a real mail server on loopback."""

import ssl
import subprocess
from contextlib import closing

import pytest
from aiosmtpd.smtp import AuthResult

from parlour.engine import ORIGINAL
from parlour.hall.errors import Refused
from parlour.hall.settings import InvalidSettings
from parlour.web import App, Settings
from parlour.web.site.notices.checking import check_settings, is_mailbox
from parlour.web.site.notices.links import Claim
from parlour.web.site.notices.office import office_of, was_sent
from tests import needs
from tests.notices.conftest import PUBLIC
from tests.notices.helpers import PASSWORD, account, form, on_sqlite, wait_for
from tests.notices.stand_ins import MailServer

pytestmark = pytest.mark.slow


def ask(player, email=None, password=PASSWORD):
    email = email or f"{player.id}@example.com"
    return form(player, "/notices/mail", email=email, password=password).status_code


def token_in(mail):
    assert mail.links[0].startswith(PUBLIC + "/")
    return mail.links[0].partition("token=")[2]


def confirmed(site, inbox):
    ada = account(site)
    assert ask(ada) == 303
    token = token_in(inbox.next())
    assert site.http.get("/notices/confirm", params={"token": token}).status_code == 200
    assert ada.id not in ada.get("/notices").text
    sent = {"token": token, "notices": "yes"}
    assert [site.http.post("/notices/confirm", data=sent).status_code for _ in "12"] == [200, 410]
    return ada


def test_a_confirmed_address_gets_notices_until_one_click(site, inbox):
    ada = confirmed(site, inbox)
    match_id = wait_for(ada)
    mail = inbox.next()
    assert (mail.recipients, mail["from"]) == ([mail["to"]], "Café Royal <games@games.example>")
    assert mail["subject"] == "It is your turn in Tic-tac-toe."
    assert mail["message-id"].endswith("@games.example>")
    match, stop = mail.links
    assert match == f"{PUBLIC}/matches/{match_id}" and f"List-Unsubscribe: <{stop}>\r\n" in mail.raw
    waiting = f"/matches/{ada.create('tictactoe')}"
    assert "Tell me when it is my turn" not in ada.get(waiting).text
    click = dict([mail["list-unsubscribe-post"].split("=")])
    reply = site.http.post(stop.removeprefix(PUBLIC), data=click, headers={"origin": "null"})
    assert reply.status_code == 200 and "no notices are sent" in ada.get("/notices").text
    assert "Tell me when it is my turn" in ada.get(waiting).text
    wait_for(ada)
    form(ada, "/notices/mail/on")
    later = wait_for(ada)
    assert inbox.next().links[0].endswith(later)


def test_a_change_needs_the_password_and_links_are_limited(site, inbox):
    ada, bo = account(site), site.player()
    assert (
        ask(ada, password="not the password")
        == form(ada, "/notices/mail/remove").status_code
        == 403
    )
    assert ask(ada, "a@example.com\r\nBcc: b@example.com") == 422
    assert [ask(ada, f"{ada.id}+{n}@example.com") for n in range(3)] == [303] * 3
    assert ask(ada, f"other{ada.id}@example.com") == ask(bo, f"{ada.id}@EXAMPLE.com") == 429
    assert len({inbox.next()["to"] for _ in range(3)}) == 3


def test_a_forgotten_password_is_reset_once_and_every_session_ends(site, inbox):
    ada, elsewhere = confirmed(site, inbox), {"host": "elsewhere.example"}
    logins = ["nobody", account(site).login, ada.login]
    replies = [site.http.post("/forgot", data={"login": x}, headers=elsewhere) for x in logins]
    assert {(x.status_code, x.headers["location"]) for x in replies} == {(303, "/forgot?sent=yes")}
    token = token_in(inbox.next())
    assert site.http.get("/reset", params={"token": token}).status_code == 200
    assert site.http.post("/notices/confirm", data={"token": token}).status_code == 410
    tries = [
        (token + "a", "the new one"),
        (token, "short"),
        (token, "the new one"),
        (token, PASSWORD),
    ]
    replies = [site.http.post("/reset", data={"token": x, "password": y}) for x, y in tries]
    assert [each.status_code for each in replies] == [410, 422, 200, 410]
    assert ada.get("/api/me").status_code == 401
    site.http.post(
        "/api/sign-in", json={"login": ada.login, "password": "the new one"}
    ).raise_for_status()


@on_sqlite
def test_a_link_ends_with_the_address_that_it_went_to(site, inbox):
    ada = confirmed(site, inbox)
    site.http.post("/forgot", data={"login": ada.login})
    token = token_in(inbox.next())
    assert form(ada, "/notices/mail/remove", password=PASSWORD).status_code == 303
    for each in (token, "", "é.é", "W10.a"):
        assert site.http.get("/reset", params={"token": each}).status_code == 410


async def test_a_link_runs_out(tmp_path):
    app = App(Settings(db=str(tmp_path / "db")), [])
    async with app.running():
        hall, old = app._site.hall, Claim("ada", ends=1)
        with pytest.raises(Refused, match="too old"):
            old.check(old.token(hall, "reset"), hall, "reset")


@pytest.mark.parametrize(
    ("scheme", "offered", "is_trusted"),
    [
        ("smtps", "ssl_context", True),
        ("smtps", "ssl_context", False),
        ("smtp", "tls_context", True),  # This is STARTTLS.
        ("smtp", "tls_context", False),
        ("smtp", None, False),
    ],
)
async def test_the_password_goes_only_to_a_trusted_server(
    tmp_path, monkeypatch, scheme, offered, is_trusted
):
    # The stand-in is on loopback, to which plain text would be allowed.
    monkeypatch.setattr("parlour.web.site.notices.couriers.mail._THIS_COMPUTER", ())
    key, certificate, logins = tmp_path / "key", tmp_path / "certificate", []
    made = "req -x509 -newkey ed25519 -nodes -subj /CN=mail -addext subjectAltName=IP:127.0.0.1"
    command = [needs.program("openssl"), *made.split(), "-keyout", key, "-out", certificate]
    subprocess.run(command, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    if is_trusted:
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))

    def let_in(server, session, envelope, mechanism, given):
        logins.append(given.password)
        return AuthResult(success=True)

    options = {offered: tls} if offered else {}
    with closing(MailServer(**options, authenticator=let_in, auth_require_tls=False)) as own:
        mail = {"smtp_url": f"{scheme}://me:a%2Fb@127.0.0.1:{own.port}", "mail_from": "a@b.example"}
        app = App(Settings(db=str(tmp_path / "db"), public_url=PUBLIC, **mail), [])
        async with app.running():
            courier = await office_of(app._site).mail()
            assert await was_sent(courier.send("b@example.com", ORIGINAL, ["A", "B"])) == is_trusted
    assert logins == [b"a/b"] * is_trusted


@pytest.mark.parametrize(
    ("wrong", "named"),
    [
        ({"public_url": None}, "public_url"),
        ({"smtp_url": "smtp://me:hush/hush@mail.example"}, "smtp_url"),
        ({"mail_from": "a@example.com\nBcc: b@example.com"}, "mail_from"),
        ({"notice_webhook": "chat.example/hush"}, "notice_webhook"),
        ({"push_services": ["https://push.example/a"]}, "push_services"),
    ],
)
def test_a_wrong_setting_is_named_and_no_secret_is_quoted(wrong, named):
    good = {
        "public_url": PUBLIC,
        "smtp_url": "smtp://me:hush@mail.example",
        "mail_from": "a@b.example",
    }
    with pytest.raises(InvalidSettings, match=named) as raised:
        check_settings(Settings(**good | wrong), True)
    assert "hush" not in str(raised.value)


def test_a_mailbox_is_one_plain_address():
    assert is_mailbox("o'neil.a+games@mail.example.com")
    for text in (
        "a@b.example\n",
        "a@b.example,c@d.example",
        "=?utf-8?q?=0A?=@b.example",
        "a@[::1]",
    ):
        assert not is_mailbox(text)
