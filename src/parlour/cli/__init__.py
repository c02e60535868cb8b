"""The `parlour` command. A command's module is imported only when it is run."""

import gc
import io
import sys
from importlib import import_module
from typing import Annotated, Any

import typer

_COMMANDS = {
    "serve": "Run the server.",
    "play": "Play a game in the terminal.",
    "new": "Write a working game package to start from.",
    "dev": "Play every seat of a game while you edit it.",
    "check": "Test a game by playing it.",
    "graph": "Print a game's state machine.",
    "types": "Print TypeScript types for a game's JSON.",
    "lock": "Record what saved matches depend on.",
    "translate": "Write or update a game's catalogue for a language.",
    "arena": "Play bots against each other.",
    "playtest": "Measure a game's balance, and what a change does to it.",
    "deploy": "Write what a server needs to host a game, with Docker and HTTPS.",
    "host": "Grant chips, reset a password, name an owner or void a match.",
    "content": "List, export, remove or undo what was imported into a game.",
    "audit": "Check the ledger and every stored match.",
    "backup": "Copy the database to a file, beside a running server.",
    "copy": "Copy a SQLite database into PostgreSQL.",
    "prune": "Remove old finished matches.",
}


def main() -> None:
    gc.set_threshold(20_000, 20, 20)  # Imports and moves make many objects, and few cycles.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A console may have no "♣".
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,  # They would print locals, which hold secrets.
    )
    wanted = next((each for each in sys.argv[1:] if not each.startswith("-")), None)
    app.callback(epilog=None if wanted else _about_games())(_parlour)
    if wanted is not None and wanted not in _COMMANDS:
        import_module("parlour.cli.games_commands").add_commands_of(wanted, app)
    for name, summary in _COMMANDS.items():
        command: Any = _only_listed
        if name == wanted:
            module = import_module(f"parlour.cli.{name}")
            command = getattr(module, "app", None) or getattr(module, name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, short_help=summary, no_args_is_help=True)
        else:
            app.command(name, short_help=summary)(command)
    app(prog_name="parlour")


def _about_games() -> str:
    """Returns the last line of `--help`. It loads no game, so that the help stays quick."""
    installed = ", ".join(import_module("parlour.engine").installed_games()) or "none"
    return f"A game may have commands of its own: parlour GAME --help. Installed: {installed}."


def _only_listed() -> None:
    """Stands in `--help` for a command that was not asked for."""


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(import_module("importlib.metadata").version("parlour"))
        raise typer.Exit


def _parlour(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Turn-based games, written top to bottom and served durably."""
