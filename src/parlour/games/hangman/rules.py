"""Hangman for chips: six lives, and each miss takes a tenth off what a win pays."""

from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct

from parlour import (
    Deal,
    Event,
    Game,
    IllegalMove,
    Move,
    Payout,
    Result,
    Rng,
    State,
    Text,
    ask,
    flow,
    pay_out,
    require,
)
from parlour.games.hangman import letters, scripts
from parlour.games.hangman.bank import LONGEST, Settings, Tier, provide, starter_bank
from parlour.games.hangman.keyboards import keys_for, other_forms
from parlour.games.hangman.letters import KEYS, composed
from parlour.games.hangman.tiles import direction_of, lookalike, words_of

LIVES = 6
CLEAN_WIN = {"short": Fraction("2.6"), "medium": Fraction("2.0"), "long": Fraction("1.6")}

Outcome = Literal["solved", "filled", "hung", "resigned"]


class Lettering(Protocol):
    """A `Lettering` says what a letter is. It is `scripts`, or `letters` in older matches."""

    def is_letter(self, char: str) -> bool: ...
    def key_for(self, char: str) -> str: ...
    def keys_at(self, phrase: str) -> tuple[str, ...]: ...
    def fold(self, text: str) -> str: ...


class Options(Struct, frozen=True):
    tier: Annotated[
        Tier, Meta(title="Phrase", description="Short pays ×2.6, medium ×2 and long ×1.6.")
    ] = "medium"
    bet: Annotated[int, Meta(ge=1)] = 25


class House(Struct, frozen=True):
    """This is what the server supplies for one match."""

    rake_percent: Annotated[float, Meta(ge=0, le=100)] = 5.0
    phrase: Annotated[str, Meta(max_length=LONGEST)] | None = None
    extra_keys: str | None = None
    forgive_slips: bool = False
    """Whether a repeated or letterless solution is refused. Older records lack this."""
    max_payout: int | None = None
    all_scripts: bool | None = None
    """Whether to use `scripts`. None means yes, unless `extra_keys` marks an older record."""


class Letter(Move):
    letter: str


class Solve(Move):
    text: Annotated[str, Meta(max_length=5 * LONGEST)]


class Start(Event):
    masked: str


class Hit(Event):
    letter: str
    positions: tuple[int, ...]


class Miss(Event):
    letter: str | None = None
    attempt: str | None = None


class Attempted(Event, tag="solve"):
    attempt: str


class Settle(Event):
    outcome: Outcome
    phrase: str
    payout: int
    rake: int


class Gallows(State):
    """`Gallows` is the state of one match: the phrase, and what has been tried."""

    phrase: str
    tier: Tier
    bet: int
    rake_percent: float
    keys: str
    tried: list[str] = []
    attempts: list[str] = []
    """The wrong solutions."""
    misses: int = 0
    outcome: Outcome | None = None
    paid: Payout = Payout(0, 0)
    forgive_slips: bool = False
    max_payout: int | None = None
    all_scripts: bool = False

    @property
    def lettering(self) -> Lettering:
        return scripts if self.all_scripts else letters

    def positions(self, key: str) -> tuple[int, ...]:
        """Returns the places that a key is part of. A Korean syllable may also be guessed whole."""
        keys_at = self.lettering.keys_at(self.phrase)
        places = enumerate(zip(self.phrase, keys_at, strict=True))
        return tuple(place for place, (char, keys) in places if key in keys or key == char)

    @property
    def unturned(self) -> list[int]:
        """The places that no guess has turned over."""
        tried, keys_at = set(self.tried), self.lettering.keys_at(self.phrase)
        places = enumerate(zip(self.phrase, keys_at, strict=True))
        return [at for at, (char, keys) in places if not (tried.issuperset(keys) or char in tried)]

    @property
    def masked(self) -> str:
        hidden = set(() if self.outcome else self.unturned)
        return "".join("_" if place in hidden else char for place, char in enumerate(self.phrase))

    def is_solved_by(self, text: str) -> bool:
        forms = (scripts.fold, scripts.spelled_out) if self.all_scripts else (letters.fold,)
        return any(form(text) == form(self.phrase) for form in forms)

    def multiple(self, misses: int) -> Fraction:
        return max(CLEAN_WIN[self.tier] * (1 - Fraction(misses, 10)), Fraction(1))

    def prize(self, misses: int) -> Payout:
        return pay_out(self.bet, self.multiple(misses), self.rake_percent, self.max_payout)


def setup(deal: Deal[Options, House]) -> Gallows:
    tier, house = deal.options.tier, deal.house
    phrase = house.phrase
    if phrase is None:
        phrase = deal.rng.choice(list(starter_bank(tier).values())).text
    all_scripts = house.extra_keys is None if house.all_scripts is None else house.all_scripts
    phrase, extra = composed(phrase), composed(house.extra_keys or "")
    lettering: Lettering = scripts if all_scripts else letters
    require(lettering.fold(phrase), "bad_phrase", "A phrase needs at least one letter or digit.")
    if all_scripts:
        keys = keys_for(phrase, deal.rng) + "".join(scripts.keys_at(extra))
    else:
        keys = KEYS + letters.fold(extra)
    bet, rake = deal.options.bet, house.rake_percent
    return Gallows(
        phrase,
        tier,
        bet,
        rake,
        "".join(dict.fromkeys(keys)),
        forgive_slips=house.forgive_slips,
        max_payout=house.max_payout,
        all_scripts=all_scripts,
    )


@flow
async def play(gallows: Gallows) -> Result:
    gallows.emit(Start(gallows.masked))
    while gallows.misses < LIVES:
        guess = await ask(
            "guess",
            0,
            Letter | Solve,
            options=lambda: [Letter(key) for key in gallows.keys],
            check=lambda move: check(gallows, move),
            sample=[Solve("A stab in the dark")],
        )
        if isinstance(guess, Letter):
            try_letter(gallows, gallows.lettering.key_for(guess.letter.strip()))
            if not gallows.unturned:
                return settle(gallows, "filled")
        elif try_solution(gallows, guess.text.strip()):
            return settle(gallows, "solved")
    return settle(gallows, "hung")


def check(gallows: Gallows, guess: Letter | Solve) -> None:
    if isinstance(guess, Solve):
        check_solution(gallows, guess.text)
        return
    letter = composed(guess.letter.strip())
    require(gallows.lettering.is_letter(letter), "not_a_letter", "Guess one letter or digit.")
    key = gallows.lettering.key_for(letter)
    if key in gallows.tried:
        why = Text("You have already tried {letter}.", letter=key.upper())
        raise IllegalMove("already_tried", why)


def check_solution(gallows: Gallows, text: str) -> None:
    fold = gallows.lettering.fold
    attempt = fold(text) if gallows.forgive_slips else text.strip()
    require(attempt, "empty_solution", "Type the whole phrase to solve it.")
    is_repeat = gallows.forgive_slips and attempt in map(fold, gallows.attempts)
    is_repeat = is_repeat and not gallows.is_solved_by(text)
    require(not is_repeat, "already_tried", "You have already tried that solution.")


def try_letter(gallows: Gallows, key: str) -> None:
    gallows.tried.append(key)
    if positions := gallows.positions(key):
        gallows.emit(Hit(key, positions))
    else:
        gallows.misses += 1
        gallows.emit(Miss(letter=key))


def try_solution(gallows: Gallows, attempt: str) -> bool:
    gallows.emit(Attempted(attempt))
    if gallows.is_solved_by(attempt):
        return True
    # A wrong solution costs a life, or solving would be free.
    gallows.misses += 1
    gallows.attempts.append(attempt)
    gallows.emit(Miss(attempt=attempt))
    return False


def settle(gallows: Gallows, outcome: Outcome) -> Result:
    won = outcome in ("solved", "filled")
    gallows.outcome = outcome
    paid = gallows.paid = gallows.prize(gallows.misses) if won else Payout(0, 0)
    gallows.emit(Settle(outcome, gallows.phrase, paid.payout, paid.rake))
    return Result([0] if won else [], {0: paid.payout}, paid.rake)


def view(gallows: Gallows, seat: int | None) -> dict[str, object]:
    over, paid = gallows.outcome is not None, gallows.paid
    unturned, keys_at = gallows.unturned, gallows.lettering.keys_at(gallows.phrase)
    return {
        "tier": gallows.tier,
        "bet": gallows.bet,
        "masked": gallows.masked,
        "unturned": unturned,
        "direction": direction_of(gallows.phrase),
        "words": words_of(gallows.phrase, keys_at, unturned, gallows.tried, over),
        "keys": gallows.keys,
        "other_forms": other_forms(gallows.keys, gallows.lettering.key_for),
        "tried": gallows.tried,
        "wrong": [key for key in gallows.tried if not gallows.positions(key)],
        "attempts": gallows.attempts,
        "lives": LIVES - gallows.misses,
        "multiple": gallows.multiple(gallows.misses),
        "pays": paid.payout if over else gallows.prize(gallows.misses).payout,
        "pays_by_misses": [gallows.prize(misses).payout for misses in range(LIVES)],
        "outcome": gallows.outcome,
        "payout": paid.payout,
        "rake": paid.rake,
        "net": paid.payout - gallows.bet if over else 0,
    }


def resample(gallows: Gallows, seat: int, rng: Rng) -> None:
    """Imagines a phrase in which any untried letter could be on a hidden tile."""
    untried = [key for key in gallows.keys if key not in gallows.tried]
    if untried and not gallows.outcome:
        chars = list(gallows.phrase)
        for place in gallows.unturned:
            chars[place] = lookalike(chars[place], gallows.tried, untried, rng)
        gallows.phrase = "".join(chars)


game = Game(
    "hangman",
    seats=1,
    options=Options,
    house=House,
    stake=lambda options: options.bet,
    setup=setup,
    play=play,
    view=view,
    resign=lambda gallows, seat: settle(gallows, "resigned"),
    resample=resample,
    provider=provide,
    settings=Settings,
    blurb="Find the phrase before the sixth miss. The cleaner the win, the more it pays.",
    board=Path(__file__).with_name("board.html"),
    plugin=".plugin:plugin",
)
