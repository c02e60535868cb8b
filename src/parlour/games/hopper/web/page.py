"""The big screen, on which a visitor can also race by hand."""

from litestar import Response, get

from parlour.games.hopper.web.rounds import prizes_of
from parlour.games.hopper.web.service import race_of
from parlour.plugin.web import Request, only_this_computer

_RECENT_ROUNDS = 6


@get("/hopper", include_in_schema=False)
async def screen(request: Request) -> Response[str]:
    race = race_of(request.server)
    await race.current_round()
    recent = range(race.number, max(race.number - _RECENT_ROUNDS, 0), -1)
    return await request.page(
        "hopper/screen.html",
        plan=race.plan,
        prizes=await prizes_of(request.server, recent),
        base=request.link(""),
        unreachable=only_this_computer(request.link("")),
    )
