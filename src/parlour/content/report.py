"""An import's report says what it did, or what it would do."""

import secrets
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from parlour.content.rows import Entry, Refusal, Rows
from parlour.content.text_cleanup import line_of
from parlour.hall.plugins.house import House

EXAMPLES = 5


@dataclass
class ImportReport:
    """An `ImportReport` counts each row once: as added, corrected, repeated or refused.

    Make one yourself for rows that come from no file, and print it for the report.
    """

    added: Counter[str] = field(default_factory=Counter)
    """How many items are new, by collection."""
    repeated: int = 0
    """How many were stored already."""
    refused: list[Refusal] = field(default_factory=list)
    """The rows that were left out."""
    corrected: list[str] = field(default_factory=list)
    """What changed in each item that was corrected."""
    facts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    first: list[Entry] = field(default_factory=list)
    """A few rows as they were read."""
    more: int = 0
    """How many other rows were read."""
    is_change: bool = False
    """Whether there is anything to store, if only a known file's new name or order."""
    notice: str = ""
    """Who can meet what is stored."""
    name: str = "a command"
    """Where the rows came from."""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    left: dict[str, dict[str, Mapping[str, str]]] = field(default_factory=dict)
    """Stored items that the host may want gone: by the reason, each one's key and cells."""

    async def store(self, house: House, rows: Rows) -> None:
        """Stores rows, 500 to a commit. All that one report stores is undone together."""
        self.refused += [row for row in rows if isinstance(row, Refusal)]
        entries = [(*row, None) for row in rows if isinstance(row, Entry)]
        added = await house.content.store(self.id, self.name, entries)
        self.added += added
        self.repeated += len(entries) - added.total()

    @property
    def counts(self) -> str:
        corrected = f" corrected {len(self.corrected)}," if self.corrected else ""
        rest = f"already had {self.repeated}, refused {len(self.refused)}"
        return f"Added {self.added.total()},{corrected} {rest}."

    def __str__(self) -> str:
        lines = [*map(str, self.refused), self.counts]
        lines += [f"  {name}: {count}" for name, count in sorted(self.added.items())]
        lines += [f"Corrected {each}" for each in self.corrected]
        lines += [f"{label}: {fact}" for label, fact in self.facts.items()]
        lines += filter(None, [*self.notes, self.notice])
        for heading, items in self.left.items():
            lines.append(f"{heading}:")
            lines += [f"  {key}  {line_of(items[key])}" for key in [*items][:EXAMPLES]]
            if len(items) > EXAMPLES:
                lines.append(f"  and {len(items) - EXAMPLES:,} more")
        return "\n".join(lines)
