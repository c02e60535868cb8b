"""Every route and socket, tried in every role, against the manual's table of who may do what."""

import re
from pathlib import Path

import pytest

from tests.roles import routes
from tests.roles.club import ROLES, Club, game_flags
from tests.roles.routes import AT_A_TABLE, routes_in, served_routes
from tests.serving import Server

pytestmark = pytest.mark.slow

MANUAL = Path(__file__).parents[2] / "docs/guides/tables.md"
ELSEWHERE = {
    route: kind
    for kind in ("OPEN_TO_ALL", "ONES_OWN", "FOR_OWNERS", "A_GAMES_OWN", "BY_A_GAMES_OWN_ID")
    for route in routes_in(getattr(routes, kind))
}
SECRETS = re.compile(r"hemlock|nightshade|only for seat (-1|[123])")
_VARYING = re.compile(
    r"\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)"  # Times.
    r"|(?<![\w-])([a-z2-7]{20}|[a-z2-7]{16}|[\da-f]{12})(?![\w-])|(?<=muted-)[\da-f]{12}"  # Ids.
    r'|moves-[\da-f]+|name="_key" value="[^"]*"|data:image[^"]*'
    r"|\b[B-Z]{5}\b|\b[B-Z]( [B-Z]){4}\b"  # Room codes.
    r'|"team":"\w+"'  # They may be shuffled.
)


def rights():
    """Gives the roles that have each right."""
    rows = [[x.strip() for x in line.split("|")[1:7]] for line in MANUAL.read_text().splitlines()]
    assert ["Right", *ROLES] in rows
    return {
        row[0]: {role for role, cell in zip(ROLES, row[1:], strict=True) if cell == "Yes"}
        for row in rows
        if len(row) == 6 and set(row[1:]) <= {"Yes", "No"}
    }


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    folder = tmp_path_factory.mktemp("roles")
    config = "unfinished_matches = 100000"
    with Server(folder, "--unlimited", *game_flags(folder), config=config) as server:
        yield Club(server)


def test_every_route_and_socket_is_listed():
    assert served_routes() == {route for route, _ in AT_A_TABLE} | ELSEWHERE.keys()
    assert {use.right for _, use in AT_A_TABLE} == rights().keys()


@pytest.mark.parametrize(
    ("route", "use"), AT_A_TABLE, ids=[f"{route} {x.right} {x.stage}" for route, x in AT_A_TABLE]
)
def test_each_role_has_its_rights_and_learns_no_secret(club, route, use):
    """Each asks at two tables, which differ only in their secrets and their secret talk."""
    allowed, twins = rights()[use.right], None
    for role in ROLES:
        twins = twins or [
            club.table(use.stage, use.game),
            club.table(use.stage, use.game, secret="nightshade", talks=False),
        ]
        (status, text), (twins_status, twins_text) = (
            club.ask(role, route, match, use.body) for match in twins
        )
        assert (status < 400) == (role in allowed) and status < 500, (role, status, text)
        assert status == twins_status
        if not route.endswith((".xlsx", "/record")):  # One is compressed, and one is all secrets.
            assert _VARYING.sub("", text) == _VARYING.sub("", twins_text), role
            assert not SECRETS.search(text), role
            assert role == "Player" or "only for seat 0" not in text, role
        if status >= 400:
            now = club.people["Host"].match(twins[0]["id"])
            assert now | {"now": None} == twins[0] | {"now": None}, role
        elif route.startswith("POST"):
            twins = None


def test_other_routes_give_no_role_a_way_in(club):
    match, reached = club.table("playing"), set()
    for route, kind in ELSEWHERE.items():
        for role in ROLES:
            if ("sign-out" in route or route == "DELETE /api/me") and role != "Stranger":
                continue  # It would end the very session that has the role.
            status, text = club.ask(role, route, match)
            assert status < 500 and not SECRETS.search(text), (route, role, status)
            assert role == "Player" or "only for seat 0" not in text, (route, role)
            is_closed = kind in ("FOR_OWNERS", "BY_A_GAMES_OWN_ID")
            if is_closed or (kind, role) == ("ONES_OWN", "Stranger"):
                assert status >= 300, (route, role, status)
            reached |= {role} if match["id"] in text and status == 200 else set()
    assert reached == set(ROLES)  # The lists did show this table to each of them.
    assert club.people["Host"].match(match["id"]) | {"now": None} == match | {"now": None}


def test_mute_does_not_tell_who_spoke_in_secret(club):
    replies = []
    for talks in (True, False):
        host, path = club.people["Host"], f"/api/matches/{club.table('playing', talks=talks)['id']}"
        (muted,) = host.post(f"{path}/mute", seat=2).json()["muted"]
        reply = host.post(f"{path}/mute", speaker=muted["speaker"])
        replies.append((reply.status_code, reply.json()))
    assert replies[0] == replies[1] and replies[0][0] == 409


@pytest.mark.parametrize("stage", ["open", "playing"])
def test_a_newcomer_hears_only_what_is_said_since(club, stage):
    path, newcomer = f"/api/matches/{club.table(stage)['id']}", club.people["Spectator"]
    newcomer.post(f"{path}/join").raise_for_status()
    club.people["Player"].post(f"{path}/chat", text="Welcome")

    def heard(person):
        return [each["text"] for each in person.get(f"{path}/chat").json()["messages"]]

    assert heard(newcomer) == ["Welcome"]
    assert heard(club.people["Player"]) == heard(club.people["Host"]) == ["Good evening", "Welcome"]
    assert heard(club.people["Removed"]) == []
