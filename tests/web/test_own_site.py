"""A site with its own games, name, logo and colour."""

import html
import io
import re

import pytest
from PIL import Image

from parlour.hall.settings import InvalidSettings, Settings
from parlour.web import App
from parlour.web.site.identity.colours import style_sheet
from tests.browsing import PHONE, assert_accessible
from tests.serving import Server, refusal

NAME = "Ada's <Den>"
OWN = f'site_name = "{NAME}"\nsite_colour = "#ffee00"\n'
PAGES = "/ /lobby /join /history /account /sign-in /leaderboard /docs /nowhere /games/tictactoe"
PAGES += " /notices /device /account/erase"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A site that once offered every game, and now offers one. `old` has what was left."""
    with Server(tmp_path_factory.mktemp("site"), "--unlimited") as server:
        ada, bo = server.player("Ada"), server.player("Bo")
        old = server.old = {"ada": ada, "bo": bo}
        old["open"], old["playing"] = (ada.create("splendor", seats=2) for _ in range(2))
        bo.join(old["playing"])
        made = ada.post("/api/escape/events", **server.http.get("/escape/example.json").json())
        teams = ada.post(f"/api/escape/events/{made.json()['id']}/teams", names=["Owls"])
        old["event"] = teams.json()
        server.stop()
        (server.folder / "parlour.toml").write_text(OWN)
        server.flags += ["--only", "tictactoe"]
        yield server.start()


def page_of(site, path, player=None):
    headers = {"accept": "text/html", **(player.headers if player else {})}
    return site.http.get(path, headers=headers, follow_redirects=True)


def words_of(page):
    return html.unescape(re.sub(r"<[^>]*>", " ", page.text))


def unfurled(page):
    found = re.findall(r'property="og:(\w+)" content="([^"]*)"', page.text)
    return {name: html.unescape(text) for name, text in found}


@pytest.mark.slow
class TestOneGame:
    def test_no_page_names_parlour_or_chips_or_another_game(self, site):
        cy = site.player("Cy")
        match = cy.create("tictactoe", bots=["random"])
        for path in [*PAGES.split(), f"/matches/{match}", f"/matches/{match}/screen"]:
            for player in (None, cy):
                page = page_of(site, path, player)
                assert page.status_code == (404 if path == "/nowhere" else 200), path
                assert "Parlour" not in page.text and "<Den>" not in page.text, path
                assert not re.search("parlour|chip|splendor|hangman", words_of(page), re.I), path
        for path in ("/content", "/owner"):
            refused = words_of(page_of(site, path, cy))
            assert cy.id in refused and "parlour" not in refused.lower()
        assert NAME in words_of(page_of(site, "/"))
        assert page_of(site, "/chips", cy).status_code == 404
        described = site.http.get("/openapi.json")
        assert described.json()["info"]["title"] == NAME
        assert not re.search("Parlour|/api/(escape|quiz|hopper)", described.text)

    def test_a_game_that_is_not_offered_is_not_listed_and_cannot_be_made(self, site):
        ada = site.old["ada"]
        assert [each["name"] for each in ada.get("/api/games").json()] == ["tictactoe"]
        for query in ({}, {"status": "playing"}, {"game": "splendor"}):
            listed = ada.get("/api/matches", **query).json()["matches"]
            assert "splendor" not in [each["game"] for each in listed]
        assert refusal(ada.post("/api/matches", game="splendor")) == (404, "no_such_game")
        for path in ("/games/splendor", "/games/splendor/now", "/escape", "/quiz/sets", "/hopper"):
            assert page_of(site, path, ada).status_code == 404, path

    def test_its_matches_can_be_finished_and_read_but_not_played_again(self, site):
        ada, bo, match = (site.old[each] for each in ("ada", "bo", "playing"))
        assert f"/matches/{match}" in page_of(site, "/", ada).text
        assert bo.join(site.old["open"]).json()["status"] == "playing"
        assert bo.post(f"/api/matches/{match}/resign").json()["status"] == "done"
        page = page_of(site, f"/matches/{match}", ada)
        assert "/games/tictactoe?" in page.text
        assert "/rematch" not in page.text and "/games/splendor?" not in page.text
        assert page_of(site, f"/matches/{match}/replay", ada).status_code == 200
        assert refusal(ada.post(f"/api/matches/{match}/rematch")) == (404, "no_such_game")

    def test_a_plugin_keeps_only_the_paths_that_its_matches_need(self, site):
        ada, event = site.old["ada"], site.old["event"]
        team = re.search(r"/escape/team/[\w-]+", str(event))[0]
        assert page_of(site, team).status_code == 200
        assert page_of(site, f"/escape/events/{event['id']}", ada).status_code == 200
        assert ada.post("/api/escape/events", name="Again").status_code == 404
        more = ada.post(f"/api/escape/events/{event['id']}/teams", names=["Larks"])
        assert refusal(more) == (404, "no_such_game")

    def test_a_link_unfurls_with_its_game_and_who_is_waiting(self, site):
        host = site.player('Di "<b>"')
        match = host.create("tictactoe", private=True)
        before = host.match(match)
        page = page_of(site, f"/matches/{match}")
        tags = unfurled(page)
        assert (tags["title"], tags["site_name"]) == ("Tic-tac-toe", NAME)
        assert tags["description"] == 'Di "<b>" is waiting. There is a seat for you.'
        assert tags["url"] == f"{site.url}/matches/{match}"
        picture = Image.open(io.BytesIO(site.http.get(tags["image"]).content))
        assert (picture.format, picture.size) == ("PNG", (1200, 630))
        assert "set-cookie" not in page.headers and host.match(match)["seats"] == before["seats"]
        site.player("Ed").join(match)
        started = unfurled(page_of(site, f"/matches/{match}"))
        assert started["description"] == "This match is being played."

    @pytest.mark.parametrize("scheme", ["light", "dark"])
    def test_the_front_page_is_the_games(self, site, browse, scheme):
        page = browse(site, viewport=PHONE, color_scheme=scheme)
        assert page.locator("h1").inner_text() == "Tic-tac-toe"
        assert page.get_by_role("link", name="Join with a code").is_visible()
        assert_accessible(page)


@pytest.mark.slow
def test_the_logo_is_the_hosts_file_and_chips_show_where_a_game_uses_them(serve, tmp_path):
    Image.new("RGB", (64, 64), "#ff00ff").save(logo := tmp_path / "logo.PNG", "PNG")
    site = serve(config=f"only = ['hangman', 'tictactoe']\nsite_logo = '{logo}'")
    sent = site.http.get("/logo")
    assert (sent.headers["content-type"], sent.content) == ("image/png", logo.read_bytes())
    preview = Image.open(io.BytesIO(site.http.get("/preview.png").content))
    assert preview.getpixel((600, 185)) == (255, 0, 255)
    words = words_of(page_of(site, "/", site.player()))
    assert "1,000 chips" in words and "Hangman" in words and "Splendor" not in words


def _contrast(*colours):
    def luminance(colour):
        parts = [each / 255 for each in bytes.fromhex(colour)]
        linear = [x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in parts]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    darker, lighter = sorted(map(luminance, colours))
    return lighter / darker


def test_every_colour_gives_readable_palettes():
    steps = "05af"
    for colour in (f"#{r}{g}{b}" for r in steps for g in steps for b in steps):
        lines = style_sheet(colour).splitlines()
        light, dark, felt = (dict(re.findall(r"--([\w-]+): #(\w+)", line)) for line in lines)
        for palette in (light, light | dark):
            pairs = [
                (ink, ground)
                for ink in ("ink", "muted", "accent", "good", "bad", "gold")
                for ground in ("ground", "paper", "sunken")
            ]
            pairs += [("on-accent", "accent"), ("on-felt", "felt"), ("brass", "wood")]
            for ink, ground in pairs:
                assert _contrast(palette[ink], palette[ground]) >= 4.5, (colour, ink, ground)
            assert _contrast(felt["muted"], palette["felt"]) >= 4.5
    red, _, blue = bytes.fromhex(re.search(r"--accent: #(\w+)", style_sheet("#00f"))[1])
    assert blue > 2 * red


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ({"only": ["tictacto"]}, "`only` names 'tictacto', but the games are tictactoe"),
        ({"site_logo": "gone.png"}, "no such file"),
        ({"site_logo": __file__}, "must be an SVG, PNG"),
        ({"site_colour": "red; }"}, "six hex digits"),
        ({"site_name": "Two\nlines"}, "one line"),
    ],
)
def test_a_setting_that_will_not_do_is_named(given, said):
    with pytest.raises((InvalidSettings, ValueError), match=said):
        App(Settings(**given), ["tictactoe"])
