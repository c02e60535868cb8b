"""The save format: plain JSON that holds names, never positions, paths or code."""

import json
import re
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import asdict, replace

from parlour.engine.play.ongoing import is_ongoing
from parlour.engine.play.pending import Pending
from parlour.engine.play.run import Rules, Run
from parlour.engine.play.turns import Turns
from parlour.engine.play.undo import Undoable
from parlour.engine.rules.asks import ask, ask_all, ask_any, until
from parlour.engine.rules.chips import Result
from parlour.engine.rules.errors import IncompatibleSave
from parlour.engine.rules.state import State
from parlour.engine.saving.migrations import Save, link_references, migrate
from parlour.engine.saving.sealing import seal
from parlour.engine.saving.values.registry import CELL, Registry
from parlour.engine.saving.values.shape import JsonPath, Misfit, Walk
from parlour.engine.saving.values.untyped import UNTYPED
from parlour.flows.errors import FlowError
from parlour.flows.forks import Fork, run_all, run_any
from parlour.flows.runtime import UNBOUND, Frame, value_in
from parlour.flows.syntax import is_temporary
from parlour.flows.tree import ROOT, Tree

FORMAT = 3
"""A save has the first that fits.

2 adds `table`, and 3 adds teams, `ongoing`, `Text` and why a step stands.
"""

_ASKED_BY = {"one": ask, "any": ask_any, "all": ask_all, "until": until}
_STATE = ("state",)
_THE_STATE = {"$ref": _STATE}
_PLAIN = frozenset([int, str, bool, type(None)])
_encode = msgspec.json.Encoder().encode
_HOLDS_A_TEXT = re.compile(rb'"(?:\$text|texts)\\?": ?\[').search
"""It finds a saved `Text` or a wait's `texts`, even in the save that is kept for an undo."""


class _Header(Struct):
    game: str
    version: int
    seq: int
    now: datetime
    key: str
    drawn: int
    seats: tuple[int, ...]
    dealt: int
    stakes: dict[int, int]
    result: Result | None


class _Table(Struct, omit_defaults=True):
    buy_in: int = 0
    left_behind: int = 0
    turns: Turns | None = None
    allows_undo: bool = False
    undoable: Undoable | None = None
    teams: dict[str, list[int]] | None = None


class _Document(Struct, omit_defaults=True):
    format: int
    match: _Header
    state: Any
    strands: list[dict[str, Any]]
    table: _Table | None = None


def dump(run: Run) -> bytes:
    game, root = run.game, run.tree.root
    walk = Walk(run.registry, {})
    header = _Header(
        game.name,
        game.version,
        run.seq,
        run.now,
        run.key.hex(),
        run.drawn,
        run.seats,
        run.dealt,
        run.stakes,
        run.result,
    )
    document = _Document(1, header, UNTYPED.dump(root, _STATE, walk), [])
    if run.turns or run.allows_undo or run.buy_in or run.left_behind or run.teams:
        if (undoable := run.undoable) and isinstance(undoable.start, Run):
            undoable.start = dump(undoable.start).decode()
        document.format = 3 if run.teams or (undoable and undoable.stands) else 2
        document.table = _Table(
            run.buy_in, run.left_behind, run.turns, run.allows_undo, undoable, run.teams
        )
    strands = run.tree.strands
    for branch in sorted(strands):
        path = ("strands", len(document.strands))
        document.strands.append(_dump_strand(run, branch, strands[branch], path, walk))
    if run.only_mover is None and any(map(is_ongoing, run.tree.awake.values())):
        document.format = 3
    data = _as_bytes(document)
    if document.format < 3 and run.registry.has_texts and _HOLDS_A_TEXT(data):
        return data.replace(b"%d" % document.format, b"3", 1)  # The format comes first.
    return data


def _as_bytes(document: _Document) -> bytes:
    try:
        return _encode(document)
    except UnicodeEncodeError:
        # Half a surrogate pair has no UTF-8 form, but JSON can escape it.
        return json.dumps(_without_none(asdict(document)), default=msgspec.to_builtins).encode()


def _without_none(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _dump_strand(
    run: Run, branch: tuple[int, ...], strand: Frame, path: JsonPath, walk: Walk
) -> dict[str, Any]:
    frames = strand.saved or _dump_frames(run, strand, path, walk)
    if strand.frozen:
        strand.saved = frames
    held = {}
    if strand.held:
        for seat, value in strand.held.items():
            held[str(seat)] = UNTYPED.dump(value, (*path, "held", str(seat)), walk)
    request = strand.request
    if type(request) is Fork:
        return {"branch": branch, "frames": frames, "fork": request, "held": held}
    if request.data is not None:
        request = replace(
            request, data=UNTYPED.dump(request.data, (*path, "request", "data"), walk)
        )
    return {"branch": branch, "frames": frames, "request": request, "held": held}


def _dump_frames(run: Run, strand: Frame, path: JsonPath, walk: Walk) -> list[dict[str, Any]]:
    frames: list[dict[str, Any]] = []
    for frame in strand.stack if strand.caller else (strand,):
        site, saved, values = frame.site, {}, iter(frame.values)
        for name in site.slots:
            value = next(values)
            if value is run.tree.root or value is ROOT:
                value = _THE_STATE
            elif value is UNBOUND and name not in site.live:
                continue
            elif type(value) not in _PLAIN:
                value = UNTYPED.dump(value, (*path, "frames", len(frames), "locals", name), walk)
            saved[name] = value
        frames.append({"flow": run.registry.names[site.flow], "wait": site.name, "locals": saved})
    return frames


def load(game: Rules, registry: Registry, data: bytes | str) -> Run:
    try:
        document = _parse(data)
        return _load(game, registry, document)
    except (Misfit, FlowError) as error:
        problem = str(error).rstrip(".")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise IncompatibleSave(f"This is not a whole save of {game.name}.") from error
    saved = document["match"]["version"]
    advice = f"Set Game(version={saved + 1}) and write a migration from version {saved}."
    if saved < game.version:
        advice = f"The migration from version {saved} must see to that too."
    raise IncompatibleSave(f"This save does not fit the rules of {game.name}: {problem}. {advice}")


def version_of(data: bytes | str) -> int | None:
    """The version of the rules that made a save. It is None if this is no save."""
    try:
        return int(_parse(data)["match"]["version"])
    except (ValueError, LookupError, TypeError, RecursionError):
        return None


def _parse(data: bytes | str) -> Any:
    try:
        return msgspec.json.decode(data)
    except msgspec.DecodeError:
        return json.loads(data)


def _load(game: Rules, registry: Registry, document: dict[str, Any]) -> Run:
    if document["format"] not in range(1, FORMAT + 1):
        raise IncompatibleSave(
            f"This save has format {document['format']}, and this Parlour reads up to {FORMAT}."
        )
    header = msgspec.convert(document["match"], _Header, str_keys=True)
    if header.game != game.name:
        raise IncompatibleSave(f"This is a save of {header.game}, not of {game.name}.")
    table = msgspec.convert(document.pop("table", {}), _Table, str_keys=True)
    if header.version != game.version:  # Its moves were made under other rules.
        table.undoable = None
    in_state = link_references(document)
    save = Save(document["state"], document["strands"])
    migrate(game, header.version, save)

    walk = Walk(registry)
    try:
        state = UNTYPED.load(save.state, walk)
    except Misfit as misfit:
        raise misfit.within("state") from None
    if not isinstance(state, State):
        raise Misfit("its state is no longer a State")
    lost = {id(node) for node in in_state} - walk.seen.keys()
    strands = {
        tuple(each["branch"]): _load_strand(each, registry, walk, lost) for each in save.strands
    }
    if bool(strands) == (header.result is not None) or (strands and () not in strands):
        raise ValueError("A match either waits or has a result.")
    return seal(
        Run(
            game,
            registry,
            Tree.of(state, strands),
            bytes.fromhex(header.key),
            header.drawn,
            header.now,
            header.seq,
            header.seats,
            header.dealt,
            header.stakes,
            header.result,
            **asdict(table),
        )
    )


def _load_strand(saved: dict[str, Any], registry: Registry, walk: Walk, lost: set[int]) -> Frame:
    request: Fork | Pending
    awaited: object
    if "fork" in saved:
        request = msgspec.convert(saved["fork"], Fork)
        awaited = run_any if request.first else run_all
    else:
        request = msgspec.convert(saved["request"], Pending, str_keys=True)
        request = replace(request, data=UNTYPED.load(request.data, walk))
        awaited = _ASKED_BY[request.kind]
    frame = None
    for each in saved["frames"]:
        caller, frame = frame, _load_frame(each, registry, walk, lost)
        frame.caller = caller
        if frame.site.primitive is not (awaited if each is saved["frames"][-1] else None):
            raise Misfit(
                f"the wait {frame.site.name!r} in flow {frame.site.flow.name} "
                "is now another kind of wait"
            )
    if frame is None:
        raise ValueError("A strand has a frame.")
    frame.request = request
    frame.held = {int(seat): UNTYPED.load(node, walk) for seat, node in saved["held"].items()}
    return frame


def _load_frame(saved: dict[str, Any], registry: Registry, walk: Walk, lost: set[int]) -> Frame:
    try:
        flow = registry.flow_named(saved["flow"])
    except Misfit as misfit:
        raise misfit.within("it") from None
    site = flow.sites.get(saved["wait"])
    if site is None:
        raise Misfit(
            f"it is at the wait {saved['wait']!r}, which flow {flow.name} no longer has "
            f"(it has {', '.join(map(repr, flow.sites)) or 'none'})"
        )
    place = f"at the wait {site.name!r} in flow {flow.name},"
    values = {}
    for name, node in saved["locals"].items():
        if name in site.live or (name in site.shared and _is_a_cell(node)):
            try:
                if id(node) in lost:
                    raise Misfit("was in the state, but a migration replaced it; edit it in place")
                value = UNTYPED.load(node, walk)
                values[name] = value if name in site.shared else value_in(value)
            except Misfit as misfit:
                raise misfit.within(f"{place} the local {name!r}") from None
        elif is_temporary(name):
            raise Misfit(f"{place} {name} was worked out before the wait, and no longer is")
        elif name.startswith("for ") and name.endswith("'"):
            raise Misfit(f"{place} one of the nested loops `{name.rstrip(chr(39))}` has gone")
        else:
            _load_for_its_aliases(node, walk)
    for name in site.live:
        if name not in values and is_temporary(name):
            raise Misfit(f"{place} {name} is now worked out before the wait, but was not saved")
        if name not in values:
            loop = " (it is the place in a loop that is new round this wait)"
            problem = "is now needed, but was not saved" + loop * name.startswith("for ")
            raise Misfit(f"{place} the local {name!r} {problem}")
    return Frame(site, None, tuple(values.get(name, UNBOUND) for name in site.slots))


def _is_a_cell(node: object) -> bool:
    return type(node) is dict and node.get("$type") == CELL


def _load_for_its_aliases(node: Any, walk: Walk) -> None:
    """A local that is no longer read may still be where another's object, and type, was saved."""
    before = walk.seen.copy()
    try:
        UNTYPED.load(node, walk)
    except Misfit:
        walk.seen = before
