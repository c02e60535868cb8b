"""What a host does to a game's imported content. Each command is safe beside a running server."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from parlour.cli.common import ConfigOption, DbOption, GameArgument, fail, plain_errors
from parlour.cli.hosting import load_settings, with_house
from parlour.cli.importing import DRY_RUN, DryRunOption, content_of, database_name
from parlour.content.bank import Bank
from parlour.content.rows import Entry
from parlour.engine.finding import find_game
from parlour.hall.errors import Refused
from parlour.hall.plugins.house import House
from parlour.hall.time import to_datetime

T = TypeVar("T")

app = typer.Typer(help="Look after a game's imported content, with the server running or not.")

SearchOption = Annotated[
    str, typer.Option(metavar="WORDS", help="Only items that have all these words.")
]
SheetOption = Annotated[
    str | None, typer.Option("--from", metavar="FILE", help="Only items that this file brought.")
]


@app.command("list")
def list_items(
    game: GameArgument,
    words: Annotated[list[str] | None, typer.Argument(help="Words to search for.")] = None,
    search: SearchOption = "",
    sheet: SheetOption = None,
    limit: Annotated[int, typer.Option(min=1, help="The most to list.")] = 50,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """List or search the items, each with its key."""

    async def work(house: House, bank: Bank) -> str:
        found = await _chosen(house, bank, " ".join([*(words or ()), search]), sheet)
        more = " Raise --limit for the rest." * (len(found) > limit)
        total = f"Found {len(found):,} in {database_name(db, config)}.{more}"
        return "\n".join([*(f"{each.key}  {bank.line(each)}" for each in found[:limit]), total])

    typer.echo(_with_bank(game, work, db, config))


@app.command()
def export(
    game: GameArgument,
    search: SearchOption = "",
    sheet: SheetOption = None,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Print the items in UTF-8, in a form that the game's import reads."""

    async def work(house: House, bank: Bank) -> str:
        return bank.export(await _chosen(house, bank, search, sheet))

    typer.echo(_with_bank(game, work, db, config).encode(), nl=False)


@app.command()
def remove(
    game: GameArgument,
    keys: Annotated[list[str] | None, typer.Argument(help="Keys, as `list` prints them.")] = None,
    search: SearchOption = "",
    sheet: SheetOption = None,
    everything: Annotated[bool, typer.Option("--all", help="Every imported item.")] = False,
    dry_run: DryRunOption = False,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Remove items, and print them. Matches in play keep theirs."""
    if not (keys or search.strip() or sheet or everything):
        fail("Say which: give their keys, --search, --from or --all.", 2)

    async def work(house: House, bank: Bank) -> str:
        found = {each.key: each for each in await _chosen(house, bank, search, sheet)}
        for key in keys or ():
            if key not in found:
                detail = (
                    f"No item has the key {key!r}, so none was removed. For words, use --search."
                )
                raise Refused(404, "no_such_item", detail)
        chosen = [*dict.fromkeys(keys or found)]
        if not dry_run:
            await house.content.remove(chosen)
        total = f"{'Would remove' if dry_run else 'Removed'} {len(chosen):,}"
        total += f" from {database_name(db, config)}."
        lines = [f"{key}  {bank.line(found[key])}" for key in chosen]
        return "\n".join([*lines, total, *[DRY_RUN] * dry_run])

    typer.echo(_with_bank(game, work, db, config))


@app.command()
def undo(
    game: GameArgument,
    dry_run: DryRunOption = False,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Take back the last import that changed anything. Run it again for the one before."""

    async def work(house: House, bank: Bank) -> str:
        database = database_name(db, config)
        if not (imports := await house.content.imports()):
            raise Refused(409, "nothing_to_undo", f"{database} has no import to take back.")
        last = imports[-1]
        if not dry_run:
            await house.content.undo(last.id)
        done = (
            f"{'Would take' if dry_run else 'Took'} back the import of {last.name} "
            f"at {to_datetime(last.at):%Y-%m-%d %H:%M} UTC, "
            f"which added {last.added:,} and corrected {last.corrected:,}."
        )
        return "\n".join([done, f"Database: {database}", *[DRY_RUN] * dry_run])

    typer.echo(_with_bank(game, work, db, config))


async def _chosen(house: House, bank: Bank, words: str, sheet: str | None) -> list[Entry]:
    found = await bank.entries(words)
    if sheet is None:
        return found
    imports = await house.content.imports()
    if not (brought := [each.keys for each in imports if each.name == Path(sheet).name]):
        names = ", ".join(dict.fromkeys(each.name for each in imports)) or "none"
        raise Refused(404, "no_such_sheet", f"No file called {sheet} was imported. Files: {names}.")
    keys = set[str]().union(*brought)
    return [each for each in found if each.key in keys]


def _with_bank(
    name: str, work: Callable[[House, Bank], Awaitable[T]], db: str | None, config: Path | None
) -> T:
    with plain_errors():
        served = (find_game(each) for each in load_settings(config, db=db).game)
        game = next((each for each in served if each.name == name), None) or find_game(name)
    content = content_of(game)
    return with_house(game, lambda house: work(house, Bank(content, house)), db, config)
