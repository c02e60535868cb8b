"""Only its host sees all of a class's marks."""

import json
import re

import pytest

from tests.games.quiz.rooms import question_in
from tests.serving import refusal

pytestmark = pytest.mark.slow

SIZE = 12


@pytest.fixture(scope="module", params=["standing", "seated"])
def quiz(request, server):
    """A finished quiz: its id, its host, and its pupils by their places."""
    host, pupils = server.player("Teacher"), [server.player(f"Pupil {n:02}") for n in range(SIZE)]
    terms = {"seats": 200, "seated": request.param == "seated", "options": {"seconds": 120}}
    match_id = host.create("quiz", **terms)
    for pupil in pupils:
        pupil.join(match_id)
    host.post(f"/api/matches/{match_id}/start")
    answers = len(question_in(match_id, host)["answers"])
    for number, pupil in enumerate(pupils):
        pupil.move(match_id, "answer", choice=number % answers).raise_for_status()
    for move in ("reveal", "pause", "finish"):
        host.move(match_id, move)
    by_name = {pupil.name: pupil for pupil in pupils}
    standings = host.match(match_id)["standings"]
    assert len(standings) == SIZE + terms["seated"]
    return match_id, host, standings, by_name


def pictures(server, match_id, person):
    """The match by every route that gives it as JSON."""
    get, path = person.get if person else server.http.get, f"/api/matches/{match_id}"
    picture = get(path).json()
    yield picture
    yield get(f"{path}/replay?step={picture['seq']}").json()
    for html in (False, True):
        with server.live(match_id, token=person and person.token, html=html) as live:
            yield live.receive()


def test_others_get_the_first_eight_and_their_own(server, quiz):
    match_id, _, standings, pupils = quiz
    last = standings[-1]
    for person, own in ((None, []), (server.player(), []), (pupils[last["name"]], [last])):
        for picture in pictures(server, match_id, person):
            assert picture["standings"] == standings[:8] + own
            assert {*picture["result"]["scores"]} == {str(x["seat"]) for x in standings[:8] + own}


def test_a_stranger_is_not_told_the_other_names(server, quiz):
    match_id, host, standings, _ = quiz
    texts = [json.dumps(picture) for picture in pictures(server, match_id, None)]
    texts += [server.http.get(f"/matches/{match_id}{page}").text for page in ("", "/screen")]
    for step in range(1, host.match(match_id)["seq"] + 1):
        for root in ("", "/api"):
            texts.append(server.http.get(f"{root}/matches/{match_id}/replay?step={step}").text)
    named = set(re.findall(r"Pupil \d\d", " ".join(texts)))
    assert named == {each["name"] for each in standings[:8]} - {"Teacher"}


def test_it_is_in_no_public_list_and_its_results_are_the_hosts(server, quiz):
    match_id, host, standings, pupils = quiz
    assert match_id not in server.http.get("/api/matches?status=done&limit=100").text
    assert match_id in host.get("/api/matches?mine=true").text
    path = f"/matches/{match_id}/results.csv"
    for reply in (server.http.get(path), pupils["Pupil 00"].get(path)):
        assert refusal(reply) == (403, "not_the_host")
    rows = [line.split(",")[:3] for line in host.get(path).text.splitlines()[1:]]
    assert rows == [[str(x["place"]), x["name"], str(x["score"])] for x in standings]


@pytest.mark.parametrize("comes_back", [False, True])
def test_the_marks_do_not_pass_to_a_pupil_when_the_teacher_leaves(server, comes_back):
    teacher, *pupils = [server.player(f"Person {n:02}") for n in range(SIZE)]
    match_id = teacher.create("quiz", seats=200, options={"seconds": 120})
    path = f"/api/matches/{match_id}"
    for pupil in pupils:
        pupil.join(match_id)
    teacher.post(f"{path}/start")
    teacher.post(f"{path}/leave")
    assert pupils[0].match(match_id)["is_host"]
    assert refusal(pupils[0].post(f"{path}/remove", seat=0)) == (409, "cannot_remove")
    if comes_back:
        teacher.post(f"{path}/return")
    host = teacher if comes_back else pupils[0]
    question_in(match_id, host)
    for move in ("reveal", "pause", "finish"):
        host.move(match_id, move)

    assert len(teacher.match(match_id)["standings"]) == SIZE
    assert len(pupils[0].match(match_id)["standings"]) <= 9
    results = [each.get(f"/matches/{match_id}/results.csv") for each in (teacher, pupils[0])]
    assert [each.status_code for each in results] == [200, 403]
