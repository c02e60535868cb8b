"""How much work each section does. Every field is also a flag."""

from dataclasses import dataclass, field
from typing import Any


def _size(default: float, meaning: str) -> Any:
    return field(default=default, metadata={"help": meaning})


@dataclass(frozen=True)
class Sizes:
    repeats: int = _size(3, "runs of each row")
    seconds: float = _size(3.0, "timed play in a run")
    matches: int = _size(100, "matches played at once")
    moves: int = _size(60, "moves in each of the network section's matches")
    whole_tables: int = _size(4, "Splendor tables whose moves are costed")
    splendor_moves: int = _size(120, "moves at each of them")
    tables: int = _size(200, "Splendor tables that keep a pace")
    pace: float = _size(5.0, "seconds between the moves of each")
    paced_moves: int = _size(5, "moves at each of them")
    long_match: int = _size(10_000, "moves in the long match")
    stored_matches: int = _size(100_000, "matches in the full database")
    ledger_rows: int = _size(1_000_000, "ledger rows in the full database, at least")
    sockets: int = _size(10_000, "idle sockets")
    spectators: int = _size(1000, "spectators of one match")
    samples: int = _size(200, "timings of each request, and of early and late moves")


TINY = Sizes(
    repeats=1,
    seconds=0.3,
    matches=3,
    moves=12,
    whole_tables=1,
    splendor_moves=6,
    tables=3,
    pace=0.1,
    paced_moves=2,
    long_match=40,
    stored_matches=30,
    ledger_rows=300,
    sockets=20,
    spectators=5,
    samples=10,
)
