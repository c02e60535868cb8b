"""`parlour arena`: plays bots against each other."""

import sys
from contextlib import redirect_stdout
from typing import Annotated, Any

import msgspec
import typer
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table
from rich.text import Text

from parlour.bots import Bot, CannotImagine, NoMove, Search, UnknownBot, find_bot
from parlour.bots.arena import BotFault, GamePlayed, Tally, play_game, tally
from parlour.cli.authoring import (
    HouseOption,
    Options,
    Seats,
    TeamSizes,
    game_called,
    provided_house,
    stopping_runaways,
)
from parlour.cli.common import GameArgument, fail, plain_errors
from parlour.engine import CannotEncode, Game, IllegalMove

_PLAIN = UnknownBot, NoMove, CannotImagine, CannotEncode, IllegalMove, BotFault


def arena(
    game: GameArgument,
    bots: Annotated[
        list[str],
        typer.Argument(
            help="One for each seat or team: the game's own, random, search, timed-search or "
            "FILE:NAME."
        ),
    ],
    games: Annotated[int, typer.Option(min=1, help="How many games to play.")] = 20,
    seed: Annotated[int, typer.Option(help="The same seed plays the same games.")] = 0,
    seconds: Annotated[float, typer.Option(min=0, help="The most time for one move.")] = 1.0,
    iterations: Annotated[
        int | None, typer.Option(min=1, help="How many worlds search imagines for one move.")
    ] = None,
    seats: Seats = None,
    teams: TeamSizes = None,
    options: Options = None,
    house: HouseOption = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the score as JSON.")] = False,
) -> None:
    """Play bots against each other, rotating seats or teams."""
    errors = Console(stderr=True, highlight=False, markup=False)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    progress = Progress(*columns, console=errors, transient=True, disable=not errors.is_terminal)
    outcomes: list[GamePlayed] = []
    try:
        # What a bot prints must not end up in the JSON.
        with plain_errors(*_PLAIN), redirect_stdout(sys.stderr), progress:
            rules = game_called(game)
            _require_one_for_each_side(rules, len(bots), seats)
            players = [_with_budget(find_bot(name, rules), iterations) for name in bots]
            for number in progress.track(range(games), description="Playing"):
                given = house or provided_house(
                    rules, rules.read_options(options), f"{seed} {number}"
                )
                setup: Any = {"options": options, "house": given, "seats": seats, "teams": teams}
                with stopping_runaways(seconds):
                    played = play_game(rules, players, number, seed, seconds=seconds, **setup)
                outcomes.append(played)
    except KeyboardInterrupt:
        if outcomes:
            _report(bots, tally(outcomes), as_json, errors)
        raise typer.Exit(130) from None
    _report(bots, tally(outcomes), as_json, errors)


def _require_one_for_each_side(game: Game[Any], bots: int, seats: int | None) -> None:
    names = game.teams.names if game.teams else ()
    if bots != len(names) and (bots not in game.seats or seats not in (None, bots)):
        counts = seats or " to ".join(map(str, sorted({game.seats[0], game.seats[-1]})))
        or_teams = f", or for each of the teams {', '.join(names)}" if names else ""
        table = "The table" if seats else game.title
        fail(f"Name one bot for each seat{or_teams}. {table} is for {counts}.")


def _with_budget(bot: Bot, iterations: int | None) -> Bot:
    """Gives a `Search` its iterations, unless it has a count of its own, which is its strength."""
    if isinstance(bot, Search) and bot.iterations is None:
        return msgspec.structs.replace(bot, iterations=iterations)
    return bot


def _report(bots: list[str], score: Tally, as_json: bool, errors: Console) -> None:
    if as_json:
        print(msgspec.json.encode({"bots": bots, **msgspec.structs.asdict(score)}).decode())
    else:
        Console().print(_table(bots, score))
    for warning in score.warnings:
        errors.print(warning, style="yellow", soft_wrap=True)


def _table(bots: list[str], score: Tally) -> Table:
    table = Table("Bot", box=box.SIMPLE_HEAD, caption=f"Games: {score.games}")
    for heading in ("Wins", "Share", "95% interval", "Longest move"):
        table.add_column(heading, justify="right")
    for name, wins, (low, high), longest in zip(
        bots, score.wins, score.intervals, score.longest_thought, strict=True
    ):
        share = f"{wins / score.games:.0%}"
        table.add_row(Text(name), str(wins), share, f"{low:.0%} to {high:.0%}", f"{longest:.2f} s")
    rest = "Draws" if len(bots) > 1 else "Not won"
    table.add_row(rest, str(score.draws), f"{score.draws / score.games:.0%}", style="dim")
    return table
