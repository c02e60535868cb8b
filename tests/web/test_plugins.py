"""Games from outside the package, and a server with none of its own."""

import json
import os
import re
import shutil
from pathlib import Path

import httpx
import msgspec
import pytest
from jinja2 import TemplateNotFound

from parlour.engine.rules.finding import find_game
from parlour.hall.errors import BrokenPlugin
from parlour.hall.hall import Hall
from parlour.hall.settings import Settings
from parlour.plugin import Document, House, Refused, Seat
from parlour.web import App
from parlour.web.site.problems import as_refusal
from tests.serving import Server, parlour

RIDDLES = Path(__file__).parents[1] / "outside_game/riddles"
SOURCE = Path(__file__).parents[2] / "src/parlour"
BUNDLED = re.compile(
    r"hangman|trivia|quiz|splendor|hopper|tictactoe|games[./]escape|/escape\b", re.I
)


def copy_of_riddles(folder, name="riddles", **edits):
    """`edits` has a pair of old and new text for each module that is to differ."""
    package = Path(shutil.copytree(RIDDLES, folder / name))
    edits = {"rules": ('Game(\n    "riddles"', f'Game(\n    "{name}"'), **edits}
    for module, (old, new) in edits.items():
        path = package / f"{module}.py"
        assert old in path.read_text()
        path.write_text(path.read_text().replace(old, new))
    return package


def installed(folder, **edits):
    """The variables under which the game is installed, with the files that pip would leave."""
    copy_of_riddles(folder, **edits)
    (info := folder / "riddles-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: riddles\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[parlour.games]\nriddles = riddles.rules:game\n")
    return {"PYTHONPATH": os.pathsep.join([str(folder), os.environ.get("PYTHONPATH", "")])}


@pytest.mark.slow
def test_an_installed_game_has_a_command_content_a_setting_a_page_and_a_socket(tmp_path):
    env = installed(tmp_path / "site")
    (tmp_path / "mine.txt").write_text("What runs and has no legs? | water\nNo answer\n")
    done = parlour("riddles", "import", "mine.txt", cwd=tmp_path, env=os.environ | env)
    assert "Line 2: it has no answer.\nAdded 1, already had 0, refused 1." in done.stdout

    with Server(tmp_path, config='[riddles]\nheading = "Tea & riddles"', env=env) as server:
        assert 'href="/riddles"' in server.http.get("/").text
        assert "<h1>Tea &amp; riddles</h1>" in server.http.get("/riddles").text
        path = server.http.post("/riddles").json()["socket"]
        with server.socket(path.rpartition("/")[0] + "/a-stranger") as socket:
            socket.recv(20)
            socket.send("water")
            assert json.loads(socket.recv(20))["code"] == "not_your_seat"
        with server.socket(path) as socket:
            heard = [json.loads(socket.recv(20))]
            for guess in ("wind", "water"):
                socket.send(guess)
                heard.append(json.loads(socket.recv(20)))
    assert heard[0]["view"]["question"] == "What runs and has no legs?"
    assert [(each["view"]["tries"], each["status"]) for each in heard[1:]] == [
        (2, "playing"),
        (2, "done"),
    ]
    assert parlour("audit", cwd=tmp_path, env=os.environ | env).returncode == 0


@pytest.mark.slow
def test_a_plugin_that_fails_to_load_is_named_and_costs_no_other_game(tmp_path):
    env = installed(tmp_path / "site", plugin=("import secrets", "import no_such_thing"))
    message = "The plugin of riddles, .plugin:plugin, failed to load. ModuleNotFoundError"
    with Server(tmp_path, env=env) as server:
        assert message in server.log
        assert server.http.get("/riddles").status_code == 404
        assert server.http.get("/escape").status_code == 200
    done = parlour("riddles", "import", "mine.txt", cwd=tmp_path, env=os.environ | env)
    assert done.returncode and message in done.stderr and "Traceback" not in done.stderr
    with pytest.raises(BrokenPlugin, match=re.escape(message)):
        App(games=[tmp_path / "site/riddles"])


@pytest.mark.slow
def test_an_installed_plugin_that_wants_a_taken_path_is_left_out(tmp_path):
    env = installed(tmp_path / "site", plugin=('@get("/riddles")', '@get("/api/me")'))
    with Server(tmp_path, env=env) as server:
        assert "of riddles and Parlour itself both want GET /api/me" in server.log
        assert server.player().chips == 1000


def test_two_plugins_that_want_one_path_are_both_named(tmp_path):
    games = [copy_of_riddles(tmp_path), copy_of_riddles(tmp_path, "jokes")]
    with pytest.raises(BrokenPlugin, match="of jokes and the plugin of riddles both want GET /rid"):
        App(games=games)


def test_a_plugin_cannot_take_one_of_parlours_own_paths(tmp_path):
    game = copy_of_riddles(tmp_path, plugin=('@get("/riddles")', '@get("/api/me")'))
    with pytest.raises(BrokenPlugin, match="of riddles and Parlour itself both want GET /api/me"):
        App(games=[game])


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        ((" -> dict[str, str]:", ":"), r"route that will not do: .*plugin\.deal"),
        ((r"/([\w-]+)/([\w-]+)", "/{id:str}"), "riddles has a path .* has 0 groups"),
    ],
)
def test_a_handler_that_could_never_run_is_named_at_the_start(tmp_path, edit, message):
    with pytest.raises(BrokenPlugin, match=message):
        App(games=[copy_of_riddles(tmp_path, plugin=edit)])


async def test_misuse_of_the_house_is_named_and_stores_nothing(tmp_path):
    game = find_game(RIDDLES)

    class Weight(msgspec.Struct):
        grams: int

    async def watcher(match): ...

    async with Hall.open(Settings(db=str(tmp_path / "parlour.db")), [game]) as hall:
        house, good = House(hall, game), ("weights", "egg", Weight(60))
        for misuse, message in (
            (house.add_content([good, ("weights", "pea", Weight("1"))]), r"'pea' .*\$\.grams"),
            (house.documents.change([Document("note/1", "a", "text")]), "bodies are bytes"),
            (house.matches.create(["Ada"]), "a list of Seats"),
            (house.matches.create([Seat("ada", "Ada")] * 2), "a holder of its own"),
            (house.matches.watch("any", watcher), "a plain function"),
        ):
            with pytest.raises(BrokenPlugin, match=message):
                await misuse
        assert await house.add_content([good]) == {"weights": 1}
        assert await house.documents.list("note/1") == {}


def test_a_missing_template_is_named_in_the_log(caplog):
    assert as_refusal(TemplateNotFound("front.html")).status == 500
    assert "front.html" in caplog.text


def test_a_plugin_cannot_open_paths_that_are_not_its_own(tmp_path):
    game = copy_of_riddles(tmp_path, plugin=('home="/riddles"', 'open_paths="/api/.*"'))
    with pytest.raises(BrokenPlugin, match=r"riddles would open .*/api/.*of Parlour itself"):
        App(games=[game])


async def test_a_plugin_is_shown_nothing_of_another_games_match(tmp_path):
    riddles, jokes = find_game(RIDDLES), find_game(copy_of_riddles(tmp_path, "jokes"))
    async with Hall.open(Settings(db=str(tmp_path / "parlour.db")), [riddles, jokes]) as hall:
        own, other = House(hall, riddles).matches, House(hall, jokes).matches
        match = await own.create([Seat("ada", "Ada")])
        match = await own.move(match.id, "ada", {"type": "guess", "text": "wind"}, "first")
        for attempt in (
            lambda: other.get(match.id),
            lambda: other.create([Seat("bo", "Bo")], id=match.id),
            lambda: other.move(match.id, "ada", {"type": "guess", "text": "piano"}),
            lambda: other.move(match.id, "ada", {"type": "guess", "text": "wind"}, "first"),
            lambda: other.join(match.id, Seat("bo", "Bo")),
            lambda: other.cancel(match.id),
            lambda: other.watch(match.id, print),
        ):
            with pytest.raises(Refused) as refused:
                await attempt()
            assert refused.value.status == 404
        assert (await other.peek(match.id), await other.forget_steps(match.id, 9)) == (None, 0)
        assert (await own.peek(match.id)).revision == match.revision


async def test_with_the_bundled_games_left_out_the_server_runs_and_names_none(tmp_path):
    app = App(Settings(db=str(tmp_path / "parlour.db")), games=[RIDDLES])
    client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://127.0.0.1")
    async with app.running(), client:
        for path in ("/", "/riddles", "/api/games", "/openapi.json", "/metrics"):
            reply = await client.get(path)
            assert (path, reply.status_code, BUNDLED.findall(reply.text)) == (path, 200, [])
        for path in ("/escape", "/hopper", "/game"):
            assert (await client.get(path)).status_code == 404
        games = msgspec.json.decode((await client.get("/api/games")).content)
        assert [game["name"] for game in games] == ["riddles"]


def test_no_file_of_the_server_names_a_bundled_game():
    rooms = ("cli", "hall", "plugin", "store", "web")
    files = [path for room in rooms for path in (SOURCE / room).rglob("*.*")]
    files = [path for path in files if path.suffix in (".py", ".html", ".js", ".css", ".sql")]
    files = [path for path in files if path.parent.name != "migrations"]  # They mend stored data.
    assert len(files) > 100
    assert [path.name for path in files if BUNDLED.search(path.read_text("utf-8"))] == []
