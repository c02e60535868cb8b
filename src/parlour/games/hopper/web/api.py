"""The protocol's routes. They take no token, and any site's page may call them."""

from typing import Annotated, Any

from litestar import Response, Router, get, post, route
from litestar.openapi import ResponseSpec
from litestar.params import FromPath, FromQuery, JSONBody, PathParameter

from parlour.games.hopper.course import STEPS
from parlour.games.hopper.web import shapes
from parlour.games.hopper.web.middleware import answer_moves, open_to_any_origin
from parlour.games.hopper.web.service import race_of
from parlour.plugin import Refused
from parlour.plugin.web import Problem, Request

COOKIE = "racer"

_MEANINGS = {
    403: "The id is unknown, has timed out or is of an ended round.",
    409: "An obstacle or the edge is in the way.",
    422: "A bad body, direction or product.",
    423: "The race is locked while a racer picks a prize.",
    429: "Too many requests. Wait for `Retry-After` seconds.",
}

_Direction = Annotated[str, PathParameter(schema_extra={"enum": list(STEPS)})]


def _problems(*statuses: int, own: dict[int, str] | None = None) -> dict[int, ResponseSpec]:
    meanings = {status: _MEANINGS[status] for status in (*statuses, 429)} | (own or {})
    return {
        status: ResponseSpec(
            Problem, False, description=meaning, media_type="application/problem+json"
        )
        for status, meaning in meanings.items()
    }


@post(
    "/game",
    status_code=200,
    responses=_problems(422, 423, own={409: "The race is full."}),
    summary="Join the race",
)
async def join(request: Request, data: JSONBody[shapes.Entrant]) -> Response[shapes.Entered]:
    """Opens a round if none is running. The header `Feed-Id` is the racer's id in the feed."""
    race = race_of(request.server)
    player = await race.join(data.player_name, request.address)
    request.set_cookie(COOKIE, player.id)
    entered = shapes.Entered(*shapes.board_of(race.plan), player)
    return Response(entered, headers={"feed-id": race.feed.shown_id(player.id)})


@get("/game", responses=_problems(403), summary="Read the board")
async def overview(request: Request, player_id: FromQuery[str | None] = None) -> shapes.Overview:
    """The player is `player_id`, or else the one whom this client's cookie names, or null."""
    race, player = race_of(request.server), None
    if player_id:
        player = await race.find(player_id, request.address)
    elif remembered := request.cookie(COOKIE):
        try:
            player = await race.find(remembered, request.address)
        except Refused as refusal:
            if refusal.status != 403:
                raise
    else:
        race.reads.spend(request.address)
        await race.current_round()
    board, destination = shapes.board_of(race.plan)
    racer_id, position = (player.id, player.position) if player else (None, None)
    return shapes.Overview(racer_id, board, destination.position, position, destination)


@post(
    "/player/{id:str}/move/{direction:str}",
    status_code=201,
    response_description="Moved.",
    responses={
        200: ResponseSpec(shapes.Whereabouts, False, description="Arrived: now pick a product."),
        **_problems(403, 409, 422, 423),
    },
    middleware=[answer_moves],
    summary="Move one cell",
)
async def move(request: Request, id: FromPath[str], direction: _Direction) -> shapes.Whereabouts:
    """`left` is x - 1 and `up` is y - 1. Even a blocked move restarts the racer's clock."""
    # The middleware has answered every move that has a real direction.
    raise Refused(422, "bad_direction", "A direction is left, right, up or down.")


@get("/player/{id:str}", responses=_problems(403), summary="Read a racer")
async def whereabouts(request: Request, id: FromPath[str]) -> shapes.Whereabouts:
    return shapes.Whereabouts(await race_of(request.server).find(id, request.address))


@get("/products", responses=_problems(), summary="List the prizes")
async def products(request: Request) -> shapes.Products:
    race = race_of(request.server)
    race.reads.spend(request.address)
    await race.current_round()
    return shapes.Products(race.plan.products)


@post(
    "/player/{id:str}/product/purchase",
    status_code=200,
    responses=_problems(422, own={403: "This is not the racer on the destination."}),
    summary="Pick a prize",
)
async def purchase(
    request: Request, id: FromPath[str], data: JSONBody[shapes.Purchase]
) -> shapes.Purchased:
    """It ends the round for everyone."""
    race = race_of(request.server)
    return shapes.Purchased(await race.pick(id, data.product_id, request.address))


_HANDLERS = [join, overview, move, whereabouts, products, purchase]


@route(
    sorted({path for handler in _HANDLERS for path in handler.paths}),
    http_method="OPTIONS",
    include_in_schema=False,
)
async def preflight(request: Request) -> Response[Any]:
    headers = {
        "access-control-allow-methods": "GET, POST",
        "access-control-allow-headers": "*",
        "access-control-max-age": "7200",
    }
    return Response(b"", status_code=204, headers=headers)


ROUTER = Router(
    "/",
    route_handlers=[preflight, *_HANDLERS],
    middleware=[open_to_any_origin],
    tags=["The grid race"],
)
