"""Finds a way to start a game with no server: its seats, options and house input."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from random import Random
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import BareSupply, Game, InvalidSetup, Supply, Teams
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
    teams: Any = None


def find_setup(
    game: Game[Any], wishes: Wishes, seed: int | str, *, vary: bool, attempts: int = _ATTEMPTS
) -> Setup:
    """A setup that the game does not refuse. Without `vary`, it keeps to the game's defaults."""
    random = Random(f"setup {seed}")
    for attempt in range(attempts):
        try:
            with running_rules():
                setup = _make_up(game, wishes, seed, random, vary and attempt < attempts // 2)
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
        "Say how with --seats, --teams, --options and --house, or with keywords of those names.",
    )


def other_sizes(game: Game[Any], wishes: Wishes) -> Iterator[Wishes]:
    """Yields tables beyond the smallest: the largest, two between, and those of uneven teams."""
    counts = game.seats
    if wishes.teams:
        return
    if wishes.seats is None:
        for seats in sorted({*counts[1:2], counts[len(counts) // 3], counts[-1]} - {counts[0]}):
            yield replace(wishes, seats=seats)
    if game.teams is not None:
        seats = wishes.seats or counts[:_MOST_SEATS][-1]
        for name in dict.fromkeys([game.teams.names[0], game.teams.names[-1]]):
            if sizes := uneven(game.teams, seats, name):
                yield replace(wishes, seats=seats, teams=sizes)


def _make_up(game: Game[Any], wishes: Wishes, seed: int | str, random: Random, vary: bool) -> Setup:
    seats, teams = wishes.seats, wishes.teams
    if seats is None and not teams:
        # A game that can be joined starts small, so that joining is tried too.
        counts = game.seats[: 2 if game.join else _MOST_SEATS]
        seats = random.choice(counts) if vary else counts[0]
    if seats and not teams and vary and game.teams and random.random() < 0.5:
        teams = uneven(game.teams, seats, random.choice(game.teams.names))
    options = _filled(game.options, wishes.options, random, 0.3 if vary else 0)
    house = wishes.house
    if game.provider is not None and not _is_whole(game.house, house):
        supply = BareSupply(game.settings, game.read_options(options), random.getrandbits(64))
        provided = made_with(supply, game.provider)
        house = {**provided, **house} if house and isinstance(provided, dict) else provided
    return Setup(seed, seats, options, _filled(game.house, house, random, 0), teams)


def uneven(teams: Teams, seats: int, largest: str) -> dict[str, int] | None:
    """Gives the most lopsided sizes for so many seats, or None if the teams must be even."""
    sizes = dict.fromkeys(teams.names, teams.least)
    for name in (largest, *teams.names):
        spare = seats - sum(sizes.values())
        sizes[name] = min(sizes[name] + spare, teams.most or seats)
    return None if sizes == teams.even(seats) else sizes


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
