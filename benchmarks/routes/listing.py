"""Lists the benchmark's rows: each of the application's routes, and then the other cases."""

from benchmarks.routes.calling import Call
from benchmarks.routes.recipe import RECIPES, Recipe
from benchmarks.routes.recipes import accounts, cases, content, escape, quiz_sets, race, tables
from benchmarks.routes.world import World
from tests.roles.routes import served_routes

_IN_ORDER = [x.__name__ for x in (accounts, tables, quiz_sets, escape, race, content, cases)]
"""Those that leave most behind them come last."""


def rows() -> list[Recipe]:
    served, known = served_routes(), {each.route for each in RECIPES} - {""}
    assert known <= served, f"These recipes have no route: {known - served}"
    written = sorted(RECIPES, key=lambda each: _IN_ORDER.index(each.prepare.__module__))
    return [*map(plain, sorted(served - known)), *written]


def plain(route: str) -> Recipe:
    """A player calls the route with no fields. Each parameter is the id of their own match."""

    async def prepare(world: World) -> Call:
        player = await world.player()
        ids = [await world.table(player, "tictactoe")] * route.count("/")
        return Call(ids, player, {"after": 0} if route.startswith("SOCKET") else {})

    return Recipe(route, "plain", prepare, is_plain=True)
