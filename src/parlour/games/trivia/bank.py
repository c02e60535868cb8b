"""The questions: those that ship with the game, and the provider that draws a ladder of them."""

import csv
from functools import cache
from hashlib import blake2b
from pathlib import Path
from typing import Literal, get_args

from msgspec import Struct

from parlour import InvalidSetup, Supply, Text

Tier = Literal["easy", "medium", "hard"]

RUNGS = 12


class Credit(Struct, frozen=True, omit_defaults=True):
    source: str
    url: str = ""
    licence: str = ""
    licence_url: str = ""


OPEN_TRIVIA_DB = Credit(
    "Open Trivia DB",
    "https://opentdb.com/",
    "CC BY-SA 4.0",
    "https://creativecommons.org/licenses/by-sa/4.0/",
)


class Question(Struct, frozen=True):
    """A question and its answers. The fields after `format` are for quiz night."""

    category: str
    text: str
    answers: tuple[str, ...]
    correct: int
    source: str = ""
    format: Literal[1] = 1
    also_correct: tuple[int, ...] = ()
    """The indexes of the other right answers, where there are several."""
    typed: bool = False
    """Whether players type their answer. `answers` then holds the accepted ones, and no others."""
    keeps_order: bool = False
    """Whether the answers must not be shuffled, as when one of them is "Both A and B"."""
    picture: str = ""
    """The name of the question's picture, among the files of its quiz set."""
    picture_description: str = ""
    explanation: str = ""
    """This text is shown with the right answer."""
    seconds: int | None = None
    """The time for this question. With None, it has the quiz's usual time."""
    weight: Literal[0, 1, 2] = 1
    """The points are multiplied by this."""

    def __post_init__(self) -> None:
        indexes = range(len(self.answers))
        has_enough = len(self.answers) >= (1 if self.typed else 2)
        if not has_enough or any(each not in indexes for each in self.right_answers):
            raise ValueError("a question needs two answers or more, and `correct` is one's index")

    @property
    def right_answers(self) -> tuple[int, ...]:
        """The indexes of all the right answers, in order."""
        return tuple(sorted({self.correct, *self.also_correct}))

    @property
    def key(self) -> str:
        """The key that it is stored by. Only its words and its right answer count."""
        words = f"{self.text}\n{self.answers[self.correct]}".casefold()
        return blake2b(words.encode(), digest_size=10).hexdigest()

    @property
    def credit(self) -> Credit | None:
        if self.source == OPEN_TRIVIA_DB.source:
            return OPEN_TRIVIA_DB
        return Credit(self.source) if self.source else None


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    """These are the host's settings for the trivia ladder."""

    starter_bank: bool = True
    """False plays only the questions that the host has imported."""
    true_or_false: bool = False
    """Whether to play questions with two answers. It is off, as a coin toss could pay ×1.9."""


def collection(tier: Tier, *, coin_toss: bool) -> str:
    """Returns the name of a tier's collection. Questions with two answers are kept apart."""
    return f"{tier}-true-or-false" if coin_toss else tier


COLLECTIONS = tuple(
    collection(tier, coin_toss=coin_toss) for tier in get_args(Tier) for coin_toss in (False, True)
)


@cache
def starter_bank(tier: Tier) -> dict[str, Question]:
    path = Path(__file__).with_name("questions") / f"{tier}.csv"
    _, *rows = csv.reader(path.read_text("utf-8").splitlines())
    questions = [Question(category, text, tuple(answers), 0) for category, text, *answers in rows]
    return {question.key: question for question in questions}


def starter_questions() -> dict[str, Question]:
    """Returns the questions that ship with the game, of every tier, by key."""
    return {key: each for tier in get_args(Tier) for key, each in starter_bank(tier).items()}


def _too_few(tier: Tier, n: int) -> Text:
    counts = {"n": n, "rungs": RUNGS}
    return {
        "easy": Text("This room has {n} easy questions, and a ladder needs {rungs}.", **counts),
        "medium": Text("This room has {n} medium questions, and a ladder needs {rungs}.", **counts),
        "hard": Text("This room has {n} hard questions, and a ladder needs {rungs}.", **counts),
    }[tier]


async def provide(supply: Supply) -> dict[str, object]:
    tier, settings = supply.options.tier, supply.settings
    collections = [collection(tier, coin_toss=False)]
    if settings.true_or_false:
        collections.append(collection(tier, coin_toss=True))
    built_in = starter_bank(tier) if settings.starter_bank else None
    drawn = await supply.draw(collections, RUNGS, Question, built_in)
    if len(drawn) < RUNGS:
        raise InvalidSetup("empty_bank", _too_few(tier, len(drawn)))
    return {
        "ladder": list(drawn.values()),
        "rake_percent": supply.rake_percent,
        "max_payout": supply.max_payout,
        "keep_last": True,
    }
