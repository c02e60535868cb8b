"""Quiz sets on a real server: reading files, keeping sets, and playing them."""

import base64
import contextlib
import random
import re
import select
import socket
import sqlite3
from pathlib import Path

import httpx
import pytest

from parlour.games import quiz
from parlour.games.quiz.sets.to_do import to_do
from parlour.games.quiz.sets.written import Written
from parlour.games.trivia import write_questions
from tests.games.escape.media import png, wav
from tests.games.quiz.sets import (
    KEYS_IN_DOUBT,
    KNOTS,
    delete,
    edit,
    hosting,
    knots,
    press,
    sums,
    upload,
    uploaded,
    zipped,
)
from tests.games.quiz.test_served import dealt
from tests.serving import Server, refusal
from tests.web.test_mounting import club  # noqa: F401 (It is a fixture.)

pytestmark = pytest.mark.slow

MULTIPART = "content-type: multipart/form-data; boundary=b"


def rights(made):
    return [each["answers"][each["correct"]] for each in made["questions"]]


def started(server, host, match):
    """Starts a table for one pupil. Gives the questions in its record, which no client can read."""
    server.player().join(match).raise_for_status()
    host.post(f"/api/matches/{match}/start").raise_for_status()
    return dealt(server, match)


def test_a_set_is_played_whole_and_in_order_unless_the_host_asks_for_less(server):
    host = server.player()
    id = uploaded(host, sums(500), "Sums.csv")["id"]
    for options, count in [({}, 500), ({"questions": 10}, 10)]:
        match = hosting(host, id, **options).json()["id"]
        asked = [each["text"] for each in started(server, host, match)]
        assert asked == [f"What is {n} + 1?" for n in range(count)]
        view = host.match(match)["view"]
        assert (view["questions"], view["category"]) == (count, "Sums")
        for move in ("pause", "finish"):
            host.move(match, move).raise_for_status()
    with contextlib.closing(sqlite3.connect(server.db)) as db:
        assert db.execute("SELECT count(*) FROM met WHERE times < 0").fetchall() == [(0,)]
    from_the_bank = host.match(host.create("quiz"))
    assert from_the_bank["options"]["questions"] == from_the_bank["view"]["questions"] == 10
    assert refusal(hosting(host, id, categories=["Nature"])) == (422, "bad_set")


def test_the_form_offers_ones_own_sets_and_never_fills_in_the_banks_ten(server):
    host = server.player()
    assert "Write or upload a quiz" in host.get("/games/quiz").text
    id = uploaded(host, sums(12), "<i>Sums.csv")["id"]
    assert id not in server.player().get("/games/quiz").text
    form = host.get(press(host, id, "host").headers["location"]).text
    assert f'value="{id}" selected>&lt;i&gt;Sums (12)' in form
    assert not re.search(r'name="_listed"[^>]* checked', form)
    table = host.create("quiz", seats=9, options={"set": id}, private=False)
    assert host.match(table)["private"] and table not in server.http.get("/api/matches").text
    for last_time, shown in [({}, ""), ({"questions": 10}, ""), ({"questions": 7}, "7")]:
        form = host.get("/games/quiz", **last_time).text
        assert re.search(r'name="questions"[^>]* value="(\d*)"', form)[1] == shown


def test_a_file_in_doubt_is_asked_about_and_the_answer_is_a_query_parameter(server):
    maker = server.player()
    asked = upload(maker, KEYS_IN_DOUBT)
    assert refusal(asked) == (422, "ambiguous_file")
    assert "answer_is=index" in asked.json()["detail"]
    firsts = {each["value"]: each["rows"][0]["correct"] for each in asked.json()["readings"]}
    assert firsts == {"number": "Venus", "index": "Mercury"}
    bare = "Which river flows through Rome?,Po,Tiber,Arno,Tiber\n"
    assert "columns=question=1" in upload(maker, bare).json()["detail"]
    assert maker.get("/api/quiz/sets").json()["sets"] == []

    assert rights(uploaded(maker, KEYS_IN_DOUBT, answer_is="index")) == ["Mercury", "Ostrich"]
    path = "/api/quiz/sets?name=a.csv&columns=question=1,options=2+3+4,correct=5"
    assert rights(server.http.post(path, content=bare, headers=maker.headers).json()) == ["Tiber"]


def test_a_page_that_asks_about_a_large_file_carries_all_of_it(server):
    maker = server.player()
    archive = zipped({"a.csv": KEYS_IN_DOUBT, "noise.bin": random.Random(1).randbytes(700_001)})
    asked = server.http.post(
        "/quiz/sets", files={"file": ("a.zip", archive)}, headers=maker.headers
    )
    carried = re.search(r'name="carried" value="([^"]*)"', asked.text)[1]
    assert asked.status_code == 422 and base64.b64decode(carried, validate=True) == archive
    form = {"name": "a.zip", "carried": carried, "reading": "answer_is=index"}
    sent = server.http.post(
        "/quiz/sets", data=form, files={"file": ("", b"")}, headers=maker.headers
    )
    assert rights(maker.get("/api" + sent.headers["location"]).json()) == ["Mercury", "Ostrich"]


def test_an_upload_past_the_limit_is_refused_before_it_is_read(tmp_path):
    with Server(tmp_path) as server, contextlib.ExitStack() as stack:
        head = f"authorization: Bearer {server.player().token}\r\ncontent-length: 50000000\r\n\r\n"
        lines = []
        for path in ("/quiz/sets", "/api/quiz/sets", "/api/quiz/sets"):
            lines.append(stack.enter_context(socket.create_connection(("127.0.0.1", server.port))))
            lines[-1].sendall(f"POST {path} HTTP/1.1\r\nhost: x\r\n{MULTIPART}\r\n{head}".encode())
        (refused,), _, _ = select.select(lines, [], [], 30)
        assert refused.recv(12) == b"HTTP/1.1 429"


def test_refused_rows_are_named_until_the_maker_has_read_of_them(server):
    maker = server.player()
    sheet = "question,correct,wrong1,picture\nOne?,a,b,\nTwo?,,b,\nThree?,a,b,knot.png\n"
    made = uploaded(maker, sheet, key="once")
    assert [each.split(":")[0] for each in made["refused"]] == ["Row 3", "Row 4"]
    assert uploaded(maker, sheet, key="once")["id"] == made["id"]
    assert "2 rows left out" in maker.get("/quiz/sets").text
    assert "the right answer is empty" in maker.get(f"/quiz/sets/{made['id']}").text
    press(maker, made["id"], "dismiss")
    assert "left out" not in maker.get(f"/quiz/sets/{made['id']}").text

    # On the page, the row with a picture is kept, since its author can add the picture.
    sent = server.http.post("/quiz/sets", files={"file": ("a.csv", sheet)}, headers=maker.headers)
    made = maker.get("/api" + sent.headers["location"]).json()
    assert made["to_do"] == ["Question 2: Add its picture, “knot.png”, or remove it."]


def test_answers_that_an_import_has_lettered_get_no_second_letter(server):
    maker = server.player()
    sheet = "question,a,b,c,answer\nWhich is even?,Two,Four,Both A and B,C\n"
    page = maker.get(f"/quiz/sets/{uploaded(maker, sheet)['id']}/preview").text
    assert "C) Both A and B" in page and "quiz-letter" not in page


def test_the_example_has_every_kind(server):
    example = Path(quiz.__file__).with_name("sets") / "static/example.csv"
    made = uploaded(server.player(), example.read_bytes())
    assert (rights(made), made["refused"]) == (["The Nile", "True", "Mekong", "Seine"], [])
    assert made["questions"][2]["also_correct"] == [1] and made["questions"][3]["typed"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (lambda: b"", "It is empty"),
        (lambda: sums(501), "up to 500"),
        (lambda: sums(1) + "Why?,,b,c\n" * 501, "501 of its rows"),
        (lambda: b"x" * 5_000_001, "up to 5 MB"),
        (lambda: knots()[:-40], "damaged"),
        (lambda: zipped({"a.png": png()}), "This has: none"),
        (lambda: zipped({"a.csv": sums(1), "b.csv": sums(2)}), "a.csv, b.csv"),
        (lambda: zipped({"a.csv": sums(1), "x/a.png": png("x"), "A.png": png()}), "of one name"),
        (lambda: zipped({"a.xlsx": write_questions(KNOTS), "shank.png": wav()}), "not a picture"),
    ],
)
def test_a_file_that_will_not_do_is_refused_with_its_cause(server, data, words):
    maker = server.player()
    reply = upload(maker, data(), "quiz")
    assert reply.status_code in (413, 422) and words in reply.json()["detail"]
    assert maker.get("/api/quiz/sets").json() == {"sets": [], "used": 0, "allowance": 100 * 2**20}


@pytest.mark.parametrize(
    ("changes", "task"),
    [
        ({"text": ""}, "Write the question"),
        ({"text": "x" * 401}, "Shorten the question"),
        ({"right": ""}, "Mark the right answer"),
        ({"right": "C"}, "C is marked as right, but it is empty"),
        ({"answer_b": ""}, "at least two answers"),
        ({"answer_b": "Po"}, "A and B are the same"),
        ({"answer_d": "Both A and B"}, "leave no empty answer"),
        ({"kind": "several", "ticked": ["A"]}, "second right answer"),
        ({"kind": "true_or_false"}, "true or false"),
        ({"kind": "typed"}, "an answer to accept"),
        ({"picture": "gone.png"}, "gone.png"),
    ],
)
def test_each_gap_in_a_question_is_a_thing_to_do(changes, task):
    whole = {"text": "Which?", "answer_a": "Po", "answer_b": "Arno", "right": "A"}
    assert to_do(Written.read(whole), ()) == []
    [found] = to_do(Written.read(whole | changes), ())
    assert task in found


def test_an_empty_answer_moves_no_key_and_answers_that_name_letters_are_not_shuffled():
    gapped = Written("one", "Which?", answer_a="Po", answer_d="Arno", right="D").as_question()
    assert (gapped.answers, gapped.correct, gapped.keeps_order) == (("Po", "Arno"), 1, False)
    assert (
        Written("one", "Which?", "Po", "Arno", "Both A and B", right="C").as_question().keeps_order
    )


def test_an_unfinished_question_stops_a_new_table_but_no_open_one(server):
    host = server.player()
    id = uploaded(host, knots(), "knots.zip")["id"]
    match = hosting(host, id).json()["id"]
    edit(host, id, "q2", kind="one", text="Half a thought")
    for reply, status in [
        (hosting(host, id), 422),
        (host.get(f"/api/quiz/sets/{id}/download"), 409),
    ]:
        assert refusal(reply) == (status, "unfinished_set")
        assert "Question 2: Give at least two answers" in reply.json()["detail"]
    server.player().join(match).raise_for_status()

    server.http.post(f"/quiz/sets/{id}/erase", headers=host.headers)
    assert host.get("/api/quiz/sets").json()["used"] == 0
    questions = started(server, host, match)
    assert [each["text"] for each in questions] == [each.text for each in KNOTS]
    assert server.http.get(questions[1]["picture"]).content == png("shank")


def test_a_copy_is_the_colleagues_own_and_its_link_can_be_withdrawn(server):
    maker, colleague = server.player(), server.player()
    made = uploaded(maker, knots(), "knots.zip")
    press(maker, made["id"], "offer")
    link = re.search(r"/quiz/copies/[^\"]+", maker.get(f"/quiz/sets/{made['id']}").text)[0]
    assert "Sheepshank" not in server.http.get(link).raise_for_status().text
    for _ in range(2):
        server.http.post(link, data={"_key": "once"}, headers=colleague.headers)
    [copy] = colleague.get("/api/quiz/sets").json()["sets"]
    assert server.http.get(link.replace(made["id"], copy["id"])).status_code == 404
    assert maker.get(f"/api/quiz/sets/{copy['id']}").status_code == 404

    press(maker, made["id"], "withdraw")
    assert server.http.post(link, data={"_name": "Late"}).status_code == 404
    server.http.post(f"/quiz/sets/{made['id']}/erase", headers=maker.headers)
    download = colleague.get(f"/api/quiz/sets/{copy['id']}/download").content
    assert uploaded(colleague, download, "a.zip")["questions"] == made["questions"]


def test_the_pages_and_their_pictures_work_under_a_prefix(club):  # noqa: F811 (It is a fixture.)
    with httpx.Client(base_url=club.url, cookies={"member": "ada"}, trust_env=False) as client:
        here = client.post("/play/quiz/sets", files={"file": ("a.zip", knots())}).headers[
            "location"
        ]
        paths = ["/play/games/quiz", "/play/quiz/sets", here, f"{here}?question=q2"]
        paths += [f"{here}/preview?question=q2&on={each}" for each in ("screen", "phone")]
        pages = "".join(client.get(each).raise_for_status().text for each in paths)
        links = set(re.findall(r' (?:href|src|action|formaction)="([^"#]+)"', pages))
        assert [each for each in links if not each.startswith("/play/")] == []
        pictures = {client.get(each).content for each in links if "/pictures/" in each}
        assert pictures == {png("shank"), png("clove")}


def test_a_deleted_set_cannot_be_hosted_until_it_is_restored(server):
    maker = server.player()
    id = uploaded(maker, sums(2))["id"]
    assert [delete(maker, id).status_code for _ in range(2)] == [204, 204]
    assert refusal(hosting(maker, id)) == (422, "bad_set")
    server.http.post(f"/quiz/sets/{id}/restore", headers=maker.headers)
    assert hosting(maker, id).status_code == 201


def test_sets_follow_a_guest_who_signs_in_and_their_open_table_still_seats_people(server):
    account, guest, password = server.player(), server.player(), "a long enough password"
    account.post("/api/me/account", login="sets-maker", password=password).raise_for_status()
    id = uploaded(guest, sums(2))["id"]
    match = hosting(guest, id).json()["id"]
    form = {"login": "sets-maker", "password": password, "abandon": "yes"}
    signed_in = server.http.post(
        "/sign-in", data=form, headers={"cookie": f"parlour={guest.token}"}
    )
    assert signed_in.status_code == 303
    server.http.cookies.clear()
    assert hosting(account, id).status_code == 201
    assert server.player().join(match).status_code == 200


def test_sets_count_against_the_allowance(serve):
    maker = serve("--unlimited", config="player_storage_mb = 1").player()
    replies = [upload(maker, knots(), "knots.zip") for _ in range(6)]
    assert [each.status_code for each in replies[:5]] == [201] * 5
    assert refusal(replies[5]) == (409, "storage_full")
    assert "using 0.9 MB of your 1 MB" in maker.get("/quiz/sets").text
    delete(maker, replies[0].json()["id"])
    assert upload(maker, knots(), "knots.zip").status_code == 201
