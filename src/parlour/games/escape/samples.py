"""Candidate moves. The rules' checks decide which of them are legal."""

from parlour.games.escape.messages import Guess, Hint, Open, PushHint, Skip
from parlour.games.escape.room import Room


def next_hints(room: Room, seat: int) -> list[Hint]:
    return [Hint(each, room.progress.tier(each) + 1) for each in room.scenario.order()]


def next_pushes(room: Room, seat: int) -> list[PushHint]:
    return [PushHint(each.puzzle, each.tier) for each in next_hints(room, seat)]


def ways_through(room: Room, seat: int) -> list[Open | Skip]:
    return [kind(each) for each in room.scenario.order() for kind in (Open, Skip)]


def guesses(room: Room, seat: int) -> list[Guess]:
    """None is taken from the answers, so no list of moves can ever give one away."""
    return [Guess(each, text) for each in room.scenario.order() for text in ("open sesame", "?")]
