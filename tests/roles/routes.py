"""Every route and socket of the application, with the right that it needs.

A new route fails `test_roles.py` until it is listed here. The rights are those in the manual's
table, "Who may do what".
"""

import re
from typing import NamedTuple

from parlour.web.app import App


class Use(NamedTuple):
    """A request that succeeds for anyone with the right, at a table in that stage."""

    right: str
    stage: str = "playing"
    body: dict = {}
    game: str = "plot"


STEP, FINISH = {"type": "step"}, {"type": "finish"}


def _by_api_and_form(action, right, stage="playing", body=None, form=None, game="plot"):
    return [
        (f"POST /api/matches/{{id}}/{action}", Use(right, stage, body or {}, game)),
        (f"POST /matches/{{id}}/{action}", Use(right, stage, form or body or {}, game)),
    ]


AT_A_TABLE = [
    ("GET /api/matches/{id}", Use("Watch")),
    ("GET /api/matches/{id}/events", Use("Watch")),
    ("GET /api/matches/{id}/chat", Use("Watch")),
    ("GET /api/matches/{id}/replay", Use("Watch", "done")),
    ("GET /api/codes/{code}", Use("Watch")),
    ("GET /matches/{id}", Use("Watch")),
    ("GET /matches/{id}", Use("Watch", "done")),
    ("GET /matches/{id}/replay", Use("Watch", "done")),
    ("GET /matches/{id}/screen", Use("Watch")),
    ("SOCKET /api/matches/([^/]+)/live", Use("Watch")),
    ("SOCKET /api/matches/([^/]+)/live", Use("Watch", body={"html": True})),
    *(
        (route, Use("Watch with no spectators", "done", game="unwatched"))
        for route in (
            "GET /api/matches/{id}",
            "GET /api/matches/{id}/chat",
            "SOCKET /api/matches/([^/]+)/live",
        )
    ),
    *(
        (route, Use("Play", "done", game="unwatched"))  # With no spectators, only a seat sees play.
        for route in (
            "GET /api/matches/{id}/events",
            "GET /api/matches/{id}/replay",
            "GET /matches/{id}/replay",
        )
    ),
    *_by_api_and_form("join", "Join"),
    ("POST /join", Use("Join", body={"code": "{code}"})),
    *_by_api_and_form("chat", "Talk", body={"text": "Hello"}),
    ("POST /api/matches/{id}/moves", Use("Play", body={"move": STEP})),
    ("POST /matches/{id}", Use("Play", body=STEP)),
    *_by_api_and_form("undo", "Play", "moved"),
    *_by_api_and_form("return", "Play"),
    *_by_api_and_form("resign", "Play"),
    *_by_api_and_form("claim", "Play", "deserted"),
    ("GET /matches/{id}/since", Use("Play")),
    ("GET /api/matches/{id}/record", Use("Play", "done", game="recorded")),
    *_by_api_and_form("leave", "Arrange", "open"),
    *_by_api_and_form("rematch", "Arrange", "offered"),
    *_by_api_and_form("team", "Play", "open", {"team": "Red"}, game="sided"),
    *_by_api_and_form("seat", "Play", "open", {"to": 4}),
    *_by_api_and_form("team", "Run", "open", {"team": "Red", "seat": 2}, game="sided"),
    *_by_api_and_form("seat", "Run", "open", {"to": 4, "seat": 2}),
    *_by_api_and_form("shuffle", "Run", "open", game="sided"),
    ("POST /api/matches", Use("Run", "done", {"game": "plot", "after": "{id}"})),
    ("POST /games/{game}", Use("Run", "done", {"_after": "{id}"})),
    # Where the host has no seat, as here, only they may add a bot.
    *_by_api_and_form("bots", "Run", "open", {"bot": "random"}),
    *_by_api_and_form("start", "Run", "open"),
    *_by_api_and_form("remove", "Run", "open", {"seat": 2}, {"player": "2 Plotter"}),
    *_by_api_and_form("host", "Run", body={"seat": 2}, form={"player": "2 Plotter"}),
    *_by_api_and_form("lock", "Run", body={"locked": True}, form={"locked": "yes"}),
    *_by_api_and_form("mute", "Run", body={"seat": 2}, form={"player": "2 Plotter"}),
    ("POST /api/matches/{id}/moves", Use("Run", body={"move": FINISH})),
    ("POST /matches/{id}", Use("Run", body=FINISH)),
    ("GET /matches/{id}/results.csv", Use("Run", "done")),
    ("GET /matches/{id}/results.xlsx", Use("Run", "done")),
]

# The rest give nobody a right at a table, whatever their role there, though some list tables.
OPEN_TO_ALL = """
GET /  GET /healthz  GET /metrics  GET /docs  GET /docs/{name}  GET /openapi.json  GET /schema
GET /schema/openapi.json  GET /schema/{path}  GET /static/{name}  GET /games/{game}/{name}
GET /api/client.js  GET /api/client.d.ts  GET /api/games  GET /api/matches  GET /api/leaderboard
GET /lobby  GET /lobby/lists  GET /leaderboard  GET /join  GET /games/{game}  GET /games/{game}/now
POST /games/{game}  POST /games/{game}/now  POST /enter  POST /api/players  POST /api/sign-in
GET /logo  GET /colours.css  GET /preview.png
GET /sign-in  POST /sign-in  POST /sign-out  GET /next  GET /language  POST /language
GET /device  POST /device  GET /account/erased
GET /manifest.webmanifest  GET /icon.png  GET /service-worker.js  GET /forgot  POST /forgot
GET /reset  POST /reset  GET /notices/confirm  POST /notices/confirm  GET /notices/stop
POST /notices/stop
"""
ONES_OWN = """
GET /notices  GET /notices/push  POST /notices/push  POST /notices/off  GET /notices/mail
POST /notices/mail  POST /notices/mail/on  GET /notices/mail/remove  POST /notices/mail/remove
POST /api/matches  POST /api/matches/quick  POST /matches/{id}/practice  GET /api/me
GET /api/me/account  POST /api/me/account  POST /api/sign-out  POST /api/me/password
GET /api/me/tokens  POST /api/me/tokens  DELETE /api/me/tokens/{id}  GET /api/me/top-up
POST /api/me/top-up  GET /api/me/statement  GET /api/me/history  GET /api/me/ratings
GET /account  GET /account/login  POST /account/login  GET /account/tokens  POST /account/tokens
GET /account/password  POST /account/password  POST /account/tokens/{id}/revoke  GET /chips
POST /chips/top-up  GET /history  GET /api/me/data  DELETE /api/me  GET /account/erase
POST /account/erase  GET /account/device  POST /account/device
"""
"""A stranger is refused, or sent to another page."""
FOR_OWNERS = """
GET /content  GET /content/{name}  GET /content/{name}/export  POST /content/{name}/import
POST /content/{name}/remove  POST /content/{name}/undo  GET /owner  GET /owner/players/{id}
POST /owner/players/{id}  GET /owner/tables/{id}  POST /owner/tables/{id}
"""
"""All five are refused, since none of them owns the server."""
A_GAMES_OWN = """
GET /escape  POST /escape  GET /escape/example.json  GET /escape/scenario.schema.json
POST /api/escape/events  GET /game  POST /game  GET /products  GET /hopper  SOCKET /hopper/feed
GET /quiz/sets  POST /quiz/sets  POST /quiz/sets/new  GET /api/quiz/sets  POST /api/quiz/sets
"""
BY_A_GAMES_OWN_ID = """
GET /api/escape/events/{id}  DELETE /api/escape/events/{id}  POST /api/escape/events/{id}/teams
POST /api/escape/events/{id}/moves  GET /api/escape/teams/{token}
POST /api/escape/teams/{token}/moves  GET /escape/drafts/{id}  POST /escape/drafts/{id}
GET /escape/drafts/{id}/files/{digest}  GET /escape/drafts/{id}/scenario.json
GET /escape/drafts/{id}/scenario.zip  POST /escape/drafts/{id}/delete
POST /escape/drafts/{id}/restore  GET /escape/events/{id}  POST /escape/events/{id}
POST /escape/events/{id}/delete  POST /escape/events/{id}/teams
POST /escape/events/{id}/teams/{team}/remove  GET /escape/events/{id}/links
GET /escape/events/{id}/results.csv  POST /escape/events/{id}/edit  GET /escape/team/{token}
POST /escape/team/{token}  GET /escape/team/{token}/files/{digest}  GET /escape/board/{id}
SOCKET /escape/team/([^/]+)/live  SOCKET /escape/events/([^/]+)/live
SOCKET /escape/board/([^/]+)/live  GET /player/{id}  POST /player/{id}/product/purchase
POST /player/{id}/move/{direction}
GET /api/quiz/sets/{id}  DELETE /api/quiz/sets/{id}  GET /api/quiz/sets/{id}/download
GET /quiz/sets/{id}  POST /quiz/sets/{id}  GET /quiz/sets/{id}/download  GET /quiz/sets/{id}/preview
GET /quiz/sets/{id}/pictures/{digest}  POST /quiz/sets/{id}/restore  POST /quiz/sets/{id}/erase
GET /quiz/copies/{id}/{secret}  POST /quiz/copies/{id}/{secret}  GET /quiz/pictures/{id}
"""
"""These take ids that a plugin gave out. A table's id opens none of them, for any of the five."""


def routes_in(text):
    words = text.split()
    return [f"{method} {path}" for method, path in zip(words[::2], words[1::2], strict=True)]


def served_routes():
    """Asks the application itself, with every bundled plugin."""
    app = App()
    served = {
        f"{method} {re.sub(r':[a-z]+}', '}', route.path)}"
        for route in app._framework.routes
        for method in route.methods - {"OPTIONS"}
    }
    return served | {f"SOCKET {pattern.pattern}" for pattern, *_ in app._sockets}
