"""Holds today's rules against their lock."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from parlour.engine import Events, Game, IncompatibleSave
from parlour.engine.tools import Position
from parlour.flows.syntax import is_temporary
from parlour.kit.checking.report import Report
from parlour.kit.checking.session import Session
from parlour.kit.locking.lockfile import LockedWait, LockFile, lock_of, read_lock, with_todays_names
from parlour.kit.locking.outline import crossings
from parlour.kit.locking.schema import type_changes
from parlour.kit.testing.faults import Fault, nearby, running_rules
from parlour.kit.testing.script import Script, Setup
from parlour.kit.testing.setups import Wishes

_STEPS_ON = 30


def compare_with_lock(game: Game[Any], path: Path, report: Report) -> None:
    try:
        with running_rules():
            old = with_todays_names(read_lock(path), game)
            new = lock_of(game, {*old.named, *old.types}, [])
        _require_fit(game, old, new, report)
    except Fault as fault:
        report.faults.append(fault)
        return
    if (old.version, old.waits, old.code) != (new.version, new.waits, new.code) or any(
        new.types.get(name) != kind for name, kind in old.types.items()
    ):
        report.notes.append(
            f"the rules have changed since {nearby(str(path))}, and its matches go on. "
            "Run `parlour lock` when you deploy."
        )


def _require_fit(game: Game[Any], old: LockFile, new: LockFile, report: Report) -> None:
    if old.game != new.game:
        raise Fault("redeploy", f"The lock is of {old.game}, whose saves {new.game} cannot load.")
    if old.version > new.version:
        raise Fault("redeploy", f"The version went back from {old.version} to {new.version}.")
    edits = "\n".join(f"  - {edit}." for edit in breaking_edits(old, new))
    if edits and old.version == new.version:
        raise Fault(
            "redeploy",
            "These edits break saved matches:",
            detail=f"{edits}\nUndo them, or give the game `version={old.version + 1}, "
            f"migrations={{{old.version}: function}}`.",
        )
    session = Session(game, Wishes(), steps=_STEPS_ON, reads_events=False)
    for sample in old.samples:
        try:
            with running_rules():
                loaded = _load(game, sample.save)
            position = Position(loaded, Events(), loaded.now)
            session.play_on(position, sample.at, Script(Setup()))
        except Fault as fault:
            if not report.faults:  # Otherwise it is one that fresh matches have shown already.
                raise Fault(
                    "redeploy",
                    f"A match of version {sample.version}, saved at {sample.at}, does not go on. "
                    + fault.message,
                    detail="\n".join(filter(None, [fault.detail, edits and "Edits:", edits])),
                ) from fault


def _load(game: Game[Any], save: str) -> Any:
    try:
        return game.load(save)
    except IncompatibleSave as error:
        cause = f" ({error.__cause__!r})" if error.__cause__ else ""
        raise Fault("redeploy", f"{error}{cause}") from error


def breaking_edits(old: LockFile, new: LockFile) -> list[str]:
    edits: list[str] = []
    for flow, waits in old.waits.items():
        if flow in new.waits:
            edits += _flow_edits(old, new, flow)
        elif waits:
            edits.append(f"the flow {flow} is gone or renamed (a migration can `rename_flow`)")
    return [*edits, *type_changes(old.types, new.types, old.named), *_moved_code(old, new)]


def _flow_edits(old: LockFile, new: LockFile, flow: str) -> Iterator[str]:
    before, after = old.waits[flow], new.waits[flow]
    added = [name for name in after if name not in before]
    for name, wait in before.items():
        place = f"the wait {name!r} in flow {flow}"
        if name in after:
            yield from _wait_edits(place, wait, after[name])
        elif alike := [each for each in added if after[each].awaits == wait.awaits]:
            guesses = " or ".join(map(repr, alike))
            yield f"{place} is gone; if it is now {guesses}, a migration can `rename_wait`"
        else:
            yield f"{place} is gone, so a migration must move its matches to another"


def _wait_edits(place: str, old: LockedWait, new: LockedWait) -> Iterator[str]:
    if old.awaits != new.awaits:
        yield f"{place} was {old.awaits}, and is now {new.awaits}"
    for name in filter(is_temporary, old.locals):
        if name not in new.locals:
            yield f"{name} was worked out before {place}, and no longer is"
    for name in new.locals:
        if name not in old.locals and is_temporary(name):
            yield f"{name} is now worked out before {place}, and saves lack it"
        elif name not in old.locals and name.startswith("for "):
            yield f"the loop `{name}` round {place} is new (a migration can `add_loop`)"
        elif name not in old.locals:
            yield f"the local {name!r} is now needed after {place}, and saves lack it"


def _moved_code(old: LockFile, new: LockFile) -> Iterator[str]:
    for flow, waits in old.waits.items():
        for name, wait in waits.items():
            # A match rests at an `ask`, never at the call of a sub-flow.
            if name in new.waits.get(flow, {}) and wait.awaits != "flow":
                for text, side in crossings(old.code, new.code, flow, name):
                    effect = "runs it twice" if side == "after" else "never runs it"
                    yield (
                        f"`{text}` moved to {side} the wait {name!r} in flow {flow}, "
                        f"so a match saved there {effect}"
                    )
