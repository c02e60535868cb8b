"""Finds games by name or by path."""

import importlib.machinery
import importlib.util
import os
import sys
from hashlib import blake2b
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any, cast

from parlour.engine.rules.errors import UnknownGame
from parlour.engine.rules.game import Game

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

_BY_PATH = "_parlour_rules_"


def _entry_points() -> "dict[str, EntryPoint]":
    from importlib.metadata import entry_points  # Slow to import, and most programs never ask.

    return {entry.name: entry for entry in entry_points(group="parlour.games")}


def installed_games() -> list[str]:
    return sorted(_entry_points())


def working_games() -> dict[str, Game[Any]]:
    """Every installed game that loads. One broken package must not take the others down."""
    import logging

    games = {}
    for name in installed_games():
        try:
            games[name] = find_game(name)
        except Exception as error:
            logging.getLogger("parlour").error("The game %s failed to load: %r", name, error)
    return games


def find_game(name_or_path: str | os.PathLike[str]) -> Game[Any]:
    """Returns an installed game by its name, or the `game` that a file defines.

    An installed game is an entry point in the group `parlour.games`. A file is read afresh each
    time. For a folder, the file is the `rules.py` in it or one level below.

    >>> find_game("tictactoe").title
    'Tic-tac-toe'
    """
    installed = _entry_points()
    path = Path(name_or_path)
    if name_or_path in installed:
        game = installed[str(name_or_path)].load()
    elif path.is_file():
        game = _game_in(path.resolve())
    elif found := [*path.glob("rules.py")] or sorted(path.glob("[!.]*/rules.py")):
        if len(found) > 1:
            raise UnknownGame(f"Say which game is meant: {', '.join(map(str, found))}.")
        game = _game_in((path := found[0]).resolve())
    elif path.is_dir():
        raise UnknownGame(f"The folder {str(path)!r} has no rules.py. Name the game's file.")
    else:
        raise UnknownGame(
            f"There is no game or file called {str(name_or_path)!r}. "
            f"Installed: {', '.join(sorted(installed))}."
        )
    if not isinstance(game, Game):
        raise UnknownGame(f"{path} does not define `game = Game(...)`.")
    return game


def _game_in(path: Path) -> object:
    """Runs the file in a package made of its folder, so that `from . import cards` works."""
    package = _BY_PATH + blake2b(bytes(path), digest_size=6).hexdigest()
    for name in [name for name in sys.modules if name.partition(".")[0] == package]:
        del sys.modules[name]
    folder = importlib.machinery.ModuleSpec(package, None, is_package=True)
    folder.submodule_search_locations = [str(path.parent)]
    sys.modules[package] = importlib.util.module_from_spec(folder)
    importlib.invalidate_caches()

    name = f"{package}.{path.stem.replace('.', '_')}"
    module = sys.modules[name] = importlib.util.module_from_spec(
        importlib.machinery.ModuleSpec(name, None, origin=str(path))
    )
    module.__file__ = str(path)
    # From the source, since cached bytecode misses an edit of the same size within a second.
    exec(compile(path.read_bytes(), str(path), "exec", dont_inherit=True), vars(module))
    return getattr(module, "game", None)


def share_rules_found_by_path() -> None:
    """Makes a later `import nim` give the module that `find_game("nim.py")` ran.

    Running the file again would define a second `Take`, which the game would not know.
    """
    shared = {
        name: module
        for own_name, module in [*sys.modules.items()]
        if own_name.startswith(_BY_PATH) and (name := _importable_as(module))
        if sys.modules.get(name, module).__name__.startswith(_BY_PATH)
    }
    sys.modules.update(shared)
    for name, module in shared.items():
        package, _, part = name.rpartition(".")
        if package:  # As an import would, for `import cards.moves`.
            vars(importlib.import_module(package)).setdefault(part, module)


def _importable_as(module: ModuleType) -> str | None:
    """Its name by `sys.path`: alone, or in the package that its folder is."""
    if getattr(module, "__file__", None) is None:
        return None
    path, find = Path(str(module.__file__)), importlib.machinery.PathFinder.find_spec
    if (alone := find(path.stem)) and alone.origin and Path(alone.origin).resolve() == path:
        return path.stem
    package = find(path.parent.name)
    folders = (package and package.submodule_search_locations) or ()
    is_within = any(Path(each).resolve() == path.parent for each in folders)
    return f"{path.parent.name}.{path.stem}" if is_within else None


def rules_file(game: Game[Any]) -> Path:
    """Returns the file that has a game's `play`. Its lock and its translations lie beside that."""
    return Path(cast(Any, game.play).native.__code__.co_filename)
