"""The file that `parlour lock` writes beside the rules."""

import ast
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from parlour.engine import Game, Match, rules_file
from parlour.engine.tools import Misfit, Types, describe_types, registry_of, run_of
from parlour.kit.locking.outline import Outline, OutlinedWait, flatten, outline_of
from parlour.kit.testing.faults import Fault, nearby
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


class LockFile(Struct):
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
    """Watches play, and keeps a save for each stack of waits, closure and constant."""

    def __init__(self) -> None:
        self.by_place: dict[str, Sample] = {}
        self.named: set[str] = set()
        self.held: set[str] = set()

    def visit(self, match: Match[Any]) -> None:
        save = match.save()
        names = [*_names_in(json.loads(save))]
        self.named.update(name for key, name in names if key in ("$type", "$class"))
        held = {name for key, name in names if key in ("$closure", "$constant", "$function")}
        for strand in run_of(match).tree.strands.values():
            frames = [
                (run_of(match).registry.name_of(f.site.flow), f.site.name) for f in strand.stack
            ]
            at = " > ".join(f"{flow}: {wait}" for flow, wait in frames[-2:])
            if at in self.by_place and (new := held - self.held):
                at += f", holding {min(new)}"
            if at not in self.by_place:
                self.by_place[at] = Sample(match.game.version, at, save.decode())
                self.held |= held


def _names_in(document: Any) -> Iterator[tuple[str, str]]:
    """Each thing that a save holds by name, with the key that says what sort of thing it is."""
    nodes = [document]
    for node in nodes:
        if isinstance(node, dict):
            yield from (x for x in node.items() if x[0][:1] == "$" and isinstance(x[1], str))
            nodes += node.values()
        elif isinstance(node, list):
            nodes += node


def lock_of(game: Game[Any], named: set[str], samples: list[Sample]) -> LockFile:
    flows = dict(sorted(registry_of(game).flows.items()))
    own = {*registry_of(game).classes, "parlour.Result", "parlour.Payout"}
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
    return LockFile(FORMAT, game.name, game.version, waits, names, types, code, samples)


def with_todays_names(lock: LockFile, game: Game[Any]) -> LockFile:
    """A flow can have several names in saves, as `hit` and `Militia.hit` are one."""
    registry = registry_of(game)

    def today(name: str) -> str:
        try:
            return registry.name_of(registry.flow_named(name))
        except Misfit:
            return name

    for outline in lock.code.values():
        for item in flatten(outline):
            if isinstance(item, OutlinedWait):
                item.calls = [*map(today, item.calls)]
    waits = {today(name): each for name, each in lock.waits.items()}
    return replace(lock, waits=waits, code={today(name): x for name, x in lock.code.items()})


def default_path(game: Game[Any]) -> Path:
    return rules_file(game).with_name(f"{game.name}.lock")


def write_lock(path: Path, lock: LockFile) -> None:
    path.write_bytes(msgspec.json.format(msgspec.json.encode(lock), indent=2) + b"\n")


def read_lock(path: Path) -> LockFile:
    try:
        document = json.loads(read_text(path.read_bytes()))
        if isinstance(document, dict) and (given := document.get("format", FORMAT)) != FORMAT:
            raise ValueError(f"it has format {given!r}, and this Parlour reads {FORMAT}")
        lock = msgspec.convert(document, LockFile)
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
