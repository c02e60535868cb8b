"""A `Recipe` says how to call a route with its largest input."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from dataclasses import dataclass
from typing import Any

from benchmarks.routes.calling import Call
from benchmarks.routes.world import World

Calls = Call | list[Call] | AsyncIterator[Call]
"""One call is made again and again, and a list is gone through once.

A generator runs while the clock does, so whatever it asks of the world comes from the visitor too.
"""


@dataclass(frozen=True)
class Recipe:
    route: str
    """It is empty for a case that is more than one route. Each of its calls then names its own."""
    input: str
    prepare: Callable[[World], Awaitable[Calls]]
    at_once: int = 20
    """The visitor has this many connections, each with a call in flight."""
    refusal: int | None = None
    """The status with which the route refuses this input, if it does."""
    is_whole: bool = False
    """Whether the row lasts until every call has been answered."""
    shares_address: bool = False
    is_plain: bool = False

    @property
    def name(self) -> str:
        return f"`{self.route}`: {self.input}" if self.route else self.input

    def was_called(self, statuses: Collection[int]) -> bool:
        """Whether the calls reached the route, and one had the answer that the recipe expects."""
        if 500 in statuses:
            return False
        if self.refusal is not None:
            return self.refusal in statuses
        if self.is_plain:  # A refusal of its empty input will do, but not one of its address.
            return any(0 < each < 500 and each not in (404, 405) for each in statuses)
        return any(0 < each < 400 for each in statuses)


RECIPES: list[Recipe] = []


def recipe(*routes: str, **how: Any) -> Callable[[Any], Any]:
    """Registers a function that prepares calls. Its docstring's first line describes the input."""

    def register(prepare: Callable[[World], Awaitable[Calls]]) -> Any:
        described = prepare.__doc__.splitlines()[0].removesuffix(".")
        RECIPES.extend(Recipe(route, described, prepare, **how) for route in routes or [""])
        return prepare

    return register


def at_a_table(action: str) -> tuple[str, str]:
    """Gives an action's two routes, the API's and the form's."""
    return f"POST /api/matches/{{id}}/{action}", f"POST /matches/{{id}}/{action}"
