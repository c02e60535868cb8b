"""Says where a game is defined, so that another process can load the same rules."""

import importlib
import runpy
import sys
from typing import Any, cast

from msgspec import Struct

from parlour.engine.rules.finding import find_game
from parlour.engine.rules.game import Game


class Address(Struct, frozen=True):
    """An address names a module that holds a game, its file, and the game's name in it."""

    module: str
    file: str
    name: str

    def load(self) -> Game[Any]:
        if (
            self.module != "__main__"
            or getattr(sys.modules["__main__"], "__file__", 0) == self.file
        ):
            try:
                return cast("Game[Any]", getattr(importlib.import_module(self.module), self.name))
            except ModuleNotFoundError:
                if self.name == "game":
                    return find_game(self.file)
        return cast("Game[Any]", runpy.run_path(self.file)[self.name])


def address_of(game: Game[Any]) -> Address | None:
    """Gives a game's address, or None if it is not a global of any module."""
    flows = getattr(game.play, "native").__globals__  # noqa: B009
    for scope in [flows, *(getattr(each, "__dict__", {}) for each in list(sys.modules.values()))]:
        for name, value in list(scope.items()):
            if value is game and scope.get("__file__"):
                return Address(scope["__name__"], scope["__file__"], name)
    return None
