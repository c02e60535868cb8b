"""The phrases: those that ship with the game, and the provider that draws one for a table."""

from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Literal

from msgspec import Struct

from parlour import InvalidSetup, Supply, Text
from parlour.games.hangman.letters import fold

Tier = Literal["short", "medium", "long"]

SHORTEST, LONGEST = 8, 200

_NONE_LEFT = {
    "short": Text("This room has no short phrases. Try another length."),
    "medium": Text("This room has no medium phrases. Try another length."),
    "long": Text("This room has no long phrases. Try another length."),
}


class Phrase(Struct, frozen=True):
    """A `Phrase` is one stored phrase. Its collection is named for its tier."""

    text: str
    format: Literal[1] = 1

    @property
    def tier(self) -> Tier:
        return "short" if len(self.text) <= 20 else "medium" if len(self.text) <= 40 else "long"

    @property
    def key(self) -> str:
        """The key that it is stored by. Phrases that one solution solves share it."""
        return blake2b(fold(self.text).encode(), digest_size=10).hexdigest()


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """These are the host's settings for hangman."""

    starter_bank: bool = True
    """False plays only the phrases that the host has imported."""
    extra_keys: str = ""
    """More letters for the keys on screen, beside those of the phrase's script."""


@cache
def starter_bank(tier: Tier) -> dict[str, Phrase]:
    lines = Path(__file__).with_name("phrases.txt").read_text("utf-8").splitlines()
    phrases = [Phrase(line) for line in lines if line and not line.startswith("#")]
    return {phrase.key: phrase for phrase in phrases if phrase.tier == tier}


async def provide(supply: Supply) -> dict[str, object]:
    tier, settings = supply.options.tier, supply.settings
    built_in = starter_bank(tier) if settings.starter_bank else None
    drawn = list((await supply.draw(tier, 1, Phrase, built_in)).values())
    if not drawn:
        raise InvalidSetup("empty_bank", _NONE_LEFT[tier])
    return {
        "phrase": drawn[0].text,
        "rake_percent": supply.rake_percent,
        "max_payout": supply.max_payout,
        "extra_keys": settings.extra_keys,
        "forgive_slips": True,
        "all_scripts": True,
    }
