"""Keeps a folder of dated backups, of which the oldest give way."""

import time
from datetime import UTC, datetime
from pathlib import Path

from parlour.store.backup import back_up
from parlour.store.copying import CannotCopy

_NAME = "parlour-%Y-%m-%d-%H%M%S.db"
_PATTERN = "parlour-" + "-".join("[0-9]" * digits for digits in (4, 2, 2, 6)) + ".db"


async def add_backup(location: str, folder: Path, keep: int) -> Path:
    """Writes a backup, and only then removes all but the newest `keep`. Other files stay."""
    if not folder.is_dir():
        raise CannotCopy(f"{folder} is not a folder. With --keep, name a folder that exists.")
    target = folder / datetime.now(UTC).strftime(_NAME)
    await back_up(location, target)
    spared = {target.resolve(), Path(location).expanduser().resolve()}
    older = [each for each in sorted(folder.glob(_PATTERN)) if each.resolve() not in spared]
    for each in older[::-1][keep - 1 :]:
        each.unlink()
    return target


def seconds_until_due(folder: Path, hours: float) -> float:
    """Counts from the newest backup, so that restarts do not push the older ones out."""
    newest = max((each.stat().st_mtime for each in folder.glob(_PATTERN)), default=0)
    return min(max(newest + hours * 3600 - time.time(), 0), hours * 3600)
