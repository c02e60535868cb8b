"""Says where a game's rules are, so that another process can load them too."""

import ast
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4
from weakref import WeakValueDictionary

from msgspec import Struct

from parlour.engine import Game, find_game, installed_games
from parlour.engine.tools import Address, address_of


class CannotPlaytest(ValueError):
    """The playtest cannot be run as it was asked for. The message says what to change."""


_loaded: WeakValueDictionary[str, Game[Any]] = WeakValueDictionary()


class Source(Struct, frozen=True):
    """A `Source` stands for a game in a job, since a `Game` cannot be pickled."""

    token: str
    """It is new for each playtest, so that a worker which lives on reads edited rules afresh."""
    name: str | None
    """What `find_game` takes."""
    address: Address | None = None

    @property
    def can_travel(self) -> bool:
        return bool(self.name or self.address)

    def load(self) -> Game[Any]:
        if (game := _loaded.get(self.token)) is not None:
            return game
        if self.address:
            return self.address.load()
        if self.name:
            return find_game(self.name)
        raise CannotPlaytest(
            "Another process cannot find this game. Put it in a module of its own, as `game`."
        )


def source_of(game: Game[Any], name: str | None) -> Source:
    """Gives the source of a game, which was found by `name` if there is one. Keep the game."""
    _loaded[token := uuid4().hex] = game
    if name is not None:
        return Source(token, name if name in installed_games() else str(Path(name).resolve()))
    address = address_of(game)
    if address is None or address.module == "__main__":
        return Source(token, None)  # To load a script again would run its playtest again.
    if address.name == "game" and address.module.startswith("_parlour_rules_"):
        return Source(token, address.file)
    return Source(token, None, address)


def require_its_own_modules(copy: Game[Any]) -> None:
    """Refuses a copy of the rules that passes over one of its own files for another copy's."""
    package = copy.play.__module__.partition(".")[0]
    own = [each for name, each in [*sys.modules.items()] if name.partition(".")[0] == package]
    for file in map(Path, filter(None, (getattr(each, "__file__", None) for each in own))):
        for name in _absolute_imports(file):
            used = Path(getattr(sys.modules.get(name), "__file__", None) or file)
            beside = file.with_name(used.name)
            is_a_twin = used.stem != "__init__" and used.with_name(file.name).exists()
            with suppress(OSError):
                if is_a_twin and beside.read_bytes() != used.read_bytes():
                    raise CannotPlaytest(
                        f"{file} imports {name} from {used.parent}, and not the {used.name} beside "
                        f"it, which differs. Write `from .{used.stem} import ...` there."
                    )


def _absolute_imports(file: Path) -> list[str]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            names += [node.module, *(f"{node.module}.{each.name}" for each in node.names)]
    return names
