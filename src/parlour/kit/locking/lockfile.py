"""The file that `parlour lock` writes beside the rules."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, cast

import msgspec
from msgspec import Struct

from parlour.engine.game import Game
from parlour.engine.match import Match
from parlour.flows.cursors import CURSORS
from parlour.kit.calls import AnyFlow
from parlour.kit.faults import Fault, nearby
from parlour.kit.locking.outline import Outline, outline_of
from parlour.kit.locking.schema import Types, describe_types
from parlour.textfiles import read_text

FORMAT = 1


class LockedWait(Struct):
    awaits: str
    """`ask` or one of its kin, or `flow`."""
    locals: list[str]


class Sample(Struct):
    """A random match, saved at a wait. Later rules must be able to play it on."""

    version: int
    at: str
    save: str


class Lock(Struct):
    format: int
    game: str
    version: int
    waits: dict[str, dict[str, LockedWait]]
    named: list[str]
    """The classes that saves call by name: the state's, and those of locals."""
    types: Types
    code: dict[str, Outline]
    samples: list[Sample]


class Samples:
    """Watches play, and keeps a save for each stack of waits."""

    def __init__(self) -> None:
        self.by_place: dict[str, Sample] = {}
        self.named: set[str] = set()

    def visit(self, match: Match[Any]) -> None:
        save = match.save()
        self.named.update(_tags(json.loads(save)))
        for strand in match._run.tree.strands.values():
            at = " > ".join(f"{f.site.flow.name}: {f.site.name}" for f in strand.stack[-2:])
            if at not in self.by_place:
                self.by_place[at] = Sample(match.game.version, at, save.decode())


def _tags(document: Any) -> Iterator[str]:
    nodes = [document]
    for node in nodes:
        if isinstance(node, dict):
            yield from (node[key] for key in ("$type", "$class") if key in node)
            nodes += node.values()
        elif isinstance(node, list):
            nodes += node


def lock_of(game: Game[Any], named: set[str], samples: list[Sample]) -> Lock:
    flows = dict(sorted(game._registry.flows.items()))
    own = game._registry.classes.keys() - {cursor.__name__ for cursor in CURSORS}
    names = sorted(named & own)
    waits = {
        name: {
            site.name: LockedWait(getattr(site.primitive, "__name__", "flow"), list(site.live))
            for site in flow.sites.values()
        }
        for name, flow in flows.items()
    }
    code = {name: outline_of(game, flow, flow.body) for name, flow in flows.items()}
    types = describe_types(game, names)
    return Lock(FORMAT, game.name, game.version, waits, names, types, code, samples)


def default_path(game: Game[Any]) -> Path:
    return Path(cast(AnyFlow, game.play).native.__code__.co_filename).with_name(f"{game.name}.lock")


def write_lock(path: Path, lock: Lock) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(lock), indent=2) + b"\n")


def read_lock(path: Path) -> Lock:
    try:
        document = json.loads(read_text(path.read_bytes()))
        if isinstance(document, dict) and (given := document.get("format", FORMAT)) != FORMAT:
            raise ValueError(f"it has format {given!r}, and this Parlour reads {FORMAT}")
        lock = msgspec.convert(document, Lock)
        if lock.code.keys() != lock.waits.keys():
            raise ValueError("its `code` and its `waits` name different flows")
        for kind in lock.types.values():
            for text in filter(None, [kind.row, *kind.fields.values()]):
                ast.parse(text, mode="eval")
        return lock
    except (OSError, ValueError, SyntaxError, RecursionError, msgspec.ValidationError) as error:
        raise Fault(
            "redeploy",
            f"{nearby(str(path))} cannot be read as a lock: {error}. "
            "Restore it, or write a new one with `parlour lock --force`.",
        ) from None
