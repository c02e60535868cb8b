"""A request on its way through the pump, and how a repeated key is answered."""

from collections.abc import Callable, Mapping

from msgspec import Struct

from parlour.engine.errors import IllegalMove, InvalidSetup
from parlour.hall.draft import Draft
from parlour.hall.errors import Refused, log, rules_failed
from parlour.hall.history import told_in
from parlour.hall.table import Table
from parlour.hall.updates import Update
from parlour.store import matches
from parlour.store.database import Database
from parlour.store.matches import Entry

LONGEST_KEY = 128

Reply = Callable[[Update | Refused], None]


class Command(Struct):
    match_id: str
    act: Callable[[Draft], None] | None
    """None only reads the table."""
    reply: Reply
    arrived: int
    keyed: tuple[str, str, bytes] | None = None
    """The holder, the key and the move, where a repeat must have no second effect."""
    passive: bool = False
    """It never parks or resumes, or servers with different rules would undo each other forever."""
    earlier: Entry | None = None
    """The move that used this key before."""
    tries: int = 0
    alone: bool = False
    """It fell back with others, and is now tried without them."""
    steps: list[Update] = []
    outcome: Update | Refused | None = None

    def tell(self, outcome: Update | Refused) -> None:
        try:
            self.reply(outcome)
        except Exception:
            log.exception("A reply could not be sent.")

    def as_a_repeat(self, now: Update) -> Update | Refused:
        assert self.keyed is not None and self.earlier is not None
        if self.earlier.body != self.keyed[2]:
            return key_reused()
        now.events, now.seat, now.key = told_in(self.earlier), self.earlier.seat, self.keyed[1]
        now.repeat = True
        return now


def check_key(key: str | None) -> None:
    if key is not None and not (0 < len(key) <= LONGEST_KEY and key.isprintable()):
        raise Refused(422, "bad_key", f"A key has 1 to {LONGEST_KEY} printable characters.")


def key_reused() -> Refused:
    return Refused(409, "key_reused", "That key was used for something else. Make a new one.")


async def find_earlier_moves(
    database: Database, commands: list[Command], tables: Mapping[str, Table]
) -> None:
    keyed, keys = [], []
    for command in commands:
        if command.keyed and (table := tables.get(command.match_id)):
            holder, key, _ = command.keyed
            if (seat := table.seat_of(holder)) is not None:
                keyed.append(command)
                keys.append((table.id, seat, key))
    if keys:
        entries = await database.read(matches.entries_by_key(keys))
        for command, entry in zip(keyed, entries, strict=True):
            command.earlier = entry


def refusal_for(error: Exception, where: str) -> Refused:
    match error:
        case Refused():
            return error
        case IllegalMove():
            return Refused(409, error.code, error.message)
        case InvalidSetup():
            return Refused(422, error.code, error.message)
    return rules_failed(where, error)
