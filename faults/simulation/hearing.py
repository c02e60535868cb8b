"""The simulation's own account of who could hear each line of one table's chat."""

from collections.abc import Iterator
from dataclasses import dataclass

from parlour.hall.table.table import Table


@dataclass
class _Line:
    channel: str
    audience: frozenset[str]
    """The people who could hear it when it was said."""
    stayed: set[str]
    """Those of them who have been at the table ever since. They must still hear it."""


class Hearing:
    def __init__(self) -> None:
        self._lines: dict[str, _Line] = {}
        """By text, which is never the same twice."""

    def said(self, table: Table, speaker: str, channel: str, text: str) -> None:
        seats, audience = _seats_at(table), _present_at(table)
        if channel == "side":
            audience = {each for each in seats if seats[each] % 2 == seats[speaker] % 2}
        elif channel == "team":
            team = table.terms.sides[speaker].team
            audience = {each for each in seats if table.terms.sides[each].team == team}
        elif channel == "spectators":
            audience = set()  # Anyone without a seat may read it, whenever they come.
        self._lines[text] = _Line(channel, frozenset(audience), audience)

    def see_who_is_left(self, table: Table) -> None:
        for line in self._lines.values():
            line.stayed &= (
                _present_at(table) if line.channel == "table" else _seats_at(table).keys()
            )

    def problems_in(self, table: Table, listener: str, heard: list[str]) -> Iterator[str]:
        if heard != [text for text in self._lines if text in heard]:
            yield f"The chat of match {table.id} is not what was said, once each and in order."
        is_a_spectator = listener not in _seats_at(table)
        for text, line in self._lines.items():
            is_public = line.channel == "spectators" and is_a_spectator
            if text in heard and not (is_public or listener in line.audience):
                yield f"Overheard: {listener} got a line for {line.channel} in match {table.id}."
            if text not in heard and (is_public or listener in line.stayed):
                yield f"Unheard: {listener} missed a line for {line.channel} in match {table.id}."


def _seats_at(table: Table) -> dict[str, int]:
    seats = {seat.holder: number for number, seat in table.seats.items() if seat.holder}
    return {holder: seats[holder] for holder in seats if holder not in table.terms.removed}


def _present_at(table: Table) -> set[str]:
    return {*_seats_at(table), *filter(None, [table.terms.maker])}
