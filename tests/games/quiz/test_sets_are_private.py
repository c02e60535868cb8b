"""Nobody but its maker can open a set, and the room learns of it only as it is played."""

import contextlib
import json
import re

import pytest
from litestar import Router

from parlour.games.quiz.sets.plugin import plugin
from tests.games.escape.media import png
from tests.games.quiz.rooms import question_in
from tests.games.quiz.sets import hosting, knots, press, uploaded
from tests.serving import Live, refusal

pytestmark = pytest.mark.slow

ROUTES = [
    (method, route.path_format)
    for route in Router("/", route_handlers=plugin.routes).routes
    for method in sorted(route.methods)
    if method != "OPTIONS" and "{id}" in route.path_format
]


def every_route(server, headers, id, digest):
    """Gives the answer of each route that takes an id, as the plugin itself lists them."""
    return [
        server.http.request(
            method,
            path.format(id=id, digest=digest, secret="guess") + query,
            headers={**headers, "accept": accept},
            data={"title": "Mine", "_name": "Eve", "_revision": "a.1.", "do": "offer"},
        )
        for method, path in ROUTES
        for query, accept in [("", "application/json"), ("?question=q2", "text/html")]
    ]


def digest_in(maker, id):
    return re.search(r"/pictures/(\w+)", maker.get(f"/quiz/sets/{id}").text)[1]


def test_to_anyone_else_every_route_of_a_set_is_as_that_of_no_set(server):
    maker, other = server.player(), server.player()
    id = uploaded(maker, knots(), "knots.zip")["id"]
    press(maker, id, "offer")
    before, digest, unknown = (
        maker.get(f"/api/quiz/sets/{id}").json(),
        digest_in(maker, id),
        "a" * 16,
    )
    assert len(ROUTES) >= 13
    for headers in (other.headers, {}):
        real, none = (every_route(server, headers, each, digest) for each in (id, unknown))
        assert {each.status_code for each in real} == {404}
        assert [each.text.replace(id, unknown) for each in real] == [each.text for each in none]
    assert refusal(hosting(other, id)) == (422, "bad_set")
    assert hosting(other, id).json() == hosting(other, unknown).json()
    assert other.get("/api/quiz/sets").json()["sets"] == []
    assert maker.get(f"/api/quiz/sets/{id}").json() == before
    assert maker.get(f"/quiz/sets/{id}/pictures/{digest}").content == png("shank")


def test_no_picture_comes_before_its_question_and_no_answer_before_its_reveal(server):
    host, pupil = server.player("Host"), server.player("Pupil")
    id = uploaded(host, knots(), "knots.zip")["id"]
    match, digest = hosting(host, id, seconds=120, by_hand=True).json()["id"], digest_in(host, id)
    here = f"/matches/{match}"
    pupil.join(match).raise_for_status()
    assert pupil.match(match)["options"]["set"] == id

    def all_that_is_told():
        """Gives what a pupil and a stranger can learn now, with what the sockets have said."""
        paths = [here, f"{here}/screen", f"/api{here}", f"/api{here}/events?after=0", "/lobby"]
        paths += [f"/api{here}/record", f"{here}/results.csv", f"{here}/results.xlsx"]
        paths += ["/api/matches", "/quiz/sets", f"/games/quiz?set={id}"]
        steps = range(pupil.match(match)["seq"] + 2)
        paths += [f"{api}{here}/replay?step={step}" for step in steps for api in ("", "/api")]
        told = []
        for headers in (pupil.headers, {}):
            told += [server.http.get(path, headers=headers).text for path in paths]
            told += [each.text for each in every_route(server, headers, id, digest)]
        for socket in sockets:
            with contextlib.suppress(TimeoutError):
                while True:
                    told.append(json.dumps(socket.receive(0.05)))
        text = "\n".join(told)
        pictures = set(re.findall(rf"/quiz/pictures/(?!{id})\w+", text))
        words = ("Sailors swear", "Which knot", "Sheepshank", "Carrick", "Shank.PNG")
        return [each for each in words if each in text], [
            server.http.get(x).content for x in pictures
        ]

    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(pupil.live(match, html=x, after=0)) for x in (True, False)]
        sockets.append(Live(stack.enter_context(server.socket(f"/api{here}/live?screen"))))
        sockets[-1].send(type="hello", html=True)
        assert all_that_is_told() == ([], [])
        host.post(f"/api{here}/start").raise_for_status()
        assert question_in(match, pupil)["correct"] is None
        assert all_that_is_told() == ([], [])
        for move in ("reveal", "next", "pause"):
            host.move(match, move).raise_for_status()
        assert all_that_is_told() == (["Sailors swear"], [])
        host.move(match, "resume").raise_for_status()
        question_in(match, pupil)
        assert all_that_is_told() == (["Which knot"], [png("shank")])
        # What was never revealed stays secret once the quiz is over and can be replayed.
        for move in ("pause", "finish"):
            host.move(match, move).raise_for_status()
        assert all_that_is_told() == (["Sailors swear", "Which knot"], [png("shank")])


def test_someone_who_is_handed_the_table_can_run_it_but_cannot_open_another(server):
    host, pupil = server.player("Host"), server.player("Pupil")
    match = hosting(host, uploaded(host, knots(), "knots.zip")["id"]).json()["id"]
    here = f"/api/matches/{match}"
    pupil.join(match).raise_for_status()
    host.post(f"{here}/host", seat=0).raise_for_status()
    pupil.post(f"{here}/start").raise_for_status()
    for move in ("pause", "finish"):
        pupil.move(match, move).raise_for_status()
    assert refusal(pupil.post(f"{here}/rematch")) == (422, "bad_set")
