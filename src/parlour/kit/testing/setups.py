"""Finds a way to start a game with no server: its seats, options and house input."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import Any

import msgspec
from msgspec import Struct

from parlour.engine import BareSupply, Game, InvalidSetup, Supply
from parlour.kit.testing.faults import Fault, running_rules
from parlour.kit.testing.guessing import guess
from parlour.kit.testing.script import Setup

_ATTEMPTS = 60
_MOST_SEATS = 8


class Wishes(Struct, frozen=True):
    """What the author fixed. All the rest is made up."""

    seats: int | None = None
    options: Any = None
    house: Any = None


def find_setup(game: Game[Any], wishes: Wishes, seed: int | str, *, vary: bool) -> Setup:
    """A setup that the game does not refuse. Without `vary`, it keeps to the game's defaults."""
    random = Random(f"setup {seed}")
    for attempt in range(_ATTEMPTS):
        try:
            with running_rules():
                setup = _make_up(game, wishes, seed, random, vary and attempt < _ATTEMPTS // 2)
        except InvalidSetup as error:
            refusal = error
            continue
        try:
            with running_rules():
                setup.deal(game)
        except InvalidSetup as error:
            refusal = error
            continue
        except Fault:
            pass  # Not a refusal. Whoever deals this setup meets the fault, and reports it.
        return setup
    raise Fault(
        "setup",
        f"No match of {game.name} would start ({refusal.code}): {refusal} "
        "Say how with --seats, --options and --house, or with the arguments of those names.",
    )


def _make_up(game: Game[Any], wishes: Wishes, seed: int | str, random: Random, vary: bool) -> Setup:
    seats = wishes.seats
    if seats is None:
        # A game that can be joined starts small, so that joining is tried too.
        counts = game.seats[: 2 if game.join else _MOST_SEATS]
        seats = random.choice(counts) if vary else counts[0]
    options = _filled(game.options, wishes.options, random, 0.3 if vary else 0)
    house = wishes.house
    if game.provider is not None and not _is_whole(game.house, house):
        supply = BareSupply(game.settings, game.read_options(options), random.getrandbits(64))
        provided = made_with(supply, game.provider)
        house = {**provided, **house} if house and isinstance(provided, dict) else provided
    return Setup(seed, seats, options, _filled(game.house, house, random, 0))


def _is_whole(kind: type | None, given: object) -> bool:
    try:
        return given is not None and msgspec.convert(msgspec.to_builtins(given), kind) is not None
    except msgspec.ValidationError:
        return False


def _filled(kind: type | None, given: object, random: Random, vary: float) -> Any:
    given = msgspec.to_builtins(given)
    if kind is None or not isinstance(given, dict | None):
        return given
    guessed = guess(kind, random, vary=vary)
    return ({**guessed, **(given or {})} or None) if isinstance(guessed, dict) else given or guessed


def made_with(supply: Supply, make: Callable[[Supply], Awaitable[object]]) -> Any:
    """What a game's `provider` or `menu` gives, as plain data."""

    async def provide() -> object:
        return await make(supply)

    # In a thread of its own, since the caller may be inside an event loop already.
    with ThreadPoolExecutor(1) as pool:
        return msgspec.to_builtins(pool.submit(asyncio.run, provide()).result())
