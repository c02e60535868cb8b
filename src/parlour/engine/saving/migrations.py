"""Brings the JSON of an older save up to a game's present version."""

import re
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

from parlour.engine.rules.errors import IncompatibleSave


class Save:
    """A `Save` is a saved match as JSON, which a [migration](redeploys.md) edits in place.

    An object that the match held in two places is one dict or list here too. It can be moved or
    changed, and whatever referred to it still does.

    >>> save = Save({}, [{"frames": [{"flow": "play", "wait": "bet", "locals": {}}]}])
    >>> save.rename_wait("play", "bet", "bid")
    >>> save.frames("play")
    [{'flow': 'play', 'wait': 'bid', 'locals': {}}]
    """

    def __init__(self, state: dict[str, Any], strands: list[dict[str, Any]]) -> None:
        self.state = state
        """The game's state."""
        self.strands = strands
        """The stack of the root flow, and of each branch. Each has `frames`, outermost first."""

    def frames(self, flow: str | None = None, wait: str | None = None) -> list[dict[str, Any]]:
        """Returns all frames, or one flow's or wait's, as dicts of `flow`, `wait` and `locals`."""
        return [
            frame
            for strand in self.strands
            for frame in strand["frames"]
            if flow in (None, frame["flow"]) and wait in (None, frame["wait"])
        ]

    def rename_wait(self, flow: str, old: str, new: str) -> None:
        """Moves a match that is at the wait `old` of a flow to its wait `new`."""
        for frame in self.frames(flow, old):
            frame["wait"] = new

    def rename_flow(self, old: str, new: str) -> None:
        """Renames a flow, and the waits at which other flows await it."""
        for frame in self.frames():
            if frame["flow"] == old:
                frame["flow"] = new
        for strand in self.strands:
            for caller in strand["frames"][:-1]:
                if re.match(rf"{re.escape(old)}($|[ (])", caller["wait"]):
                    caller["wait"] = new + caller["wait"].removeprefix(old)

    def add_loop(self, flow: str, wait: str, target: str, rest: Iterable[Any]) -> None:
        """Places a match within a new `for target in ...` loop that has been put round a wait.

        `rest` holds the items that are still to come after the current round.
        """
        items = list(rest)
        for frame in self.frames(flow, wait):
            cursor = {"$type": "SequenceCursor", "items": list(items), "index": 0, "step": 1}
            frame["locals"][f"for {target}"] = cursor


def link_references(document: dict[str, Any]) -> list[Any]:
    """Replaces each `$ref` by the node that it points to. Gives those that are in the state."""
    references: list[tuple[Any, Any, list[Any]]] = []
    pending: list[Any] = [document]
    while pending:
        node = pending.pop()
        for key, child in node.items() if type(node) is dict else enumerate(node):
            if type(child) is dict and "$ref" in child:
                references.append((node, key, child["$ref"]))
            elif type(child) in (dict, list):
                pending.append(child)
    in_state = []
    for node, key, path in references:
        target: Any = document
        for step in path:
            target = target[step]
        node[key] = target
        if path[0] == "state":
            in_state.append(target)
    return in_state


class Versioned(Protocol):
    name: str
    version: int
    migrations: Mapping[int, Callable[[Save], None]]


def migrate(game: Versioned, version: int, save: Save) -> None:
    if version > game.version:
        raise IncompatibleSave(
            f"This save is of version {version} of {game.name}, and these rules are only "
            f"version {game.version}."
        )
    for older in range(version, game.version):
        if older not in game.migrations:
            raise IncompatibleSave(
                f"{game.name} has no migration from version {older}. "
                f"Add one: Game(migrations={{{older}: function}})."
            )
        try:
            game.migrations[older](save)
        except Exception as error:
            raise IncompatibleSave(
                f"The migration of {game.name} from version {older} raised {type(error).__name__}."
            ) from error
