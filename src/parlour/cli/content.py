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
from parlour.engine import find_game
from parlour.hall.errors import Refused
from parlour.hall.plugins.house import House
from parlour.hall.time import to_datetime
from parlour.store.content import standing_imports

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
    xlsx: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a workbook of text cells, for a spreadsheet."),
    ] = None,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Print the items in UTF-8, in a form that the game's import reads."""

    async def work(house: House, bank: Bank) -> bytes:
        entries = await _chosen(house, bank, search, sheet)
        return (
            await bank.export_workbook(entries) if xlsx else (await bank.export(entries)).encode()
        )

    data = _with_bank(game, work, db, config)
    if xlsx is None:
        typer.echo(data, nl=False)
        return
    try:
        with xlsx.open("xb") as file:
            file.write(data)
    except OSError as error:
        fail(f"Cannot write {xlsx}. {error.strerror}.")
    typer.echo(f"Wrote {xlsx}.")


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
    """Remove items, and print them. Matches in play keep theirs.

    With --from, an item stays if another file has it too.
    """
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
        file, shared = Path(sheet).name if sheet and not keys else "", []
        if file:
            for other, theirs in (await _keys_by_file(house)).items():
                if other != file and (count := len(theirs.intersection(found))):
                    shared.append(f"Kept {count:,} that {other} has too.")
                    chosen = [key for key in chosen if key not in theirs]
        if not dry_run:
            await house.content.remove(chosen, "" if search.strip() else file)
        total = f"{'Would remove' if dry_run else 'Removed'} {len(chosen):,}"
        total += f" from {database_name(db, config)}."
        lines = [f"{key}  {bank.line(found[key])}" for key in chosen]
        return "\n".join([*lines, total, *shared, *[DRY_RUN] * dry_run])

    typer.echo(_with_bank(game, work, db, config))


@app.command()
def undo(
    game: GameArgument,
    dry_run: DryRunOption = False,
    db: DbOption = None,
    config: ConfigOption = None,
) -> None:
    """Take back the last import or removal. Run it again for the one before."""

    async def work(house: House, bank: Bank) -> str:
        database = database_name(db, config)
        if (last := await house.content.last_change()) is None:
            raise Refused(409, "nothing_to_undo", f"{database} has no change to take back.")
        if not dry_run:
            await house.content.undo(last.id)
        what, did = f"import of {last.name}", f"added {last.added:,} and corrected"
        if last.action == "removal":
            what, did = f"removal of {last.name}" if last.name else "removal", "removed"
        done = (
            f"{'Would take' if dry_run else 'Took'} back the {what} "
            f"at {to_datetime(last.at):%Y-%m-%d %H:%M} UTC, which {did} {last.replaced:,}."
        )
        return "\n".join([done, f"Database: {database}", *[DRY_RUN] * dry_run])

    typer.echo(_with_bank(game, work, db, config))


async def _chosen(house: House, bank: Bank, words: str, sheet: str | None) -> list[Entry]:
    found = await bank.entries(words)
    if sheet is None:
        return found
    brought = await _keys_by_file(house)
    if (keys := brought.get(Path(sheet).name)) is None:
        names = ", ".join(brought) or "none"
        raise Refused(404, "no_such_sheet", f"No file called {sheet} was imported. Files: {names}.")
    return [each for each in found if each.key in keys]


async def _keys_by_file(house: House) -> dict[str, set[str]]:
    """Gives the keys of every row that was imported under each name."""
    brought: dict[str, set[str]] = {}
    for change in standing_imports(await house.content.history()):
        brought.setdefault(change.name, set()).update(change.keys)
    return brought


def _with_bank(
    name: str, work: Callable[[House, Bank], Awaitable[T]], db: str | None, config: Path | None
) -> T:
    with plain_errors():
        served = (find_game(each) for each in load_settings(config, db=db).game)
        game = next((each for each in served if each.name == name), None) or find_game(name)
    content = content_of(game)
    return with_house(game, lambda house: work(house, Bank(content, house)), db, config)
