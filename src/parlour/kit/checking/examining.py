"""`parlour check` and `parlour lock`, less their printing."""

from pathlib import Path
from typing import Any

from parlour.engine import Game
from parlour.kit.checking.report import Report
from parlour.kit.checking.session import Session
from parlour.kit.checking.translations import faults_in_translations
from parlour.kit.locking.comparing import compare_with_lock
from parlour.kit.locking.lockfile import Samples, default_path, lock_of, read_lock, write_lock
from parlour.kit.testing.faults import Fault
from parlour.kit.testing.pictures import BoardDrawer
from parlour.kit.testing.setups import Wishes

_MATCHES_TO_LOCK, _PROBED_TO_LOCK, _STEPS_TO_LOCK = 30, 50, 2000
"""A lock needs saves from every wait. Probing is slow, and `check` is there for that."""


def examine(
    game: Game[Any],
    wishes: Wishes,
    *,
    seed: int,
    matches: int | None,
    steps: int,
    lock: Path | None,
    boards: BoardDrawer,
) -> Report:
    report = Session(game, wishes, steps=steps, boards=boards).run(seed, matches)
    report.faults += faults_in_translations(game)
    if lock is not None or default_path(game).exists():
        compare_with_lock(game, lock or default_path(game), report)
    return report


def lock_rules(game: Game[Any], wishes: Wishes, path: Path, *, force: bool = False) -> Report:
    """Writes the lock, unless the report has faults. `force` disregards the lock that is there."""
    kept = []
    if path.exists() and not force:
        compare_with_lock(game, path, report := Report(game.name))
        if report.faults:
            return report
        # A server may still hold matches of older versions, so their migrations stay on trial.
        kept = [each for each in read_lock(path).samples if each.version < game.version]
    samples = Samples()
    session = Session(game, wishes, visit=samples.visit, reads_events=False)
    report = session.tour(_MATCHES_TO_LOCK, _PROBED_TO_LOCK, _STEPS_TO_LOCK)
    if not report.faults:
        fresh = [sample for _, sample in sorted(samples.by_place.items())]
        try:
            write_lock(path, lock_of(game, samples.named, [*kept, *fresh]))
        except OSError as error:
            report.faults.append(Fault("redeploy", f"{path} cannot be written: {error.strerror}."))
    return report
