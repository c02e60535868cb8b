"""PostgreSQL's own troubles are outages, and never a game's bug."""

import pytest

from parlour.store.database import Unavailable
from tests.ops.helpers import hall_on, rows_of


@pytest.mark.parametrize("state", ["internal_error", "data_corrupted", "disk_full", "io_error"])
async def test_a_fault_of_the_servers_is_an_outage(cluster, state):
    async with hall_on(cluster.new_database(), serving=False) as hall:
        with pytest.raises(Unavailable):
            await hall.database.write(rows_of(f"DO 'BEGIN RAISE {state}; END'"))
