"""The one rule by which a file is read: it is imported only if it can be read in just one way.

A game's reader works out the rows under each value of a choice, and hands them all to
`one_reading`. That gives back the only reading that the whole file allows, or raises `Ambiguous`.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import NamedTuple, TypeVar

from parlour.content.rows import Refusal, Unreadable
from parlour.content.text_cleanup import line_of
from parlour.content.upload import Picker, Upload

T = TypeVar("T")

ROWS_SHOWN = 3


class Doubt(NamedTuple):
    """A `Doubt` is something that a file may leave open, and that the host settles by a choice."""

    choice: str
    """The name of the choice. Give your command a flag to match: `--answer-is` for `answer_is`."""
    cause: str
    """A sentence that says what is open."""
    meanings: Mapping[str, str]
    """What each value of the choice means, in words for a button."""


class Reading(NamedTuple):
    """A `Reading` is one way to read a file, as it is shown to the host."""

    choice: str
    """The name of the choice that selects it."""
    value: str
    """The value of that choice."""
    meaning: str
    """What the value means, in words for a button."""
    rows: list[Mapping[str, str] | Refusal]
    """The first rows on which the readings differ, by column."""

    @property
    def flag(self) -> str:
        return f"--{self.choice.replace('_', '-')} {self.value}"


class Ambiguous(Unreadable):
    """The file can be read in several ways, so the host must choose. Nothing has been stored.

    It is a kind of `Unreadable`. It has a `cause`, and either `readings` to choose among or a
    `picker` for the columns. Its text is for a terminal, and names the flags that settle it.
    """

    def __init__(
        self, cause: str, readings: Sequence[Reading] = (), picker: Picker | None = None
    ) -> None:
        self.cause, self.readings, self.picker = cause, readings, picker
        lines = [cause]
        for reading in readings:
            lines.append(f"With {reading.flag} ({reading.meaning}):")
            lines += [
                f"  {row if isinstance(row, Refusal) else line_of(row)}" for row in reading.rows
            ]
        if picker:
            lines += [
                f"  Column {number}: {' | '.join(filter(None, column.cells))}"
                for number, column in enumerate(picker.columns, 1)
                if any(column.cells)
            ]
            lines.append(f"Say which is which, by heading or number: --columns {picker.example}")
        super().__init__("\n".join(lines))


def one_reading(
    upload: Upload,
    doubt: Doubt,
    readings: Mapping[str, Sequence[T | Refusal]],
    cells: Callable[[T], Mapping[str, str]],
    *,
    stated: str = "",
    may_mix: Collection[str] = (),
    unproven: str = "",
) -> tuple[str, Sequence[T | Refusal]]:
    """Returns `(value, rows)` for the host's choice, or else for the only reading that fits.

    If the whole file allows several readings, it raises `Ambiguous`.

    Args:
        upload: The file.
        doubt: What the file may leave open.
        readings: The rows under each value of the choice. Each has the same rows in the same order,
            with a `Refusal` wherever it makes no sense of one.
        cells: `cells(row)` returns a row's text by column, to show to the host.
        stated: The value that the file's own format lays down, if any.
        may_mix: Readings that can share one file, so long as they disagree on no row.
        unproven: A reading that would fit almost any rows. It rules out no other, and it is never
            taken without asking. So put it in `readings` only if the file suggests it, or if the
            host has chosen it.
    """
    if chosen := upload.choices.get(doubt.choice):
        if chosen not in readings:
            values = ", ".join(doubt.meanings)
            raise Unreadable(f"The choice {doubt.choice} must be one of: {values}.")
        return chosen, readings[chosen]
    fits = {
        value: {at for at, row in enumerate(rows) if not isinstance(row, Refusal)}
        for value, rows in readings.items()
        if value != unproven
    }
    most = max(map(len, fits.values()))
    first = stated or next(iter(readings))
    if not most and unproven not in readings:
        return first, readings[first]
    likely = [value for value in (fits if most else [first]) if 2 * len(fits[value]) >= most]
    # A reading is ruled out by another that makes sense of all the same rows, and of more.
    allowed = [value for value in likely if not any(fits[value] < other for other in fits.values())]
    if stated in likely:
        allowed = [stated] if stated in allowed else [stated, *allowed]
    together = [_shared(rows) for rows in zip(*(readings[each] for each in allowed), strict=True)]
    agreed = [row for row in together if row is not None]
    is_one = all(fits[value] == fits[allowed[0]] for value in allowed) or {*allowed} <= {*may_mix}
    # A reading that fits only a few of the rows may fit those by chance.
    is_borne_out = 2 * sum(not isinstance(row, Refusal) for row in agreed) >= len(together)
    if unproven in readings:
        allowed.append(unproven)
    elif is_one and is_borne_out and len(agreed) == len(together):
        return allowed[0], agreed
    raise Ambiguous(doubt.cause, _shown(doubt, {each: readings[each] for each in allowed}, cells))


def _shared(rows: Sequence[T | Refusal]) -> T | Refusal | None:
    """Gives what several readings make of one row, or None if they make different things of it."""
    first, *others = [row for row in rows if not isinstance(row, Refusal)] or rows[:1]
    return first if all(row == first for row in others) else None


def _shown(
    doubt: Doubt,
    readings: Mapping[str, Sequence[T | Refusal]],
    cells: Callable[[T], Mapping[str, str]],
) -> list[Reading]:
    side_by_side = [*zip(*readings.values(), strict=True)]
    telling = [rows for rows in side_by_side if any(row != rows[0] for row in rows)]
    columns = zip(*(telling or side_by_side)[:ROWS_SHOWN], strict=True)
    return [
        Reading(
            doubt.choice,
            value,
            doubt.meanings[value],
            [row if isinstance(row, Refusal) else cells(row) for row in rows],
        )
        for value, rows in zip(readings, columns, strict=True)
    ]
