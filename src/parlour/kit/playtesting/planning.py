"""Turns what an author asked for into a plan, and refuses what cannot be played.

It judges how long a match takes by counting the steps of a few, and never by a clock, so the same
flags give the same plan on any machine.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import msgspec
from msgspec.structs import replace

from parlour.bots import Bot, Search, UnknownBot
from parlour.bots.turn import at_random
from parlour.engine import Game, InvalidSetup
from parlour.kit.loading import load_game
from parlour.kit.playtesting.pilot import Pilot
from parlour.kit.playtesting.plan import Count, Plan, Variant
from parlour.kit.playtesting.players import bot_for
from parlour.kit.playtesting.sources import CannotPlaytest, require_its_own_modules, source_of
from parlour.kit.testing.setups import Wishes, find_setup

Named = Game[Any] | str | os.PathLike[str]

BUDGET = 700_000
"""How many random moves' worth of work a playtest does, if it is not told how many games."""
MOST_BY_DEFAULT, FEWEST_BY_DEFAULT = 4000, 20

_BATCHES = 64
"""There are at least so many, since the spread between them gives each interval."""
_BATCH_WORK = 30_000
_LOOKS = 16
_FEWEST_FOR_SKILL, _MOST_FOR_SKILL = 20, 200
_SKILL_SHARE = 0.1
_LEAST_FOR_SKILL = 30_000
"""The work that skill gets in a playtest of 500 games or more, even if that is over its share."""


def plan_for(
    game: Named,
    *,
    games: int | None = None,
    bots: Sequence[str | Bot] = (),
    seats: int | None = None,
    options: object = None,
    house: object = None,
    teams: Mapping[str, int] | None = None,
    seed: int = 0,
    vary: Mapping[str, Sequence[object]] | None = None,
    against: Named | None = None,
    count: Count | None = None,
    skill: bool = True,
) -> tuple[Plan, list[Game[Any]]]:
    """Gives the plan, and the rules of each variant. Keep those for as long as the plan is used."""
    if games is not None and games < 1:
        raise CannotPlaytest("A playtest needs at least one game.")
    if vary and (len(vary) > 1 or not all(vary.values())):
        raise CannotPlaytest("Vary one option at a time, and give it at least one value.")
    wishes = Wishes(seats, msgspec.to_builtins(options), msgspec.to_builtins(house), teams)
    rules, name = _load(game)
    source = source_of(rules, name)
    asked = [(rules, Variant(name or "These rules", source, wishes))]
    for option, values in (vary or {}).items():
        asked = [(rules, _varied(asked[0][1], option, value)) for value in values]
    if against is not None:
        copy, name = _load(against)
        require_its_own_modules(copy)
        first = asked[0][1].wishes
        with suppress(InvalidSetup):  # The copy may not have the option that is varied.
            copy.read_options(first.options)
            wishes = first
        label = name or "The other rules"
        asked.append((copy, Variant(label, source_of(copy, name), wishes, is_the_copy=True)))
    all_rules = [each for each, _ in asked]
    lineup = (bots,) if isinstance(bots, str) else tuple(bots) or ("random",)

    plan = Plan(tuple(_dealable(*each, seed) for each in asked), seed, ("random",), count)
    pilots = [Pilot(plan, *each) for each in zip(plan.variants, all_rules, strict=True)]
    try:
        costs = [x.cost([bot_for(bot, x.game, rules) for bot in lineup]) for x in pilots]
    except UnknownBot as error:
        raise CannotPlaytest(str(error)) from None
    pilot, cost = pilots[costs.index(max(costs))], max(costs)
    stride = pilot.sides * max(1, round(pilots[0].length / _LOOKS / pilot.sides))
    plan = replace(plan, variants=tuple(x.variant for x in pilots), bots=lineup, stride=stride)
    plan = _sized(plan, games, cost)
    if skill and all(bot == lineup[0] for bot in lineup):
        share = max(_SKILL_SHARE * plan.games * cost, _LEAST_FOR_SKILL * (plan.games >= 500))
        plan = _with_skill(plan, pilot, BUDGET / 2 / len(pilots) if games is None else share)
    return plan, all_rules


def _load(game: Named) -> tuple[Game[Any], str | None]:
    return (game, None) if isinstance(game, Game) else (load_game(str(game)), str(game))


def _varied(variant: Variant, option: str, value: object) -> Variant:
    plain = msgspec.to_builtins(value)
    said = plain if isinstance(plain, str) else msgspec.json.encode(plain).decode()
    options = {**(variant.wishes.options or {}), option: plain}
    return replace(
        variant, label=f"{option}={said}", wishes=replace(variant.wishes, options=options)
    )


def _dealable(game: Game[Any], variant: Variant, seed: int) -> Variant:
    """Fixes the seats and the options, so that every match is dealt with the same."""
    wishes = variant.wishes
    if wishes.seats is None and not wishes.teams:
        # The fewest, but not a table of one where there could be a contest.
        wishes = replace(wishes, seats=next((n for n in game.seats if n > 1), game.seats[-1]))
    game.read_seats(wishes.seats)
    setup = find_setup(game, wishes, f"{seed} 0", vary=False)
    seats = setup.seats if setup.seats is not None else sum(wishes.teams.values())
    wishes = replace(wishes, seats=seats, options=setup.options)
    is_given = setup.house == wishes.house and (setup.house is not None or not game.provider)
    return replace(variant, wishes=wishes, deals_a_house=not is_given)


def _sized(plan: Plan, games: int | None, cost: float) -> Plan:
    series = 1 if plan.is_random else 2
    if games is None:
        affordable = BUDGET / cost / series / len(plan.variants)
        games = int(float(f"{min(max(affordable, FEWEST_BY_DEFAULT), MOST_BY_DEFAULT):.1g}"))
    batch = max(1, min(games // _BATCHES, int(_BATCH_WORK / cost)))
    batch = max(batch - batch % len(plan.bots), 1)  # So that each has whole rotations.
    work = games * series * cost * len(plan.variants)
    return replace(plan, games=games, trials=games * (series - 1), batch=batch, work=work)


def _with_skill(plan: Plan, pilot: Pilot, budget: float) -> Plan:
    """Adds as many games of a stronger bot against random play as the budget allows."""
    stronger, game = plan.bots[0], pilot.game

    def cost(bot: str | Bot) -> float:
        return pilot.cost([bot_for(bot, game, game), *[at_random] * (pilot.sides - 1)])

    if plan.is_random and pilot.is_blind:
        if not game.bots:
            why = "`search` cannot measure skill: the game may hide things, and has no `resample`."
            return replace(plan, why_no_skill=why)
        stronger = next(iter(game.bots))
    elif plan.is_random:
        # A search needs several iterations to be any good, unless a rule of thumb guides it.
        ladder = [Search(n) for n in (30, 20, 10, *((1,) if game.rollout else ()))]
        fit = [bot for bot in ladder if 2 * _FEWEST_FOR_SKILL * cost(bot) <= budget] or ladder[-1:]
        stronger = fit[0]
    rotation = max(pilot.sides, 2)
    games = rotation * int(min(budget / cost(stronger), _MOST_FOR_SKILL) / rotation)
    if games < _FEWEST_FOR_SKILL:
        why = "Skill was not measured. Play more games, or name two bots."
        return replace(plan, why_no_skill=why)
    work = plan.work + games * cost(stronger) * len(plan.variants)
    return replace(plan, stronger=stronger, skill_games=games, work=work)
