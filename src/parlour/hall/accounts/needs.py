"""What accounts need of the hall."""

from typing import Protocol

from parlour.hall.dispatch.queue import Queue
from parlour.hall.ids import Ids
from parlour.hall.settings import Settings
from parlour.hall.time import HallTime
from parlour.store.database import Database


class AccountsHall(Protocol):
    """A `Hall` is one."""

    database: Database
    settings: Settings
    time: HallTime
    ids: Ids
    queue: Queue
