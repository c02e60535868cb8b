"""Plays bots against each other, and counts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from math import sqrt
from time import perf_counter
from typing import Any

from msgspec import Struct

from parlour.bots.ongoing import Pacing, openings
from parlour.bots.search import Search
from parlour.bots.secrecy import unseen_part
from parlour.bots.turn import Bot, NoMove, has_a_move
from parlour.engine import Game, IllegalMove, Match, Step, standings_of
from parlour.engine.tools import Position, drive

LONGEST_GAME = 5000
"""Steps after which a game is given up as unfinished."""


class BotFault(Exception):
    """A bot chose a move that the game refused."""


class GamePlayed(Struct, frozen=True):
    """How one game went. Bots are numbered by their place in the given list, and not by seat."""

    winners: list[int] | None
    """None if the game did not end."""
    longest_thought: list[float]
    blind_spot: str | None
    """What was hidden from `search` with no way to reshuffle it, so that it moved at random."""


class Tally(Struct, frozen=True):
    games: int
    wins: list[int]
    """Games that each bot won, alone or with some of the others."""
    draws: int
    """All the other games: those with no winner or a win that all share, and the unfinished."""
    unfinished: int
    intervals: list[tuple[float, float]]
    """For each bot's share of wins, with 95% confidence."""
    longest_thought: list[float]
    """In seconds, for each bot."""
    warnings: list[str]


def play_game(
    game: Game[Any],
    bots: Sequence[Bot],
    number: int,
    seed: int = 0,
    *,
    seconds: float = 1.0,
    options: object = None,
    house: object = None,
    seats: int | None = None,
    teams: Mapping[str, int] | None = None,
) -> GamePlayed:
    """Plays the game of that number in a series. Each game moves every bot on by one side.

    A side is a team if there is one bot for each team, and otherwise a seat.
    """
    is_by_team = game.teams is not None and len(bots) == len(game.teams.names)
    count = seats if is_by_team else len(bots)
    match, events = game.start(count, options, house, seed=f"deal {seed} {number}", teams=teams)
    sides = match.teams.values() if is_by_team else [[seat] for seat in match.seats]
    bot_at = {seat: (at - number) % len(bots) for at, side in enumerate(sides) for seat in side}
    longest, blind_spot = [0.0] * len(bots), None

    pacing = Pacing()

    def propose(position: Position) -> Iterator[Step[datetime]]:
        for seat in _next_to_move(position.match):
            yield from step_of(position.match, seat)

    def step_of(match: Match[Any], seat: int) -> Iterator[Step[datetime]]:
        nonlocal blind_spot
        bot, began = bot_at[seat], perf_counter()
        its_seed = f"bot {seed} {number} {match.seq}"
        move: Any = pacing.choose(bots[bot], match, seat, its_seed, seconds)
        longest[bot] = max(longest[bot], perf_counter() - began)
        if isinstance(bots[bot], Search) and game.resample is None:
            blind_spot = blind_spot or unseen_part(match, seat)
        if move is not None or not openings(match, seat):
            yield Step("move", match.now, seat, move)

    def take(position: Position, step: Step[Any]) -> Position:
        try:
            return position.after(step)
        except IllegalMove as refusal:
            chose = f"bot {bot_at[step.seat or 0] + 1} chose {step.move!r}"
            raise BotFault(f"In game {number + 1}, {chose}, which was refused: {refusal}") from None

    for position in drive(Position(match, events, match.now), propose, take):
        if (match := position.match).seq >= LONGEST_GAME:
            break
    if match.result is None and match.seq < LONGEST_GAME:
        raise NoMove(
            f"Bots cannot play {game.title}: it waits for a move that it does not list. "
            "A wait lists its moves with `options`."
        )
    if match.result is None:
        return GamePlayed(None, longest, blind_spot)
    standings = standings_of(match.result, dict.fromkeys(bot_at, ""), None, match.teams)
    winners = sorted({bot_at[each.seat] for each in standings if each.outcome == "won"})
    return GamePlayed(winners, longest, blind_spot)


def _next_to_move(match: Match[Any]) -> list[int]:
    """Where several seats may move, they take it in turns to be the quickest."""
    seats = [request.seat for request in match.waiting] or match.seats
    able = [seat for seat in seats if has_a_move(match, seat)]
    first = match.seq % len(able) if able else 0
    return able[first:] + able[:first]


def tally(outcomes: Iterable[GamePlayed]) -> Tally:
    played = list(outcomes)
    longest = [max(each) for each in zip(*(game.longest_thought for game in played), strict=True)]
    bots = range(len(longest))
    decided = [
        x.winners for x in played if x.winners and (len(x.winners) < len(bots) or len(bots) == 1)
    ]
    wins = [sum(bot in winners for winners in decided) for bot in bots]
    warnings = [
        f"search moved at random: the game has no `resample`, and its view does not show {part}."
        for part in sorted({game.blind_spot for game in played if game.blind_spot})
    ]
    if unfinished := sum(game.winners is None for game in played):
        warnings.append(f"{unfinished} of the draws had not ended after {LONGEST_GAME:,} steps.")
    return Tally(
        games=len(played),
        wins=wins,
        draws=len(played) - len(decided),
        unfinished=unfinished,
        intervals=[wilson_interval(count, len(played)) for count in wins],
        longest_thought=[round(seconds, 3) for seconds in longest],
        warnings=warnings,
    )


def wilson_interval(wins: int, games: int) -> tuple[float, float]:
    """Unlike the usual p ± 1.96σ, this stays honest with few games, and near 0% and 100%."""
    z = 1.959964
    centre = (wins + z * z / 2) / (games + z * z)
    reach = z * sqrt(wins * (games - wins) / games + z * z / 4) / (games + z * z)
    return round(max(0.0, centre - reach), 4), round(min(1.0, centre + reach), 4)
