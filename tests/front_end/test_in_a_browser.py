"""The example and the ES module, in Chromium, from a second port."""

import contextlib
import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from tests.browsing import PHONE, assert_accessible
from tests.serving import Server

EXAMPLE = Path(__file__).parents[2] / "examples/front_end/index.html"


@contextlib.contextmanager
def files_in(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as files:
        threading.Thread(target=files.serve_forever, args=[0.02], daemon=True).start()
        yield SimpleNamespace(url=f"http://127.0.0.1:{files.server_port}")
        files.shutdown()


@pytest.fixture(scope="module")
def ports(tmp_path_factory):
    """Parlour, and the same pages at an origin that it lists and at one that it does not."""
    pages = tmp_path_factory.mktemp("pages")
    with (
        files_in(pages) as listed,
        files_in(pages) as unlisted,
        Server(tmp_path_factory.mktemp("server"), "--allow-origin", listed.url) as server,
    ):
        example = EXAMPLE.read_text("utf-8").replace("http://127.0.0.1:8010", server.url)
        (pages / "index.html").write_text(example, "utf-8")
        (pages / "blank.html").write_text("<!doctype html>")
        (pages / "client.js").write_bytes(server.http.get("/api/client.js").content)
        yield SimpleNamespace(server=server, listed=listed, unlisted=unlisted)


def run(page, server, script, **given):
    """Runs a function's body with the module's exports, `url` and the `given` names at hand."""
    return page.evaluate(
        f"""async ({{ url, {", ".join(given)} }}) => {{
            const {{ Client, isMyTurn }} = await import("/client.js");
            {script}
        }}""",
        {"url": server.url, **given},
    )


def test_the_example_plays_a_match_across_a_kill(ports, browse):
    page = browse(ports.listed, viewport=PHONE)
    news, free = page.get_by_role("status"), page.locator("#board button:enabled")
    free.first.click()
    expect(free).to_have_count(7)
    assert_accessible(page)

    ports.server.kill()
    expect(news).to_have_text("Reconnecting…")
    free.first.click()  # It is sent until the server is back.
    ports.server.start()
    expect(free).to_have_count(5)

    page.reload()
    expect(free).to_have_count(5)
    while left := free.count():
        free.first.click()
        expect(page.locator("#board button:text('X')")).to_have_count((11 - left) // 2)
        expect(news).not_to_have_text("The bot is thinking.")
    expect(news).to_have_text(re.compile("You win|The bot wins|A draw"))


_OPEN_A_SOCKET = """
    const socket = new WebSocket(`${url.replace("http", "ws")}/api/matches/${id}/live`);
    socket.onopen = () => socket.send(JSON.stringify({ type: "hello", token }));
    return new Promise((done) => {
        socket.onmessage = ({ data }) => done({ seat: JSON.parse(data).seat });
        socket.onerror = () => done("refused");
    });"""


def test_an_unlisted_origin_is_refused_even_with_a_token(ports, browse):
    server, ada = ports.server, ports.server.player()
    page = browse(ports.unlisted, path="/blank.html")
    script = "return new Client(url, token, { patience: 0.2 }).create('tictactoe').catch(String)"
    said = run(page, server, script, token=ada.token)
    assert said.startswith("Unreachable") and "allowed_origins" in said
    assert ada.get("/api/matches", mine=True).json()["matches"] == []
    assert (
        run(page, server, _OPEN_A_SOCKET, id=ada.create("tictactoe"), token=ada.token) == "refused"
    )


def test_a_listed_origin_can_do_nothing_with_the_cookie(ports, browse):
    server, ada = ports.server, ports.server.player()
    match = ada.create("tictactoe", bots=["random"])
    page = browse(server, ada, "/api/me")
    assert ada.id in page.content()

    page.goto(f"{ports.listed.url}/blank.html")
    script = """
        const credentials = "include", body = "{}";
        const resign = `${url}/api/matches/${id}/resign`;
        await fetch(resign, { method: "POST", mode: "no-cors", credentials, body });
        return fetch(`${url}/api/me`, { credentials }).then(() => "read", () => "hidden");"""
    assert run(page, server, script, id=match) == "hidden"
    assert ada.match(match)["status"] == "playing"
    assert run(page, server, _OPEN_A_SOCKET, id=match, token=None) == {"seat": None}
    assert run(page, server, _OPEN_A_SOCKET, id=match, token=ada.token) == {"seat": 0}


def test_a_request_whose_reply_is_lost_has_its_effect_once(ports, browse):
    page, ada = browse(ports.listed, path="/blank.html"), ports.server.player()
    lost = []

    def lose_each_first_reply(route):
        if route.request.method != "POST" or route.request.url in lost:
            return route.continue_()
        lost.append(route.request.url)
        assert route.fetch().ok
        return route.abort()

    page.route("**/api/**", lose_each_first_reply)
    script = """
        const client = new Client(url, token);
        const match = await client.create("hangman", { options: { tier: "long", bet: 10 } });
        const moved = await client.move(match, { type: "letter", letter: "e" });
        return [moved.seq - match.seq, (await client.resign(match)).status];"""
    assert run(page, ports.server, script, token=ada.token) == [1, "done"]
    assert (len(lost), ada.chips) == (3, ports.server.player().chips - 10)


def test_each_event_comes_once_though_the_socket_is_lost(ports, browse):
    page, ada = browse(ports.listed, path="/blank.html"), ports.server.player()
    match = ada.create("splendor", bots=["random"])
    script = """
        const client = new Client(url, token), events = [], connections = [];
        const onConnection = (isConnected) => connections.push(isConnected);
        for await (const match of client.watch(id, { onConnection })) {
            events.push(...match.events);
            if (!isMyTurn(match)) continue;
            dispatchEvent(new Event("online"));  // As after a change of network.
            await (match.seq < 6 ? client.move(match, match.legal[0]) : client.resign(match));
        }
        return { events, connections };"""
    seen = run(page, ports.server, script, token=ada.token, id=match)
    assert seen["connections"][:5] == [True, False, True, False, True]
    assert seen["events"] == ada.get(f"/api/matches/{match}/events").json()["events"] != []


def test_it_counts_down_by_the_servers_clock(ports, browse):
    page = browse(ports.listed, path="/blank.html")
    page.clock.set_system_time("2001-01-01")
    script = """
        const client = await Client.guest(url, "Ada");
        const match = await client.create("tictactoe", { bots: ["random"], clock: 60 });
        return client.secondsLeft(match.waiting[0].deadline);"""
    assert 50 < run(page, ports.server, script) <= 60


def test_mistakes_are_named_and_not_retried(ports, browse):
    script = """
        const client = await Client.guest(url, "Ada");
        const mistakes = [
            () => client.create("chess"),
            () => client.watch("nowhere").next(),
            () => client.move(undefined, {}),
            () => new Client("localhost:8010"),
            () => new Client("/").me(),
        ];
        const outcome = async (call) => call();
        return Promise.all(mistakes.map((call) => outcome(call).catch(String)));"""
    said = run(browse(ports.listed, path="/blank.html"), ports.server, script)
    causes = ["no_such_game", "no_such_match", "a match or its id", "http://", "not_parlour"]
    for cause, words in zip(causes, said, strict=True):
        assert cause in words


def test_a_host_starts_by_code_and_hears_each_message_once(ports, browse):
    script = """
        const [ada, bo] = await Promise.all(["Ada", "Bo"].map((name) => Client.guest(url, name)));
        const table = await ada.create("splendor", { seats: 3 });
        await bo.join(await bo.byCode(table.code));
        await ada.start(table);
        await bo.say(table, "before");

        const heard = [], stop = new AbortController();
        async function onChat({ text }) {
            heard.push(text);
            if (text === "before") await bo.say(table, "live");
            if (text === "live") dispatchEvent(new Event("online")), await bo.say(table, "after");
            if (text === "after") stop.abort();
        }
        let status;
        for await (const match of ada.watch(table, { onChat, signal: stop.signal })) {
            status = match.status;
        }
        return [status, heard];"""
    seen = run(browse(ports.listed, path="/blank.html"), ports.server, script)
    assert seen == ["playing", ["before", "live", "after"]]
