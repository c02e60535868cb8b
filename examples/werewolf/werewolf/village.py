"""The village: who is what, what they may say, and what is announced."""

from collections.abc import Mapping
from typing import Literal

from parlour import Event, Move, State

Role = Literal["werewolf", "seer", "villager"]
Side = Literal["werewolves", "village"]


class Village(State):
    roles: list[Role]
    living: list[int]
    seen: list[int] = []
    """Those at whom the seer has looked."""
    day: int = 0
    is_night: bool = True
    winner: Side | None = None

    @property
    def wolves(self) -> list[int]:
        return [seat for seat in self.living if self.roles[seat] == "werewolf"]

    @property
    def folk(self) -> list[int]:
        return [seat for seat in self.living if self.roles[seat] != "werewolf"]

    def side_of(self, seat: int) -> Side:
        return "werewolves" if self.roles[seat] == "werewolf" else "village"


class Point(Move):
    seat: int


class Vote(Move):
    seat: int


class Abstain(Move):
    pass


class Killed(Event):
    seat: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"Dawn breaks, and {names[self.seat]} is found dead."


class Saw(Event):
    seat: int
    side: Side

    def sentence(self, names: Mapping[int, str]) -> str:
        what = "a werewolf" if self.side == "werewolves" else "no werewolf"
        return f"You alone see that {names[self.seat]} is {what}."


class Voted(Event):
    seat: int
    against: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} votes against {names[self.against]}."


class Banished(Event):
    seat: int | None

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"The village banishes {'nobody' if self.seat is None else names[self.seat]}."
