"""A game as numbers: its actions, and what a seat observes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import isnan
from typing import Any, get_type_hints

import msgspec
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from parlour.engine import CannotEncode, Game, Move
from parlour.learning.actions import Actions
from parlour.learning.decision import Decision
from parlour.learning.typed_views import Unbounded, layout_of

Observe = Callable[[Any, int], Sequence[float]]
"""Takes a seat's view, as plain data, and the seat."""
Dealt = Mapping[str, Sequence[int]]
"""Each team's seats."""
Observation = dict[str, NDArray[Any]]

_FLOAT, _FLAG = np.dtype(np.float32), np.dtype(np.int8)


class Encoding:
    """It is handed views and legal moves, and never a state, so it has no secret to give away."""

    def __init__(
        self, game: Game[Any], actions: Iterable[Move] | None, observation: Observe | None
    ) -> None:
        self._title = game.title
        given = observation or game.observation
        self._is_derived = given is None
        self._teams = game.teams if self._is_derived else None
        missing = []
        try:
            self.actions = Actions(game, game.actions if actions is None else actions)
        except CannotEncode as error:
            missing.append(str(error))
        try:
            self._numbers = given or _from_the_views_type(game)
        except CannotEncode as error:
            missing.append(str(error))
        if missing:
            raise CannotEncode("\n".join(missing))
        self._count = len(self.actions.names)
        self._steps = self._count - len(self.actions.whole)
        self._shape: tuple[int, ...] | None = None

    def observe(self, view: Any, seat: int, teams: Dealt, decision: Decision | None) -> Observation:
        """The view's numbers, then how often each step has been taken in the seat's decision."""
        given = self._numbers(view, seat)
        if self._teams is not None:
            side = self._teams.team_and_role(teams, seat)
            given = [*given, *(side.get("team") == name for name in self._teams.names)]
            given += [side.get("role") == role for role in self._teams.roles]
        try:
            numbers = np.array(given, _FLOAT)
        except (TypeError, ValueError) as error:
            raise CannotEncode(
                f"{self._title}'s `observation` must give numbers: {error}"
            ) from None
        if numbers.shape != self._shape:
            self._settle_shape(numbers.shape)
        if isnan(np.vdot(numbers, numbers)):  # numpy reads None as NaN, without a word.
            raise CannotEncode(f"{self._title}'s `observation` must give numbers, not None or NaN.")
        if self._steps:
            numbers = np.concatenate([numbers.ravel(), np.zeros(self._steps, _FLOAT)])
        mask = bytearray(self._count)
        if decision is not None:
            for action in decision.allowed:
                mask[action] = 1
            for action in decision.taken:
                numbers[action - self._count] += 1
        return {"observation": numbers, "action_mask": np.frombuffer(mask, _FLAG)}

    def space_for(self, view: Any, seat: int, teams: Dealt) -> spaces.Dict:
        """The space of observations, measured on one view."""
        shape = self.observe(view, seat, teams, None)["observation"].shape
        low = np.full(shape, 0 if self._is_derived else -np.inf, _FLOAT)
        high = np.full(shape, 1 if self._is_derived else np.inf, _FLOAT)
        if self._steps:
            low[-self._steps :], high[-self._steps :] = 0, np.inf
        return spaces.Dict(
            observation=spaces.Box(low, high, dtype=np.float32),
            action_mask=spaces.Box(0, 1, (self._count,), np.int8),
        )

    def _settle_shape(self, shape: tuple[int, ...]) -> None:
        if not shape or 0 in shape:
            raise CannotEncode(f"{self._title}'s `observation` must give a list of numbers.")
        if self._shape is not None:
            before, now = ("×".join(map(str, each)) for each in (self._shape, shape))
            raise CannotEncode(
                f"{self._title}'s `observation` gave {before} numbers, and now {now}. "
                "It must always give as many."
            )
        self._shape = shape


def _from_the_views_type(game: Game[Any]) -> Observe:
    def missing(reason: str) -> CannotEncode:
        return CannotEncode(
            f"{game.title} needs an `observation`: {reason}. Have `view` return a type whose "
            "numbers and lengths are all bounded, or pass `observation=function` to `Game` or "
            "`env`, where function(view, seat) gives a fixed count of numbers."
        )

    try:
        hints = get_type_hints(game.view, include_extras=True)
        if (declared := hints.get("return")) is None:
            raise missing("its `view` declares no return type")
        layout = layout_of(msgspec.inspect.type_info(declared), "view")
    except Unbounded as reason:
        raise missing(str(reason)) from None
    except (NameError, TypeError) as error:
        raise missing(f"the type of its `view` cannot be read ({error})") from None
    seats = range(game.seats[-1])

    def numbers(view: Any, seat: int) -> list[float]:
        try:
            checked = msgspec.convert(view, declared)
        except msgspec.ValidationError as error:
            raise CannotEncode(f"{game.title}'s view does not fit its type: {error}.") from None
        return layout.numbers(checked) + [seat == each for each in seats]

    return numbers
