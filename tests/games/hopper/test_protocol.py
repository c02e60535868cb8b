"""Every route and feed message, from outside. Nothing here imports Parlour."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from uuid import UUID, uuid4

import pytest
from websockets.sync.client import connect

from tests.games.hopper.client import STEPS, Racer, Screen, after, at, ways_to
from tests.serving import Server, refusal

pytestmark = pytest.mark.slow

CONFIG = """
[hopper]
width = 9
height = 7
obstacles = 14
move_timeout = 600
selection_timeout = 3
products = [{id = "tea", name = "Tea", description = "Hot"}, {id = "bun", name = "Bun"}]
"""
TEA = {"id": "tea", "name": "Tea", "description": "Hot"}
BUN = {"id": "bun", "name": "Bun", "description": None}


@pytest.fixture(scope="module")
def stand(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with Server(tmp_path_factory.mktemp("stand"), "--feed-port", port, config=CONFIG) as server:
        server.feed_url = f"ws://127.0.0.1:{port}"
        yield server
        assert server.stop() == 0 and "Traceback" not in server.log


@pytest.fixture
def http(stand):
    stand.http.cookies.clear()
    return stand.http


@pytest.fixture
def screen(stand):
    """On the second port. Each test has a round to itself."""
    with connect(stand.feed_url + "/any/path", proxy=None, max_queue=None) as feed:
        screen = Screen(feed)
        yield screen
    with stand.socket("/hopper/feed", max_queue=None) as feed:
        last = Racer(stand.http, "Sweeper")
        last.arrive(Screen(feed).obstacles)
        assert last.buy("tea").status_code == 200


def test_a_round_that_ends_with_a_prize(http, screen):
    assert screen.dump["board"] == {"width": 9, "height": 7}
    assert len(set(screen.obstacles)) == 14 and screen.dump["players"] == []
    ada, bo = Racer(http, "Ada"), Racer(http, "Bo")
    assert UUID(ada.alias) != UUID(ada.id)
    screen.sees(ada.shown("CREATED"), bo.shown("CREATED"))

    assert bo.bump_the_edge() == 409 and bo.read() == 200
    assert refusal(bo.buy("tea")) == (403, "not_on_destination")
    ada.arrive(screen.obstacles)
    winner = ada.shown("ON_DESTINATION")
    start = {"player": winner, "products": [TEA, BUN], "timeout": 3}
    assert screen.news() == ("product_purchase_start", start)
    assert screen.dump["players"] == [winner, bo.shown("MOVING")]

    assert (bo.move("up"), ada.move("up"), bo.read()) == (423, 423, 200)
    assert refusal(http.post("/game", json={"player_name": "Cy"})) == (423, "locked")
    assert (bo.buy("tea").status_code, bo.buy("gold").status_code) == (403, 403)
    assert refusal(ada.buy("gold")) == (422, "bad_product")
    bought = ada.buy("bun")
    assert (bought.status_code, bought.json()) == (200, {"product": BUN})
    while (news := screen.news())[0] == "product_purchase_timer_tick":
        pass
    assert news == ("product_purchase_done", {"player": winner, "product": BUN})
    screen.sees()

    for racer in (ada, bo):
        assert (racer.move("up"), racer.read(), racer.buy("tea").status_code) == (403, 403, 403)
    screen.sees(Racer(http, "Cy").shown("CREATED"))
    assert bo.move("up") == 403


def test_a_round_that_goes_on_when_no_prize_is_picked(http, screen):
    ada, bo = Racer(http, "Ada"), Racer(http, "Bo")
    ada.arrive(screen.obstacles)
    assert screen.news()[0] == "product_purchase_start"
    for left in (2, 1):
        tick = {"time_left": left, "player": ada.shown("ON_DESTINATION")}
        assert screen.news() == ("product_purchase_timer_tick", tick)
    done = {"player": ada.shown("INACTIVE"), "product": None}
    assert screen.news() == ("product_purchase_done", done)
    screen.sees(ada.shown("INACTIVE"), bo.shown("CREATED"))
    assert (ada.move("up"), ada.read(), ada.buy("tea").status_code) == (403, 403, 403)
    assert bo.bump_the_edge() == 409
    screen.sees(bo.shown("MOVING"))


def test_an_obstacle_is_where_the_feed_says(http, screen):
    ada = Racer(http, "Ada")
    walls = {*screen.obstacles, ada.goal}
    near = ways_to(ada.cell, 9, 7, walls)
    cell, direction = next((c, d) for c in near for d in STEPS if after(c, d) in screen.obstacles)
    ways = ways_to(cell, 9, 7, walls)
    while ada.cell != cell:
        assert ada.move(ways[ada.cell]) == 201
    assert (ada.move(direction), ada.read()) == (409, 200)


def test_racers_who_arrive_at_once_give_one_winner(http, screen):
    racers = [Racer(http, f"Racer {number}") for number in range(6)]
    last_steps = [racer.approach(screen.obstacles) for racer in racers]
    with ThreadPoolExecutor(6) as pool:
        statuses = list(pool.map(Racer.move, racers, last_steps))
        assert sorted(statuses) == [200, 423, 423, 423, 423, 423]
        picks = list(pool.map(lambda racer: racer.buy("tea").status_code, racers))
    assert picks == [200 if status == 200 else 403 for status in statuses]
    assert screen.news()[1]["player"] == racers[statuses.index(200)].shown("ON_DESTINATION")


def test_the_overview_names_a_player_by_query_or_by_cookie(http, screen):
    def overview(racer):
        return {
            "playerId": racer and racer.id,
            "board": {"width": 9, "height": 7},
            "destinationPosition": at((4, 3)),
            "playerPosition": racer and at(racer.cell),
            "destination": {"position": at((4, 3))},
        }

    assert http.get("/game").json() == overview(None)
    ada, bo = Racer(http, "Ada"), Racer(http, "Bo")
    assert http.get("/game").json() == overview(bo)
    assert http.get("/game", params={"player_id": ada.id}).json() == overview(ada)
    assert http.get("/game", params={"player_id": ada.alias}).status_code == 403
    ada.arrive(screen.obstacles)
    ada.buy("tea")
    assert http.get("/game").json() == overview(None)
    assert http.get("/products").json() == {"products": [TEA, BUN]}


def test_bad_requests_change_nothing(http, screen):
    ada = Racer(http, "Ada")
    bodies = ["", "{", "[]", "{}", '{"player_name": 7}', '{"player_name": " "}']
    for body in [*bodies, f'{{"player_name": "{"a" * 41}"}}']:
        assert refusal(http.post("/game", content=body))[0] == 422, body
    assert refusal(http.post(f"/player/{ada.id}/product/purchase", json={}))[0] == 422
    assert ada.move("sideways") == 422
    for stranger in (uuid4(), ada.alias, "nonsense", "%00"):
        assert refusal(http.post(f"/player/{stranger}/move/up")) == (403, "not_racing")
        assert refusal(http.get(f"/player/{stranger}")) == (403, "not_racing")
    assert ada.read() == 200
    screen.sees(ada.shown("CREATED"))


def test_a_body_is_json_whatever_curl_calls_it(http, screen):
    form = {"content-type": "application/x-www-form-urlencoded"}
    reply = http.post("/game", content='{"player_name": "Zoë", "team": 1}', headers=form)
    assert reply.json()["player"]["name"] == "Zoë"


def test_another_sites_page_may_race_and_watch(stand, http, screen):
    origin = {"origin": "http://localhost:3000"}
    asking = origin | {"access-control-request-method": "POST"}
    replies = [
        http.options("/game", headers=asking),
        http.options("/player/1/product/purchase", headers=asking),
        http.post("/game", json={"player_name": "Ada"}, headers=origin),
        http.post("/game", json={}, headers=origin),
        http.post("/player/1/move/up", headers=origin),
    ]
    assert [reply.status_code for reply in replies] == [204, 204, 200, 422, 403]
    assert {reply.headers["access-control-allow-origin"] for reply in replies} == {"*"}
    assert replies[0].headers["access-control-allow-headers"] == "*"
    with stand.socket("/hopper/feed", origin=origin["origin"]) as feed:
        assert [each["name"] for each in Screen(feed).dump["players"]] == ["Ada"]


def test_dumps_merge_but_the_last_is_current(http, screen):
    ada, began, dumps = Racer(http, "Ada"), time.monotonic(), 0
    for _ in range(100):
        ada.bump_the_edge()
    while screen.dump["players"] != [ada.shown("MOVING")]:
        screen.receive()
        dumps += 1
    assert dumps <= 32 * (time.monotonic() - began) + 2


def test_every_route_and_status_is_in_the_docs(http):
    paths = http.get("/openapi.json").json()["paths"]
    documented = {
        ("post", "/game"): "200 409 422 423 429",
        ("get", "/game"): "200 403 429",
        ("post", "/player/{id}/move/{direction}"): "200 201 403 409 422 423 429",
        ("get", "/player/{id}"): "200 403 429",
        ("get", "/products"): "200 429",
        ("post", "/player/{id}/product/purchase"): "200 403 422 429",
    }
    for (method, path), statuses in documented.items():
        assert paths[path][method]["responses"].keys() >= set(statuses.split()), path
