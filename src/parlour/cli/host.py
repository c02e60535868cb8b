"""What a host does to players and matches. Each command is safe beside a running server."""

from collections.abc import Sequence
from contextlib import closing, suppress
from typing import Annotated

import typer
from rich.cells import cell_len

from parlour.cli.common import ConfigOption, DbOption, GamesOption
from parlour.cli.hosting import load_settings, with_hall
from parlour.engine import find_game, working_games
from parlour.hall.accounts import directory, economy, owners
from parlour.hall.accounts.logins import Accounts
from parlour.hall.hall import Hall
from parlour.hall.time import to_datetime
from parlour.store.economy import newest_matches
from parlour.store.matches import Stored, matches_of

app = typer.Typer(help="Look after players and matches, with the server running or not.")

PlayerArgument = Annotated[str, typer.Argument(help="An id or a login. See `host players`.")]
LimitOption = Annotated[int, typer.Option(min=1, max=1000, help="The most to list.")]

_NAMES_SHOWN = 4


@app.command()
def players(
    text: Annotated[str, typer.Argument(help="Part of a name or login.")] = "",
    limit: LimitOption = 50,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """List players, the richest first."""
    settings = load_settings(config, db=db)
    found = with_hall(settings, lambda hall: directory.search(hall.database, text, limit + 1))
    rows = [(each.id, f"{each.chips:,}", each.login or "-", each.name) for each in found]
    _print_table(("ID", "CHIPS", "LOGIN", "NAME"), rows, limit, "No players found.")


@app.command()
def matches(
    player: Annotated[str | None, typer.Option(help="Only this id's or login's.")] = None,
    finished: Annotated[bool, typer.Option("--finished", help="List finished ones.")] = False,
    limit: LimitOption = 50,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """List unfinished matches, private ones too, the newest first."""

    async def find(hall: Hall) -> dict[str, Stored]:
        if player is None:
            statuses = ["done"] if finished else ["open", "playing", "parked"]
            return await hall.database.read(newest_matches(statuses, limit + 1))
        holder = (await directory.one_player(hall.database, player)).id
        status = "done" if finished else "unfinished"
        return await hall.database.read(matches_of(holder, status, None, None, limit + 1))

    rows = [*map(_match_row, with_hall(load_settings(config, db=db), find).values())]
    headings = ("ID", "GAME", "STATUS", "MADE (UTC)", "STAKED", "SEATS")
    _print_table(headings, rows, limit, "No matches found.")


@app.command()
def grant(
    player: PlayerArgument,
    chips: Annotated[int, typer.Argument(min=1, help="How many.")],
    take_back: Annotated[
        bool, typer.Option("--take-back", help="Take them from the player instead.")
    ] = False,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Give a player chips from the house."""

    async def work(hall: Hall) -> str:
        found = await directory.one_player(hall.database, player)
        balance = await economy.grant(hall, found, -chips if take_back else chips)
        done = f"Took {chips:,} chips from" if take_back else f"Gave {chips:,} chips to"
        return f"{done} {found.name}, who now has {balance:,}."

    typer.echo(with_hall(load_settings(config, db=db), work))


@app.command()
def reset_password(
    player: PlayerArgument,
    login: Annotated[
        str | None, typer.Option(help="Also set their login. A guest needs one.")
    ] = None,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Print a new password for a player, and sign them out everywhere."""

    async def work(hall: Hall) -> str:
        found = await directory.one_player(hall.database, player)
        with closing(Accounts(hall)) as accounts:
            reset = await accounts.reset_password(found, login)
        return (
            f"{found.name} can sign in with these, and then change the password.\n"
            f"Login: {reset.login}\nPassword: {reset.password}\n"
            f"Sessions ended: {reset.sessions_ended}. Bots' tokens kept: {reset.bot_tokens}."
        )

    typer.echo(with_hall(load_settings(config, db=db), work))


@app.command()
def owner(
    player: Annotated[
        str | None, typer.Argument(help="An id or a login. With none, the owners are listed.")
    ] = None,
    take_back: Annotated[bool, typer.Option("--take-back", help="Stop them instead.")] = False,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Let a player manage content at /content, and players and tables at /owner."""

    async def work(hall: Hall) -> str:
        if player is None:
            found = await owners.owners(hall.database)
            lines = [f"{each.id}  {each.login or '-'}  {each.name}" for each in found]
            return "\n".join(lines) or "There are no owners."
        named = await directory.one_player(hall.database, player)
        await owners.set_owner(hall.database, named, not take_back)
        now = "is not an owner" if take_back else "is an owner, and can open /content and /owner"
        return f"{named.name} {now}."

    typer.echo(with_hall(load_settings(config, db=db), work))


@app.command()
def void(
    match: Annotated[str, typer.Argument(help="Its id, or its page's address.")],
    db: DbOption = None,
    game: GamesOption = None,
    config: ConfigOption = None,
) -> None:
    """End an unfinished match with no result, and return its stakes, or a cash table's stacks."""
    match_id = match.strip().rstrip("/").rpartition("/")[2]
    settings = load_settings(config, db=db, game=game or None)
    games = [*working_games().values()]
    for source in settings.game:
        with suppress(Exception):  # Rules that are broken are the usual reason for a void.
            games.append(find_game(source))
    table = with_hall(settings, lambda hall: hall.void(match_id), games=games).table
    typer.echo(f"Voided {table.game_name} match {table.id}.")
    for seat in table.seats.values():
        if seat.stake and seat.is_player:
            typer.echo(f"Returned {seat.payout:,} chips to {seat.name}.")


def _match_row(stored: Stored) -> Sequence[str]:
    row, seats = stored
    names = [seat.name for seat in seats.values()]
    if len(names) > _NAMES_SHOWN:
        names[_NAMES_SHOWN:] = [f"and {len(names) - _NAMES_SHOWN:,} more"]
    made = f"{to_datetime(row.created_at):%Y-%m-%d %H:%M}"
    staked = sum(seat.stake for seat in seats.values())
    return row.id, row.game, row.status, made, f"{staked:,}", ", ".join(names)


def _print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], limit: int, if_empty: str
) -> None:
    """Prints rows in columns. It never wraps or shortens a cell, as ids are there to be copied."""
    if not rows:
        typer.echo(if_empty)
        return
    lines = [headings, *rows[:limit]]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        cells = (c + " " * (width - cell_len(c)) for c, width in zip(line, widths, strict=True))
        typer.echo("  ".join(cells).rstrip())
    if len(rows) > limit:
        typer.echo("There are more: raise --limit.", err=True)
