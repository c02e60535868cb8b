"""The `parlour audit` command."""

import typer

from parlour.cli.common import ConfigOption, DbOption, GamesOption
from parlour.cli.hosting import all_games, load_settings, with_hall
from parlour.hall.audit import audit_hall

_SHOWN = 50


def audit(db: DbOption = None, game: GamesOption = None, config: ConfigOption = None) -> None:
    """Check the ledger, and replay every stored match against its save. Exits 1 on a fault."""
    settings = load_settings(config, db=db, game=game or None)
    report = with_hall(settings, audit_hall, games=all_games(settings))
    for label, lines in (("Note", report.notes), ("Fault", report.faults)):
        for line in lines[:_SHOWN]:
            typer.echo(f"{label}: {line}")
        if len(lines) > _SHOWN:
            typer.echo(f"... and {len(lines) - _SHOWN:,} more.")
    typer.echo(
        f"Checked the ledger and {report.matches:,} matches: {len(report.faults) or 'no'} "
        f"fault{'' if len(report.faults) == 1 else 's'}."
    )
    raise typer.Exit(1 if report.faults else 0)
