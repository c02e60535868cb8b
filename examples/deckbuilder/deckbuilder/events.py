"""What everyone at the table sees happen, and how the log says it."""

from collections.abc import Mapping

from parlour import Event


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}" if number == 1 else f"{number} {thing}s"


class NightFell(Event):
    night: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"Night {self.night} begins."


class Staged(Event):
    seat: int
    act: str

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} stages the {self.act}."


class WonFans(Event):
    seat: int
    fans: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} wins {counted(self.fans, 'fan')}."


class Discarded(Event):
    seat: int
    cards: list[str]

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} discards {', '.join(self.cards)}."


class Dismissed(Event):
    seat: int
    cards: list[str]

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} dismisses {', '.join(self.cards)} for good."


class Climbed(Event):
    seat: int
    cards: list[str]
    fell: bool

    def sentence(self, names: Mapping[int, str]) -> str:
        outcome = "falls into the net" if self.fell else "gets across"
        return f"{names[self.seat]} turns up {', '.join(self.cards) or 'nothing'}, and {outcome}."


class Guarded(Event):
    seat: int
    against: str

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} sends the Strongman to see off the {self.against}."


class Heckled(Event):
    seat: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} is landed with a Heckler."


class PassedTheHat(Event):
    seat: int
    coins: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} passes the hat, and has {counted(self.coins, 'coin')} to spend."


class Hired(Event):
    seat: int
    act: str

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} hires the {self.act}."


class PutUpPosters(Event):
    seat: int
    fans: int

    def sentence(self, names: Mapping[int, str]) -> str:
        return f"{names[self.seat]} puts up posters, which win {counted(self.fans, 'fan')}."
