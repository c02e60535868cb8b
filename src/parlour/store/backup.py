"""Copies a database, as it stands at one moment, into a SQLite file."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from parlour.store.copying import CannotCopy, read_only, snapshot_into
from parlour.store.opening import is_postgres, open_database


async def back_up(location: str, target: Path, *, replace: bool = False) -> None:
    """Writes `target` whole or not at all. The source is only read, and never migrated."""
    _check_target(location, target, replace)
    try:
        with tempfile.TemporaryDirectory(prefix=".parlour-backup-", dir=target.parent) as folder:
            draft = Path(folder, "draft.db")
            draft.touch(0o600)  # It holds every match's secrets.
            if is_postgres(location):
                await (await open_database(str(draft), upgrade=False)).close()
            with closing(sqlite3.connect(draft)) as copy:
                if is_postgres(location):
                    await snapshot_into(copy, location)
                else:
                    with read_only(location) as source:
                        source.backup(copy)  # In one step, or each write would start it again.
                copy.execute("PRAGMA journal_mode = DELETE")  # All of it in the one file.
            _sync(draft)
            _check_target(location, target, replace)
            draft.replace(target)
        if os.name == "posix":
            _sync(target.parent)
    except OSError as error:
        raise CannotCopy(f"Cannot write {target}: {error.strerror}.") from error
    except sqlite3.Error as error:
        raise CannotCopy(f"The backup failed, and {target} was not written: {error}.") from error


def _check_target(location: str, target: Path, replace: bool) -> None:
    if target.is_dir():
        raise CannotCopy(f"{target} is a folder. Name a file in it.")
    if not is_postgres(location) and target.resolve() == Path(location).expanduser().resolve():
        raise CannotCopy(f"{target} is the database itself.")
    # SQLite would lay that log over the new file.
    if Path(f"{target}-wal").exists():
        raise CannotCopy(f"{target} is in use as a database: {target}-wal is beside it.")
    if target.exists() and not replace:
        raise CannotCopy(f"{target} exists. Choose another name, or add --replace.")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
