"""What everyone at the table sees happen, and how the log says it."""

from collections.abc import Mapping
from typing import Literal

from parlour import Event

from .cards import Card

Names = Mapping[int, str]


class HandBegan(Event):
    number: int
    dealer: int

    def sentence(self, names: Names) -> str:
        return f"Hand {self.number:,}: {names[self.dealer]} on the button"


class Acted(Event):
    seat: int
    did: Literal["posted", "folded", "checked", "called", "bet", "raised to"]
    chips: int = 0
    all_in: bool = False

    def sentence(self, names: Names) -> str:
        chips = f" {self.chips:,}" if self.chips else ""
        return f"{names[self.seat]} {self.did}{chips}{', all in' if self.all_in else ''}"


class Dealt(Event):
    street: str
    cards: list[Card]

    def sentence(self, names: Names) -> str:
        return f"The {self.street}: {' '.join(self.cards)}"


class Showed(Event):
    seat: int
    cards: list[Card]

    def sentence(self, names: Names) -> str:
        return f"{names[self.seat]} showed {' '.join(self.cards)}"


class Won(Event):
    seat: int
    chips: int
    pot: int
    """0 is the main pot, and the side pots follow."""
    holding: str | None

    def sentence(self, names: Names) -> str:
        where = " from a side pot" if self.pot else ""
        how = f" with {self.holding}" if self.holding else ""
        return f"{names[self.seat]} won {self.chips:,}{where}{how}"


class Seated(Event):
    seat: int
    did: Literal["sat down with", "bought", "left with", "sat out", "came back"]
    chips: int | None = None

    def sentence(self, names: Names) -> str:
        chips = "" if self.chips is None else f" {self.chips:,} chips"
        return f"{names[self.seat]} {self.did}{chips}"
