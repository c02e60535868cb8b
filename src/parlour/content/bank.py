"""One game's stored content, as its commands and the owners' page handle it."""

import asyncio
import csv
import heapq
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain

import msgspec

from parlour.content.corrections import EarlierImport, Plan, plan
from parlour.content.declaring import Content
from parlour.content.report import EXAMPLES, ImportReport
from parlour.content.rows import Entry, Refusal, Rows, Unreadable
from parlour.content.text_cleanup import line_of, tidy
from parlour.content.upload import Upload
from parlour.content.writing import workbook_in_slices
from parlour.engine import Text
from parlour.hall.meter.visits import in_slices
from parlour.hall.plugins.house import House
from parlour.store.content import files, standing_imports

_FORMULA = re.compile(r"\s*(?:[=@]|[+-](?![\d.,]*$))")
_THOUSANDTHS = re.compile(r"0\d\d")


def read_upload(content: Content, upload: Upload) -> Rows:
    """Returns the rows that a game reads in a file. Raises `Unreadable` if none can be used."""
    if content.read is None:
        raise Unreadable("This game reads no files.")
    rows = content.read(upload)
    if not any(isinstance(row, Entry) for row in rows):
        lines = ["No row of it can be used." if rows else f"It has no {content.noun}."]
        lines += map(str, rows[: 2 * EXAMPLES])
        lines += [f"{label}: {fact}" for label, fact in upload.facts.items()]
        lines += upload.notes
        raise Unreadable("\n".join(lines))
    return rows


class Bank:
    """A `Bank` searches, exports and adds to one game's stored content.

    With no `house`, it is the empty bank of a database that does not exist yet. The long work is
    done in slices or in a thread, so that a server's matches go on.
    """

    def __init__(self, content: Content, house: House | None) -> None:
        self._content, self._house = content, house

    async def entries(self, words: str = "") -> list[Entry]:
        """Returns the items that have all the words, whatever their case and accents, in order."""
        wanted = _folded(words).split()
        found: list[tuple[str, str, Entry]] = []  # It is a heap, since a sort has no slices.
        async for entry in in_slices((await self._stored()).values()):
            text = _folded(" ".join([entry.collection, *self._content.cells(entry).values()]))
            if all(word in text or word == entry.key for word in wanted):
                heapq.heappush(found, (text, entry.key, entry))
        return [heapq.heappop(found)[-1] async for _ in in_slices(range(len(found)))]

    async def take(self, upload: Upload, rows: Rows, *, dry_run: bool) -> ImportReport:
        stored = await self._stored()
        history = await self._house.content.history() if self._house else []
        sheets = [EarlierImport(each.name, {*each.keys}) for each in standing_imports(history)]
        entries = [row for row in rows if isinstance(row, Entry)]
        planned = await asyncio.to_thread(plan, self._content, upload.name, entries, stored, sheets)
        report = await asyncio.to_thread(self._report, upload, rows, planned, stored)
        is_relisted = files(history).get(upload.name) != [new.key for new, _ in planned.rows]
        report.is_change = bool(report.added or report.corrected or is_relisted)
        if report.is_change and not (report.added or report.corrected):
            report.notes.append(
                Text("Every row is known, but the file's name or its order is new.")
            )
        if self._house and not dry_run and report.is_change:
            changes = [(*new, old and old.key) for new, old in planned.rows]
            # Counted again, since another import may have come in between.
            report.added = await self._house.content.store(report.id, upload.name, changes, "sheet")
        report.repeated = len(entries) - report.added.total() - len(report.corrected)
        return report

    async def export(self, entries: Sequence[Entry]) -> str:
        if self._content.write is not None:
            return await asyncio.to_thread(self._content.write, entries)
        text = io.StringIO()
        plain = csv.writer(text, lineterminator="\n")
        quoting = csv.writer(text, lineterminator="\n", quoting=csv.QUOTE_ALL)
        async for row in in_slices(await self._table(entries)):
            # Without quotes, the cells 5 and 007 could be the one number 5,007.
            writer = quoting if any(map(_THOUSANDTHS.match, row)) else plain
            writer.writerow(map(_inert, row))
        return text.getvalue()

    async def export_workbook(self, entries: Sequence[Entry]) -> bytes:
        """Returns an `.xlsx` file of text cells, in which a spreadsheet leaves "007" as it is."""
        return await workbook_in_slices({"Content": await self._table(entries)})

    async def _table(self, entries: Sequence[Entry]) -> Iterator[list[str]]:
        rows, columns = [], dict.fromkeys(self._content.columns)
        async for entry in in_slices(entries):
            rows.append(row := self._content.cells(entry))
            columns |= dict.fromkeys(row)
        return chain([[*columns]], ([row.get(name, "") for name in columns] for row in rows))

    def line(self, entry: Entry) -> str:
        return line_of(self._content.cells(entry))

    async def _stored(self) -> dict[str, Entry]:
        rows = await self._house.content.items() if self._house else []
        decode = msgspec.json.Decoder(self._content.kind).decode
        return {
            key: Entry(collection, key, decode(body))
            async for collection, key, body in in_slices(rows)
        }

    def _report(
        self, upload: Upload, rows: Rows, planned: Plan, stored: Mapping[str, Entry]
    ) -> ImportReport:
        report = ImportReport(facts=dict(upload.facts), notes=list(upload.notes))
        report.notice = self._content.notice
        report.refused = [row for row in rows if isinstance(row, Refusal)]
        for new, old in planned.rows:
            if old is not None:
                report.corrected.append(
                    Text(
                        "{item} (was {before})",
                        item=self.line(new),
                        before=self._difference(old, new),
                    )
                )
            elif new.key not in stored:
                report.added[new.collection] += 1
        # A wrong encoding shows only in a row that is not plain ASCII.
        read = [new for new, _ in planned.rows]
        telling = next((new for new in read if not self.line(new).isascii()), read[0])
        report.first = read[:EXAMPLES] + [telling] * (telling not in read[:EXAMPLES])
        report.more = len(read) - len(report.first)
        report.facts["As read"] = self.line(telling)
        alike = Text("Like a row of this file, but from another sheet, and so left in play")
        gone = Text("No longer in this sheet, but in play until removed")
        for heading, left in ((alike, planned.rivals), (gone, planned.dropped)):
            if left:
                report.left[heading] = {entry.key: self._content.cells(entry) for entry in left}
        return report

    def _difference(self, old: Entry, new: Entry) -> str:
        before, after = self._content.cells(old), self._content.cells(new)
        changed = [name for name in {**before, **after} if before.get(name) != after.get(name)]
        parts = [f"{name}: {tidy(before.get(name, '')) or 'empty'}" for name in changed]
        return "; ".join(parts) or f"in {old.collection}"


def _inert(cell: str) -> str:
    """Puts an unseen character before a cell that would run as a formula. `tidy` removes it."""
    return f"\N{WORD JOINER}{cell}" if _FORMULA.match(cell) else cell


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    apart = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in apart if not unicodedata.combining(char))
