"""The API for the list of games, with the schemas of their options and moves."""

from functools import cache
from typing import Any

import msgspec
from litestar import get
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import Game, tag_of
from parlour.web.api.schemas import PROBLEMS
from parlour.web.site.page_request import PageRequest


class TeamsInfo(Struct):
    names: tuple[str, ...]
    roles: tuple[str, ...]
    least: int
    most: int | None


class GameInfo(Struct, omit_defaults=True):
    name: str
    title: str
    blurb: str
    seats: dict[str, int]
    options: dict[str, Any] | None
    moves: dict[str, dict[str, Any]]
    staked: bool
    spectators: bool
    listed: bool
    bots: list[str]
    teams: TeamsInfo | None = None


@get("/api/games", tags=["Games"], responses=PROBLEMS, summary="The games served here")
async def list_games(request: PageRequest) -> list[GameInfo]:
    """Options and moves are JSON Schemas. A game that is not `listed` has routes of its own."""
    hall = request.hall
    return [replace(_describe(x), bots=hall.roster.names(x)) for x in hall.offered.values()]


@cache
def _describe(game: Game[Any]) -> GameInfo:
    teams = game.teams
    return GameInfo(
        game.name,
        game.title,
        game.blurb,
        {"min": game.seats[0], "max": game.seats[-1]},
        _schema(game.options) if game.options else None,
        {tag_of(kind): _schema(kind) for kind in game.moves},
        game.stake is not None,
        game.spectators,
        game.listed,
        [],
        TeamsInfo(teams.names, teams.roles, teams.least, teams.most) if teams else None,
    )


def _schema(kind: type) -> dict[str, Any]:
    """With the type's own properties at the top, where a reader looks for them."""
    schema = msgspec.json.schema(kind, schema_hook=lambda _: {"description": "Any value"})
    if reference := schema.pop("$ref", None):
        schema |= schema["$defs"][reference.rpartition("/")[2]]
        if b'"$ref"' not in msgspec.json.encode(schema):
            del schema["$defs"]
    return schema


ROUTES = [list_games]
