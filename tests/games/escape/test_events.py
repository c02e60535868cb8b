import csv
import io
import json
import re

import pytest

from tests.games.escape.hosting import Event
from tests.puzzles.examples import lighthouse, puzzle, scenario
from tests.serving import parlour, refusal

MARKUP = "<img src=x onerror=alert(1)>"


def test_only_its_own_host_has_the_hosts_powers(server):
    event = Event(server, "Owls")
    (owls,) = event.teams
    rival = Event(server, "Rivals")
    skip = {"type": "skip", "puzzle": "tides"}
    for headers, status in [(rival.host.headers, 403), ({}, 401)]:
        requests = [
            *(("GET", event.path + end, {}) for end in ("", "/links", "/results.csv")),
            ("GET", event.api, {}),
            ("DELETE", event.api, {}),
            ("POST", f"{event.path}/delete", {}),
            ("POST", f"{event.api}/moves", {"json": {"move": skip}}),
            ("POST", f"{event.api}/teams", {"json": {"names": ["Mine"]}}),
            ("POST", event.path, {"data": skip}),
            ("POST", f"{event.path}/teams", {"data": {"teams": "Mine"}}),
            ("POST", f"{event.path}/teams/{owls.id}/remove", {}),
        ]
        for method, path, body in requests:
            reply = server.http.request(method, path, headers=headers, **body)
            assert refusal(reply) == (status, "not_the_host"), path
        with server.socket(f"{event.path}/live", additional_headers=headers) as socket:
            assert json.loads(socket.recv(20))["code"] == "not_the_host"
    assert refusal(rival.move("skip", owls, puzzle="tides")) == (404, "no_such_team")
    assert refusal(owls.move("skip", puzzle="tides"))[0] == 409
    assert owls.room["view"]["puzzles"][0]["status"] == "open"


def test_no_answer_and_no_other_teams_guess_reaches_a_player(server):
    event = Event(server, "Owls", "Foxes")
    owls, foxes = event.teams
    seen = []
    with server.socket(f"{owls.path}/live") as socket:
        seen.append(socket.recv(20))
        foxes.guess("tides", "vixen")
        seen.append(owls.guess("tides", "ebbing").text)
        owls.escape()
        while "You escaped" not in seen[-1]:
            seen.append(socket.recv(20))
    seen += [server.http.get(path).text for path in (owls.path, owls.api, event.board)]
    for secret in ("Neap", "Morte", "Été", "Marlin", "Fresnel", "vixen", foxes.path):
        assert secret not in "".join(seen)
    assert "vixen" in event.host.get(event.path).text

    player = server.player()
    for path in ("", "/events", "/record"):
        assert player.get(f"/api/matches/{owls.id}{path}").status_code == 403
    for path in ("", "/replay"):
        assert player.get(f"/matches/{owls.id}{path}").status_code == 403
    assert player.join(foxes.id).status_code == 409
    assert refusal(server.http.get(f"/escape/team/{owls.id}")) == (404, "no_such_team")


def test_markup_stays_text_on_every_page(server):
    marked = puzzle(title=MARKUP, body=MARKUP, hints=[{"text": MARKUP}], partials={"hm": MARKUP})
    event = Event(server, MARKUP, scenario=scenario(marked, title=MARKUP, intro=MARKUP))
    (team,) = event.teams
    replies = [team.guess("a", MARKUP), team.guess("a", "hm"), event.move("say", text=MARKUP)]
    assert all(each.is_success for each in [*replies, team.move("hint", puzzle="a", tier=1)])
    for path in (team.path, event.path, f"{event.path}/links", event.board, "/escape"):
        page = event.host.get(path).text
        assert "<img src=x" not in page and "&lt;img src=x" in page, path


def results(event):
    reply = event.host.get(f"{event.path}/results.csv")
    return list(csv.DictReader(io.StringIO(reply.content.decode("utf-8-sig"))))


def test_penalties_add_to_the_time_that_ranks_the_teams(server):
    event = Event(server, "Idle", "Hinted", "Halfway", "Pure", "Also idle")
    _, hinted, halfway, pure, _ = event.teams
    hinted.move("hint", puzzle="tides", tier=1)
    hinted.escape()
    event.move("skip", halfway, puzzle="tides")
    pure.escape()
    event.add("Late")
    rows = results(event)
    assert [(row["Rank"], row["Team"]) for row in rows] == [
        *[("1", "Pure"), ("2", "Hinted"), ("3", "Halfway")],
        *[("4", "Idle"), ("4", "Also idle"), ("", "Late")],
    ]
    assert int(rows[1]["Final seconds"]) == int(rows[1]["Seconds played"]) + 60
    assert (rows[2]["Final time"], rows[2]["Puzzle tides"]) == ("", "skipped")
    assert rows[1]["Tie-break time"] == rows[1]["Final time"]
    assert [row["Tie-break time"] for row in rows[3:]] == ["0:00:00", "0:00:00", ""]
    board = server.http.get(event.board).text
    assert board.index("Pure") < board.index("Hinted") < board.index("Halfway")


def test_the_results_give_the_time_that_parts_teams_that_did_not_escape(server):
    event = Event(server, "Hinted", "Idle")
    event.teams[0].move("hint", puzzle="tides", tier=1)
    rows = [(row["Rank"], row["Solved"], row["Tie-break seconds"]) for row in results(event)]
    assert rows == [("1", "0", "0"), ("2", "0", "60")]


def test_the_export_starts_no_formula(server):
    names = ["=1+1", "+1", "-1", "@SUM(A1)", "＝1", "a;=1", 'Zoë, "the" best']
    rows = results(Event(server, *names, scenario=scenario(puzzle(title="\t=A1"))))
    expected = ["'=1+1", "'+1", "'-1", "'@SUM(A1)", "'＝1", "a;'=1", 'Zoë, "the" best']
    assert [row["Team"] for row in rows] == expected
    assert list(rows[0])[-1] == "'=A1"


def test_a_move_for_all_goes_to_each_team_that_can_take_it(server):
    event = Event(server, "Owls", "Foxes")
    event.teams[0].escape()
    teams = event.move("pause").json()["teams"]
    assert [each["view"]["phase"] for each in teams] == ["escaped", "paused"]
    assert refusal(event.move("pause"))[0] == 409


def test_the_bounds_on_teams(server):
    event = Event(server, *(f"Team {n}" for n in range(99)), start=False)
    assert refusal(event.add("TEAM 1")) == (422, "name_taken")
    assert refusal(event.add("x" * 41)) == (422, "bad_name")
    for _ in range(2):
        assert len(event.add("x" * 40, key="once").json()["teams"]) == 100
    assert refusal(event.add("One more")) == (422, "too_many_teams")


def test_teams_whose_names_look_alike_are_refused(server):
    event = Event(server, "Owls", start=False)
    for name in ("Ow\u200dls", "Owls\ufe0f", "\uff2fwls", "Owls\u3164"):
        assert refusal(event.add(name)) == (422, "name_taken")
    assert refusal(event.add("\u2800")) == (422, "bad_name")


def test_a_removed_team_loses_its_link(server):
    event = Event(server, "Owls", "Foxes")
    owls, _ = event.teams
    with server.socket(f"{event.board}/live") as socket:
        assert "Owls" in socket.recv(20)
        event.host.post(f"{event.path}/teams/{owls.id}/remove")
        while "Owls" in (board := socket.recv(20)):
            pass
    assert "Foxes" in board
    assert refusal(owls.guess("tides", "neap")) == (404, "no_such_team")


def test_a_deleted_event_is_gone_and_leaves_the_others(serve, db):
    server = serve("--unlimited", db=db)
    event, other = Event(server, "Owls", "Foxes", "Hares"), Event(server, "Owls")
    owls, foxes, hares = event.teams
    owls.escape()
    event.host.post(f"{event.path}/teams/{hares.id}/remove")
    with server.socket(f"{event.board}/live") as socket:
        socket.recv(20)
        assert server.http.delete(event.api, headers=event.host.headers).status_code == 204
        while (told := json.loads(socket.recv(20)))["type"] == "update":
            pass
    assert told["code"] == "no_such_event"
    for path in (event.api, event.path, event.board, owls.path, foxes.api):
        assert event.host.get(path).status_code == 404
    assert "Your events" not in event.host.get("/escape").text
    other.teams[0].escape()

    server.stop()
    assert parlour("audit", "--db", db).returncode == 0
    server.start()
    statuses = [event.host.get(f"/api/matches/{team.id}").status_code for team in event.teams]
    assert statuses == [404] * 3
    assert other.teams[0].room["view"]["phase"] == "escaped"


def test_a_repeated_request_brings_nothing_back(server):
    event = Event(server, start=False)
    (owls,) = event.add("Owls", key="once").json()["teams"]
    event.host.post(f"{event.path}/teams/{owls['id']}/remove")
    assert event.add("Owls", key="once").json()["teams"] == []
    assert event.add("Owls").json()["teams"][0]["view"]["phase"] == "waiting"

    create = "/api/escape/events?bundled=clockmaker&key=once"
    event.host.post(f"/escape/events/{event.host.post(create).json()['id']}/delete")
    assert refusal(event.host.post(create)) == (409, "deleted")


def upload(server, host, content, **fields):
    files = {"file": ("room.json", content)}
    return server.http.post("/escape", files=files, data=fields, headers=host.headers)


def test_an_upload_from_a_windows_editor_sent_twice_is_one_event(server):
    host, content = server.player(), json.dumps(lighthouse(), indent=1).replace("\n", "\r\n")
    fields = {"teams": "Owls\r\n\r\nZoë\r\n", "_key": "once"}
    first, second = (upload(server, host, content.encode("utf-16"), **fields) for _ in range(2))
    assert first.headers["location"] == second.headers["location"]
    teams = host.get("/api" + first.headers["location"]).json()["teams"]
    assert [each["name"] for each in teams] == ["Owls", "Zoë"]


def test_a_refused_upload_says_why_and_keeps_what_was_typed(server):
    host, fits = server.player(), json.dumps(lighthouse()).ljust(256 * 1024)
    for content, status, words in [
        ('{"id": "a",}', 422, "Line 1, column 11"),
        ("", 422, "The file is empty"),
        (fits + " ", 422, "256 KiB"),
    ]:
        reply = upload(server, host, content, teams="Kestrels")
        assert reply.status_code == status
        assert words in reply.text and "Kestrels" in reply.text
    reply = upload(server, host, fits * 2)
    assert (reply.status_code, "256 KiB" in reply.text) == (413, True)
    assert "Your events" not in reply.text
    assert upload(server, host, fits).status_code == 303


@pytest.mark.parametrize("path", ["/escape/board/%00", "/escape/team/%ff", "/escape/events/x"])
def test_a_mistyped_link_is_not_found(server, path):
    assert server.http.get(path).status_code == 404


def test_one_address_cannot_make_events_without_end(serve):
    host = serve().player()
    statuses = [host.post("/api/escape/events?bundled=clockmaker").status_code for _ in range(15)]
    assert (statuses[:10], 429 in statuses) == ([201] * 10, True)


def test_refused_files_count_against_their_address(serve):
    server = serve()
    host = server.player()
    statuses = [upload(server, host, "{").status_code for _ in range(40)]
    assert (statuses[:30], 429 in statuses) == ([422] * 30, True)


def test_a_near_miss_stays_on_its_own_teams_page(server):
    room = scenario(puzzle(partials={"ebbing": "Which kind?"}), *map(puzzle, "bcd"))
    owls, foxes = Event(server, "Owls", "Foxes", scenario=room).teams
    owls.guess("a", "Ebbing!")
    for each in "abcd" * 7:
        owls.guess(each, "no")
    page = server.http.get(owls.path).text
    assert "Ebbing!" in page and "Which kind?" in page
    assert "Ebbing" not in server.http.get(foxes.path).text + server.http.get(owls.api).text


def test_the_console_shows_who_waits_for_the_host_and_what_was_said(server):
    room = scenario(puzzle(), puzzle("b", unlock={"manual": True}))
    event = Event(server, "Owls", "Foxes", scenario=room)
    owls, foxes = event.teams
    owls.guess("a", "yes")
    for number in range(12):
        event.move("say", text=f"News {number}.")
    event.move("say", foxes, text="Hurry")
    page = event.host.get(event.path).text
    assert f"held-up:{owls.id}" in page and f"held-up:{foxes.id}" not in page
    assert "Open “Puzzle b” for all" in page
    assert (page.count("News 0."), page.count("To all teams")) == (1, 12)
    assert "To <bdi>Foxes</bdi>" in page
    event.move("open", puzzle="b")
    assert "Puzzles that you open" not in event.host.get(event.path).text


def test_the_leaderboard_shows_the_time_that_it_ranks_by(server):
    event = Event(server, "Hinted", "Pure")
    event.teams[0].move("hint", puzzle="tides", tier=1)
    for team in event.teams:
        team.guess("tides", "neap")
    rows = re.findall(r"<bdi>(\w+)<.*?Last solve.*?(\d):", server.http.get(event.board).text, re.S)
    assert rows == [("Pure", "0"), ("Hinted", "1")]
