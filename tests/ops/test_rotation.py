"""Backups that are kept in rotation."""

import os
import time

import pytest

from parlour.store.copying import CannotCopy
from parlour.store.database import CannotOpen
from parlour.store.opening import open_database
from parlour.store.rotation import add_backup, seconds_until_due


async def test_the_oldest_backups_give_way_but_only_to_a_new_one(tmp_path):
    await (await open_database(db := str(tmp_path / "live.db"))).close()
    (backups := tmp_path / "backups").mkdir()
    assert seconds_until_due(backups, 24) == 0
    old = [backups / f"parlour-2020-01-0{day}-000000.db" for day in (1, 2, 3)]
    for each in [*old, mine := backups / "parlour-mine.db"]:
        each.touch()
        os.utime(each, (0, time.time() - 3600))
    assert seconds_until_due(backups, 24) == pytest.approx(23 * 3600, abs=600)
    with pytest.raises(CannotOpen, match=r"gone\.db"):
        await add_backup(str(tmp_path / "gone.db"), backups, 2)
    assert {*backups.iterdir()} == {*old, mine}
    new = await add_backup(db, backups, 2)
    assert {*backups.iterdir()} == {old[2], new, mine}
    with pytest.raises(CannotCopy, match="not a folder"):
        await add_backup(db, mine, 2)
