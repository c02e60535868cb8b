"""Quiz night on a real server: its questions, and what reaches whom."""

import contextlib
import html
import json
import re
import sqlite3

import pytest

from parlour.store import texts
from tests.games.quiz.rooms import TEXTS, gather, question_in
from tests.serving import Live, refusal

pytestmark = pytest.mark.slow


def dealt(room, match):
    """The questions in the match's record, which no client can read."""
    with contextlib.closing(sqlite3.connect(room.db)) as db:
        query = "SELECT body FROM log WHERE match_id = ? AND kind = 'start'"
        [(body,)] = db.execute(query, [match])
        shared = dict(db.execute("SELECT digest, body FROM texts"))
    return json.loads(texts.whole(shared, body))["house"]["questions"]


def test_a_file_is_played_alone_and_in_its_order(room):
    match, _, _ = gather(room, 1, file="rivers.csv")
    assert [each["text"] for each in dealt(room, match)] == TEXTS


def test_categories_mix_imported_questions_with_the_starter_bank(room):
    match, _, _ = gather(room, 1, categories=["Rivers, lakes", "Nature"], questions=100)
    categories = [each["category"] for each in dealt(room, match)]
    assert {*categories} == {"Rivers, lakes", "Nature"}
    assert categories.count("Rivers, lakes") == 2


@pytest.mark.parametrize(
    ("options", "code"),
    [({"file": "lakes.csv"}, "bad_file"), ({"categories": ["Lakes"]}, "bad_categories")],
)
def test_what_is_not_in_the_bank_is_refused_before_anyone_is_invited(room, options, code):
    reply = room.player().post("/api/matches", game="quiz", seats=9, seated=False, options=options)
    assert refusal(reply) == (422, code)


def test_the_form_offers_what_was_imported_and_keeps_a_category_whole(room):
    host = room.owner
    assert "rivers.csv" not in room.player().get("/games/quiz").text
    refused = room.player().post("/api/matches", game="quiz", options={"file": "rivers.csv"})
    assert (refused.status_code, refused.json()["code"]) == (422, "bad_file")
    form = host.get("/games/quiz").text
    assert "rivers.csv (3)" in form and "&lt;i&gt;Seas" in form and "<i>Seas" not in form
    fields = {"categories": ["", "Rivers, lakes"], "file": "", "_seats": "9", "_stands": "yes"}
    reply = room.http.post("/games/quiz", data=fields, headers=host.headers)
    match = host.match(reply.headers["location"].rpartition("/")[2])
    assert match["options"]["categories"] == ["Rivers, lakes"]

    host.post(f"/api/matches/{match['id']}/leave").raise_for_status()
    link = re.search(r'href="([^"]+)">Set up another', host.get(reply.headers["location"]).text)
    assert 'value="Rivers, lakes" checked' in host.get(html.unescape(link[1])).text


def test_no_right_answer_reaches_a_phone_the_screen_or_the_host_before_the_reveal(room):
    match, host, (knows, errs, waits) = gather(room, 3, file="rivers.csv", seconds=120)
    here, told = f"/matches/{match}", []
    with contextlib.ExitStack() as stack:
        sockets = [
            stack.enter_context(each.live(match, html=as_page, after=0))
            for each in (host, knows, errs, waits)
            for as_page in (True, False)
        ]
        sockets.append(Live(stack.enter_context(room.socket(f"/api{here}/live?screen"))))
        sockets[-1].send(type="hello", html=True)
        answers = question_in(match, host)["answers"]
        replies = [
            knows.move(match, "answer", choice=answers.index("Nile")),
            errs.move(match, "answer", choice=answers.index("Congo")),
        ]
        for each in (host, knows, errs, waits):
            replies += [each.get(path) for path in (here, f"{here}/screen", f"/api{here}")]
            replies.append(each.get(f"/api{here}/events", after=0))
            assert each.get(f"/api{here}/record").status_code >= 400
        told += [reply.raise_for_status().text for reply in replies]
        waits.move(match, "answer", choice=answers.index("Niger"))
        for socket in sockets:
            while "revealed" not in (text := json.dumps(socket.receive())):
                told.append(text)
            assert gives_away(text)
    assert sum("Zambezi" in text for text in told) > 20
    assert [text for text in told if gives_away(text)] == []


def gives_away(text):
    """Whether it marks an answer, scores one, or has a later question."""
    marks = r'"(correct|votes)": ?[\d\[]|"(score|gained|right)": ?[1-9]|data-right|The answer is'
    return bool(re.search(marks, text)) or "marquee" in text


def test_in_a_large_room_a_phone_is_sent_nothing_for_the_answers_of_others(room):
    match, host, (watched, *others) = gather(room, 14, file="rivers.csv", seconds=120)
    question_in(match, host)
    with watched.live(match, html=True) as page, host.live(match, html=True) as hosts_page:
        page.receive()
        for each in others:
            each.move(match, "answer", choice=0).raise_for_status()
        while "13 of 14 answered" not in hosts_page.receive()["html"]:
            pass
        host.move(match, "reveal").raise_for_status()
        [event] = page.receive()["events"]
    assert (event["type"], event["votes"]) == ("revealed", [13, 0, 0, 0])


def test_a_player_who_resigns_or_is_removed_does_not_end_the_quiz(room):
    match, host, (resigns, _, stays) = gather(room, 3, seconds=120)
    question_in(match, host)
    resigns.post(f"/api/matches/{match}/resign").raise_for_status()
    host.post(f"/api/matches/{match}/remove", seat=1).raise_for_status()
    view = stays.move(match, "answer", choice=0).json()["view"]
    assert (view["phase"], {each["seat"] for each in view["leaders"]}) == ("reveal", {0, 2})


def test_a_leader_who_leaves_can_sit_down_again_and_wins_even_if_away_at_the_end(room):
    match, host, (leads, trails) = gather(room, 2, file="rivers.csv", seconds=120, by_hand=True)
    answers = question_in(match, host)["answers"]
    leads.post(f"/api/matches/{match}/leave").raise_for_status()
    leads.join(match).raise_for_status()
    leads.move(match, "answer", choice=answers.index("Nile")).raise_for_status()
    trails.move(match, "answer", choice=answers.index("Congo")).raise_for_status()
    for each in (leads, trails):
        each.post(f"/api/matches/{match}/leave").raise_for_status()
    standings = host.match(match)["standings"]
    assert [(each["name"], each["outcome"]) for each in standings] == [
        ("P0", "won"),
        ("P1", "lost"),
    ]
    for each in (host, leads, trails):
        events = each.get(f"/api/matches/{match}/events", after=0).text
        assert "revealed" in events and "marked" not in events
