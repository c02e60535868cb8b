"""The simulation's own account of one room, which each of its tables must agree with."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from parlour.hall.table.table import Table


@dataclass
class Room:
    is_locked: bool = False
    muted: set[str] = field(default_factory=set)
    removed: set[str] = field(default_factory=set)
    members: set[str] = field(default_factory=set)
    """Those who were at an earlier table when it ended, or who left one in play."""
    wins: Counter[str] = field(default_factory=Counter)
    code: str | None = None
    host: str | None = None
    """The host of the last table that ended, until the next has been seen."""

    def count(self, ended: Table) -> None:
        self.members |= _present_at(ended)
        self.wins.update(x.holder for x in ended.seats.values() if x.outcome == "won")
        self.host = ended.terms.maker

    def shuts_out(self, person: str, table: Table) -> bool:
        is_new = person not in self.members | _present_at(table)
        return person in self.removed or (is_new and self.is_locked)

    def problems_at(self, table: Table) -> Iterator[str]:
        terms = table.terms
        if (terms.locked, len(terms.muted)) != (self.is_locked, len(self.muted)):
            yield f"Match {table.id} is not as its host locked or muted its room."
        if {*terms.removed, *terms.kept_out} != self.removed:
            yield f"Match {table.id} does not keep out those who were removed from its room."
        if self.code not in (None, terms.code) or self.host not in (None, terms.maker):
            yield f"Match {table.id} does not have its room's code and host."
        wins = Counter({who: each.won for who, each in terms.members.items()})
        if any(wins[who] != self.wins[who] for who in self.members - self.removed):
            yield f"Match {table.id} began with the wrong tally."
        self.code, self.host = terms.code, None


def _present_at(table: Table) -> set[str]:
    people = (*table.seats.values(), *table.terms.former)
    return {*filter(None, [table.terms.maker, *(each.holder for each in people)])}
