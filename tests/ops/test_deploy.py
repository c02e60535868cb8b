"""From a game's folder to a site behind HTTPS."""

import json
import re
import subprocess
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from parlour.deploying.plan import CannotDeploy, domain_in, site_files
from parlour.engine import find_game, open_waits
from parlour.hall.settings import Settings
from parlour.testing import start
from tests.browsing import PHONE, connected
from tests.ops.image import Image, caddy, files_let_in, free_port
from tests.serving import eventually, parlour

DOMAIN = "tricks.localhost"
SECRETS = ["parlour.db", "parlour.db-wal", ".env", "notes.txt", "tricks/.env", "tricks/old.db"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("author") / "tricks"
    assert parlour("new", folder).returncode == 0
    for name in SECRETS:
        (folder / name).write_text("secret")
    done = parlour("deploy", DOMAIN, cwd=folder)
    assert done.returncode == 0, done.stderr
    return folder


def test_a_new_game_is_played_through_caddy_on_a_site_of_its_own(folder, tmp_path, browse):
    image, port, log = Image(folder, tmp_path), free_port(), tmp_path / "site.log"
    assert image.env["PARLOUR_PUBLIC_URL"] == f"https://{DOMAIN}"
    site = SimpleNamespace(url=f"https://{DOMAIN}:{port}")
    check, serve = map(json.loads, re.findall(r"CMD (\[.*\])", image.dockerfile))
    on_loopback = {
        "PARLOUR_HOST": "127.0.0.1",
        "PARLOUR_PORT": "0",
        "PARLOUR_PUBLIC_URL": site.url,
        "PARLOUR_TRUSTED_PROXIES": image.env["PARLOUR_TRUSTED_PROXIES"] + ",127.0.0.1",
    }
    with image.running(serve, log, **on_loopback):
        inner = eventually(lambda: re.search(r"open at http://([\d.]+:(\d+))", log.read_text()))
        subprocess.run([sys.executable, "-c", check[2].replace("8010", inner[2])], check=True)
        with caddy((folder / "deploy/Caddyfile").read_text(), tmp_path / "caddy", port, inner[1]):
            _play(browse, site)
        with image.running(image.services["backups"]["command"], tmp_path / "backups.log"):
            (backup,) = eventually(lambda: [*tmp_path.glob("backups/parlour-*.db")])
    assert len(log.read_text().splitlines()) == 1, "The server has warned of something."
    audit = parlour("audit", "--db", backup, "--game", folder)
    assert audit.returncode == 0 and "1 match" in audit.stdout, audit.stdout


def _play(browse, site):
    def is_its_own(page):
        assert "Parlour" not in page.content() and page.title().endswith("Tricks")
        assert not re.search("parlour|chip", page.locator("body").inner_text(), re.I)

    ada, sockets = browse(site, ignore_https_errors=True), []
    ada.on("websocket", lambda socket: sockets.append(socket.url))
    is_its_own(ada)
    ada.get_by_label("Your name").fill("Ada")
    ada.get_by_role("button", name="Open a table").click()
    link = connected(ada).locator("#link").input_value()
    assert link.startswith(f"{site.url}/matches/")
    bo = browse(site, path=link, viewport=PHONE, ignore_https_errors=True)
    is_its_own(bo)
    bo.get_by_label("Your name").fill("Bo")
    bo.get_by_role("button", name="Take a seat").click()
    for left in range(5, 0, -1):
        for page in (ada, bo):
            expect(page.locator(".playing-card")).to_have_count(left)
        for page in (ada, bo):
            is_its_own(page)
            connected(page).locator(".playing-card").first.click()
    for page in (ada, bo):
        expect(page.get_by_role("button", name="Rematch")).to_be_visible()
        is_its_own(page)
    assert sockets and all(each.startswith(f"wss://{DOMAIN}") for each in sockets)
    assert all(each["secure"] for each in ada.context.cookies())


@pytest.mark.slow
def test_the_image_holds_the_game_and_no_secret(folder):
    let_in = [each for each in files_let_in(folder) if not each.startswith("deploy/")]
    assert let_in == [f"tricks/{x}" for x in ("__init__.py", "board.css", "board.html", "rules.py")]
    assert "litestar==" in (folder / "deploy/constraints.txt").read_text()


@pytest.mark.slow
def test_no_file_is_replaced_unasked(folder):
    def contents():
        return {x: x.read_bytes() for x in folder.rglob("*") if x.is_file() and x.suffix != ".pyc"}

    with (folder / "parlour.toml").open("a") as settings:
        settings.write("idle_days = 9\n")
    before = contents()
    refused = parlour("deploy", "other.example.org", cwd=folder)
    assert refused.returncode == 1 and "compose.yaml, deploy/Caddyfile" in refused.stderr
    assert contents() == before
    (folder / "compose.yaml").write_text("# Mine")
    (folder / "deploy/constraints.txt").write_text("")
    assert parlour("deploy", "--update", cwd=folder).returncode == 0
    assert contents() == before | {folder / "compose.yaml": b"# Mine"}
    assert parlour("deploy", DOMAIN, "--replace", cwd=folder).returncode == 0
    assert contents() == before


@pytest.mark.slow
def test_the_image_holds_the_hosts_translations_where_the_settings_say(folder, monkeypatch):
    monkeypatch.chdir(folder)
    files = site_files(folder, DOMAIN, Settings(translations="words"))
    assert "!words" in files[".dockerignore"].decode().splitlines()
    with pytest.raises(CannotDeploy, match="write it as words"):
        site_files(folder, DOMAIN, Settings(translations=str(folder / "words")))


@pytest.mark.slow
def test_a_new_game_has_no_deadline_to_cut_a_long_clock_short(folder):
    waits = open_waits(start(find_game(folder), seats=2).match)
    assert [each.deadline for each in waits] == [None]


def test_a_domain_is_read_or_refused():
    assert domain_in("https://Games.Example.org/") == "games.example.org"
    assert domain_in("würfel.example") == "xn--wrfel-kva.example"
    for text in ("games", "10.0.0.1", "a.org:8443", "a.org/play", "a.org {", "a..org", "a.org\n"):
        with pytest.raises(CannotDeploy):
            domain_in(text)
