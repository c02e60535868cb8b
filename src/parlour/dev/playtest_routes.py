"""The routes by which `parlour dev` runs a playtest, shows its report and opens its matches."""

from litestar import Controller, get, post
from litestar.response import Redirect
from msgspec.structs import replace

from parlour.dev.playtester import Order, Outcome
from parlour.dev.playtests import Playtest, bots_for
from parlour.dev.studio import Studio
from parlour.hall.errors import Refused
from parlour.kit.playtesting.page import page_of
from parlour.web.site.page_request import PageRequest

# The report is one file, with its styles inside it and no script.
_POLICY = (
    "default-src 'none'; style-src 'unsafe-inline'; form-action 'self'; base-uri 'none'; "
    "frame-ancestors 'self'"
)
_MOST_GAMES = 10_000_000


class PlaytestRoutes(Controller):
    path = "/playtest"

    @post(status_code=200)
    async def start(self, request: PageRequest) -> dict[str, str]:
        studio, form = _studio(request), await request.fields()
        if studio.sources.changed():
            studio.reload()
        bench, bot, games = studio.bench, form.get("bot", "random"), form.integer("games")
        if bench.game is None or bench.broken:
            raise Refused(409, "broken_rules", "The rules do not load. Mend them first.")
        if studio.playtest and studio.playtest.is_running:
            raise Refused(409, "busy", "A playtest is under way. Stop it first.")
        if bot not in bots_for(bench.game):
            raise Refused(422, "bad_request", "The game has no such bot.")
        if games is not None and not 0 < games <= _MOST_GAMES:
            raise Refused(422, "bad_request", f"Play from 1 to {_MOST_GAMES:,} games.")
        setup, wishes = bench.script.setup, bench.wishes
        if setup.seats != 1:  # The workbench deals the fewest, but a playtest prefers a contest.
            wishes = replace(wishes, seats=setup.seats, teams=setup.teams)
        order = Order(studio.sources.name, wishes, bot, games)
        studio.playtest = Playtest(order, bench.game, studio.announce)
        studio.announce()
        return {}

    @post("/stop", status_code=200)
    async def stop(self, request: PageRequest) -> dict[str, str]:
        studio, form = _studio(request), await request.fields()
        if playtest := studio.playtest:
            (playtest.give_up if form.get("give_up") else playtest.stop)()
            studio.announce()
        return {}

    @get(media_type="text/html", response_headers={"content-security-policy": _POLICY})
    async def report(self, request: PageRequest) -> str | Redirect:
        studio = _studio(request)
        playtest = studio.playtest
        if playtest is None or playtest.outcome is None:
            return Redirect("/", status_code=303)
        is_stale = playtest.game is not studio.bench.game
        return page_of(playtest.outcome.report, on_workbench=True, is_stale=is_stale)

    @post("/open", status_code=303)
    async def open_a_match(self, request: PageRequest) -> Redirect:
        studio, name = _studio(request), (await request.fields()).get("match", "")
        outcome: Outcome | None = studio.playtest.outcome if studio.playtest else None
        if outcome and name in outcome.scripts:
            studio.open(outcome.scripts[name])
        else:
            studio.bench.say("That match is not in the latest playtest's report.", trouble=True)
        studio.announce()
        return Redirect("/", status_code=303)


def _studio(request: PageRequest) -> Studio:
    studio: Studio = request.app.state.pages.studio
    return studio
