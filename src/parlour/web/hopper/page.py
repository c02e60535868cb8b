"""The big screen, on which a visitor can also race by hand."""

from litestar import Response, get

from parlour.web.hopper.rounds import prizes_of
from parlour.web.hopper.service import stand_of
from parlour.web.loopback import only_this_computer
from parlour.web.page_request import PageRequest

_RECENT_ROUNDS = 6


@get("/hopper", include_in_schema=False)
async def screen(request: PageRequest) -> Response[str]:
    stand = stand_of(request.site)
    await stand.current_round()
    recent = range(stand.number, max(stand.number - _RECENT_ROUNDS, 0), -1)
    return await request.page(
        "hopper/screen.html",
        plan=stand.plan,
        prizes=await prizes_of(request.hall, recent),
        base=request.link(""),
        unreachable=only_this_computer(request.link("")),
    )
