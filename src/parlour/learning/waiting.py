"""Ongoing waits, at which a seat may also do nothing, and which would take moves for ever."""

from collections.abc import Sequence

from msgspec import Struct

from parlour.engine import Move, Request

MOST_MOVES = 10
"""How many moves each seat may make at one ongoing wait before its time runs out."""


class Wait(Move, tag="(wait)"):
    """This is the action of a seat that does nothing for now. The rules never see it."""


WAIT = Wait()


class Patience(Struct):
    """A `Patience` keeps count of who has waited at a match's ongoing waits, and who has moved."""

    waited: set[int] = set()
    """The seats that have waited since the last move."""
    made: dict[int, tuple[list[int], int]] = {}
    """For each seat, when its requests opened, and how many moves it has made at them."""

    def note(self, seat: int, requests: Sequence[Request], move: Move) -> None:
        if type(move) is Wait:
            self.waited.add(seat)
        else:
            self.waited.clear()
            self.made[seat] = _openings(requests), self._made_at(seat, requests) + 1

    def is_done(self, seat: int, requests: Sequence[Request]) -> bool:
        """Whether a seat has nothing more to say until another moves, or time passes."""
        is_timed = any(each.deadline for each in requests)
        return seat in self.waited or (is_timed and self._made_at(seat, requests) >= MOST_MOVES)

    def _made_at(self, seat: int, requests: Sequence[Request]) -> int:
        openings, count = self.made.get(seat, ([], 0))
        return count if openings == _openings(requests) else 0


def may_wait(requests: Sequence[Request]) -> bool:
    return bool(requests) and all(each.ongoing for each in requests)


def _openings(requests: Sequence[Request]) -> list[int]:
    return [each.opened for each in requests]
