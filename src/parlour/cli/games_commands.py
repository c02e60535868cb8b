"""`parlour GAME ...`: the commands of a game's plugin."""

import sys
from pathlib import Path

import typer

from parlour.cli.common import fail, plain_errors
from parlour.engine import find_game, installed_games
from parlour.hall.errors import BrokenPlugin
from parlour.hall.plugins.declaring import load_part, plugin_of


def add_commands_of(name: str, app: typer.Typer) -> None:
    """Adds the commands of the game with this name or path. Typer refuses any other word."""
    if name not in installed_games() and not Path(name).exists():
        return
    try:
        with plain_errors(BrokenPlugin):
            plugin = plugin_of(game := find_game(name))
            commands = plugin and plugin.commands
            commands = load_part(game, commands)[0] if isinstance(commands, str) else commands
        if not isinstance(commands, typer.Typer):
            fail(f"{game.name} has no commands of its own. To play it: parlour play {name}", 2)
    except typer.Exit as stop:  # Typer is not yet running, and so would not catch it.
        sys.exit(stop.exit_code)
    app.add_typer(commands, name=name, no_args_is_help=True)
