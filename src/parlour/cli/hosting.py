"""Loads the host's settings, and opens a hall with them for a command.

A flag overrides a `PARLOUR_*` variable, and a variable overrides `parlour.toml`.
"""

import asyncio
import difflib
import os
import tomllib
from collections.abc import Awaitable, Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from parlour.cli.common import plain_errors
from parlour.engine import Game, find_game, installed_games, working_games
from parlour.hall.errors import BrokenPlugin, Refused
from parlour.hall.hall import Hall
from parlour.hall.plugins.house import House
from parlour.hall.settings import InvalidSettings, Settings
from parlour.store.database import CannotOpen, Unavailable
from parlour.textfiles import read_text

T = TypeVar("T")

HOST_ERRORS = (InvalidSettings, CannotOpen, Unavailable, Refused, BrokenPlugin)

_PREFIX = "PARLOUR_"
_NAMES = [name for name in Settings.__struct_fields__ if name != "sections"]
_LISTS = {
    "game": os.pathsep,
    "only": ",",
    "bot": ",",
    "trusted_proxies": ",",
    "allowed_origins": ",",
}


def load_settings(config: Path | None = None, **flags: object) -> Settings:
    """Returns the settings, with these flags on top. A flag that is None was not given."""
    with plain_errors(InvalidSettings):
        named = config or os.environ.get(f"{_PREFIX}CONFIG")
        path = Path(named or "parlour.toml")
        values = _from_file(path) if named or path.exists() else {"sections": {}}
        others = _add_variables(values)
        values.update((name, flag) for name, flag in flags.items() if flag is not None)
        _add_games_variables(values, others)
        try:
            return msgspec.convert(values, Settings, strict=False)
        except msgspec.ValidationError as error:
            problem, _, place = str(error).partition(" - at `$.")
            name = f"The setting {place.rstrip('`')}" if place else "A setting"
            raise InvalidSettings(f"{name} will not do: {problem}.") from None


def _from_file(path: Path) -> dict[str, Any]:
    text = ""
    try:
        text = read_text(path.read_bytes())
        written = tomllib.loads(text)
    except OSError as error:
        raise InvalidSettings(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        hint = " Write a Windows path in 'single quotes'." * (
            "\\" in str(error) or "hex" in str(error)
        )
        hint += " It has a no-break space: type a plain one." * ("\xa0" in text)
        hint += " Delete the lines with ```." * text.lstrip().startswith("```")
        raise InvalidSettings(f"{path} is not valid TOML: {error}.{hint}") from None
    values: dict[str, Any] = {"sections": {}}
    for key, value in written.items():
        name = key.replace("-", "_")
        if isinstance(value, dict):
            values["sections"][key] = value
        elif name in _NAMES:
            values[name] = [value] if name in _LISTS and isinstance(value, str) else value
        else:
            guess = "".join(
                f" Did you mean {n}?" for n in difflib.get_close_matches(name.lower(), _NAMES, 1)
            )
            raise InvalidSettings(f"{path} has a setting {key!r}, which Parlour does not.{guess}")
    # A file's paths are its own folder's, wherever the command is run.
    if isinstance(values.get("db"), str) and "://" not in values["db"]:
        values["db"] = str(path.parent / Path(values["db"]).expanduser())
    for name in ("site_logo", "translations"):
        if isinstance(values.get(name), str):
            values[name] = str(path.parent / Path(values[name]).expanduser())
    if isinstance(values.get("game"), list):
        values["game"] = [str(path.parent / str(each)) for each in values["game"]]
    if isinstance(values.get("bot"), list):
        parts = (str(each).partition("=") for each in values["bot"])
        values["bot"] = [f"{name}{sign}{path.parent / file}" for name, sign, file in parts]
    return values


def _add_variables(values: dict[str, Any]) -> dict[str, str]:
    """Adds the `PARLOUR_*` variables to `values`, and returns those that may be a game's."""
    others = {}
    for variable, text in os.environ.items():
        if variable.startswith(_PREFIX) and text:
            name = variable.removeprefix(_PREFIX).lower()
            if name in _NAMES:
                values[name] = text.split(_LISTS[name]) if name in _LISTS else text
            elif "_" in name:
                others[name] = text
    return others


def _add_games_variables(values: dict[str, Any], variables: dict[str, str]) -> None:
    """Adds games' variables. `PARLOUR_MY_GAME_WIDTH` goes to `my_game` or `my-game` before `my`."""
    if not variables:
        return
    files = values["game"] if isinstance(values.get("game"), list) else []
    games = [*values["sections"], *installed_games(), *(find_game(each).name for each in files)]
    prefixes = {f"{game.lower().replace('-', '_')}_": game for game in games}
    for name, text in variables.items():
        if prefix := max((each for each in prefixes if name.startswith(each)), key=len, default=""):
            section = values["sections"].setdefault(prefixes[prefix], {})
            section[name.removeprefix(prefix)] = _structured(text)


def _structured(text: str) -> object:
    """Reads a list or a table as JSON. Other text is converted later, to its setting's type."""
    try:
        return msgspec.json.decode(text) if text.startswith(("[", "{")) else text
    except msgspec.DecodeError:
        return text


def all_games(settings: Settings) -> list[Game[Any]]:
    with plain_errors():
        return [*working_games().values(), *map(find_game, settings.game)]


def with_hall(
    settings: Settings,
    work: Callable[[Hall], Awaitable[T]],
    *,
    games: Iterable[Game[Any]] = (),
    create: bool = False,
) -> T:
    """Runs `work` on a hall that keeps no time, and so is safe beside a running server."""

    async def run() -> T:
        async with Hall.open(settings, games, serving=False, create=create) as hall:
            return await work(hall)

    with plain_errors(*HOST_ERRORS):
        return asyncio.run(run())


def with_house(
    game: Game[Any],
    work: Callable[[House], Awaitable[T]],
    db: str | None = None,
    config: Path | None = None,
    *,
    create: bool = False,
) -> T:
    """Runs `await work(house)` on the host's database, and returns its result.

    It is safe beside a running server, and runs no timers or bots. `create` makes a missing
    database.
    """
    settings = load_settings(config, db=db)
    return with_hall(settings, lambda hall: work(House(hall, game)), games=[game], create=create)


def settings_of(game: Game[Any], config: Path | None = None) -> Any:
    """Returns the game's own section of the host's settings."""
    with plain_errors(InvalidSettings):
        return load_settings(config).of_game(game)
