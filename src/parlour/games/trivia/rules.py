"""The trivia ladder: each right answer multiplies the stake, and a wrong or late one loses it."""

from fractions import Fraction
from itertools import accumulate
from math import prod
from operator import mul
from pathlib import Path
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from parlour import Deal, Event, Game, Move, Payout, Result, Rng, State, ask, flow, pay_out, require
from parlour.games.trivia.bank import RUNGS, Credit, Question, Settings, Tier, provide, starter_bank
from parlour.games.trivia.ordering import lateness
from parlour.games.trivia.tiers import TERMS

Outcome = Literal["walked", "cleared", "wrong", "timeout", "resigned"]


class Options(Struct, frozen=True):
    tier: Annotated[
        Tier,
        Meta(title="Questions", description="A right answer pays up to ×1.3, ×1.55 or ×1.9."),
    ] = "easy"
    bet: Annotated[int, Meta(ge=1)] = 25


class House(Struct, frozen=True):
    """This is what the server supplies for one match."""

    rake_percent: Annotated[float, Meta(ge=0, le=100)] = 5.0
    ladder: Annotated[tuple[Question, ...], Meta(min_length=RUNGS)] | None = None
    max_payout: int | None = None
    keep_last: bool = False
    """Whether answers such as "All of the above" stay last. Older records lack this."""


class Answer(Move):
    choice: int


class Walk(Move):
    pass


class Card(Struct, frozen=True):
    """A question as the player sees it."""

    category: str
    text: str
    answers: tuple[str, ...]


class Ask(Event):
    rung: int
    question: Card
    credit: Credit | None


class Right(Event):
    choice: int
    correct: int
    step: float
    multiple: float


class Wrong(Event):
    choice: int
    correct: int


class Timeout(Event):
    correct: int


class Settle(Event):
    outcome: Outcome
    payout: int
    rake: int


class Ladder(State):
    """The `Ladder` is the state of one match: its questions, and how far the player has climbed."""

    questions: tuple[Question, ...]
    tier: Tier
    bet: int
    rake_percent: float
    steps: tuple[Fraction, ...] = ()
    """The factor by which each right answer so far has multiplied the stake."""
    choice: int | None = None
    """The latest answer to the question in hand."""
    outcome: Outcome | None = None
    paid: Payout = Payout(0, 0)
    max_payout: int | None = None

    @property
    def rung(self) -> int:
        return len(self.steps)

    @property
    def question(self) -> Question:
        return self.questions[min(self.rung, RUNGS - 1)]

    @property
    def card(self) -> Card:
        return Card(self.question.category, self.question.text, self.question.answers)

    @property
    def decided(self) -> bool:
        """Whether the right answer may be shown. Walking away from a question does not show it."""
        return self.outcome in ("cleared", "wrong", "timeout")

    @property
    def multiple(self) -> Fraction:
        return prod(self.steps, start=Fraction(1))

    def prize(self, multiple: Fraction) -> Payout:
        return pay_out(self.bet, multiple, self.rake_percent, self.max_payout)


def setup(deal: Deal[Options, House]) -> Ladder:
    tier, rng = deal.options.tier, deal.rng
    drawn = deal.house.ladder or rng.sample(list(starter_bank(tier).values()), RUNGS)
    bet, house = deal.options.bet, deal.house
    questions = tuple(shuffled(question, rng, house.keep_last) for question in drawn[:RUNGS])
    return Ladder(questions, tier, bet, house.rake_percent, max_payout=house.max_payout)


def shuffled(question: Question, rng: Rng, keep_last: bool = True) -> Question:
    """Returns the question with its answers in a new order, unless they are typed or must stay."""
    if question.typed or question.keeps_order:
        return question
    order = rng.shuffled(range(len(question.answers)))
    if keep_last:
        order.sort(key=lambda place: lateness(question.answers[place]))
    return replace(
        question,
        answers=tuple(question.answers[place] for place in order),
        correct=order.index(question.correct),
        also_correct=tuple(sorted(map(order.index, question.also_correct))),
    )


@flow
async def play(ladder: Ladder) -> Result:
    while ladder.rung < RUNGS:
        ladder.choice = None
        ladder.emit(Ask(ladder.rung, ladder.card, ladder.question.credit))
        asked_at = ladder.now
        move = await ask(
            "answer",
            0,
            Answer | Walk,
            options=lambda: [*map(Answer, range(len(ladder.question.answers))), Walk()],
            check=lambda move: check(ladder, move),
            timeout=TERMS[ladder.tier].limit,
        )
        correct = ladder.question.correct
        if move is None:
            ladder.emit(Timeout(correct))
            return settle(ladder, "timeout")
        if isinstance(move, Walk):
            return settle(ladder, "walked")
        ladder.choice = move.choice
        if move.choice != correct:
            ladder.emit(Wrong(move.choice, correct))
            return settle(ladder, "wrong")
        step = TERMS[ladder.tier].step(ladder.now - asked_at)
        ladder.steps += (step,)
        ladder.emit(Right(move.choice, correct, float(step), float(ladder.multiple)))
    return settle(ladder, "cleared")


def check(ladder: Ladder, move: Answer | Walk) -> None:
    if isinstance(move, Walk):
        require(ladder.rung, "nothing_banked", "Get one answer right before you walk away.")
    else:
        last = len(ladder.question.answers) - 1
        require(0 <= move.choice <= last, "bad_choice", f"The choice is a number from 0 to {last}.")


def settle(ladder: Ladder, outcome: Outcome) -> Result:
    ladder.outcome = outcome
    if outcome in ("walked", "cleared"):
        ladder.paid = ladder.prize(ladder.multiple)
    payout, rake = ladder.paid.payout, ladder.paid.rake
    ladder.emit(Settle(outcome, payout, rake))
    return Result([0] if payout else [], {0: payout}, rake)


def view(ladder: Ladder, seat: int | None) -> dict[str, object]:
    terms, outcome, paid = TERMS[ladder.tier], ladder.outcome, ladder.paid
    at_best = ladder.steps + (terms.at_once,) * (RUNGS - ladder.rung)
    return {
        "tier": ladder.tier,
        "bet": ladder.bet,
        "seconds": terms.limit.seconds,
        "step_range": (terms.at_once, terms.at_limit),
        "rung": ladder.rung,
        "question": ladder.card,
        "credit": ladder.question.credit,
        "choice": ladder.choice,
        "correct": ladder.question.correct if ladder.decided else None,
        "steps": ladder.steps,
        "multiple": ladder.multiple,
        "pays": paid.payout if outcome else ladder.prize(ladder.multiple).payout,
        "pays_by_rung": [ladder.prize(multiple).payout for multiple in accumulate(at_best, mul)],
        "outcome": outcome,
        "payout": paid.payout,
        "rake": paid.rake,
        "net": paid.payout - ladder.bet if outcome else 0,
    }


def resample(ladder: Ladder, seat: int, rng: Rng) -> None:
    """Imagines a ladder in which any answer could be right, and any questions could follow."""
    question = ladder.question
    if not ladder.decided:
        question = replace(question, correct=rng.randrange(len(question.answers)))
    shown = (*ladder.questions[: min(ladder.rung, RUNGS - 1)], question)
    later = rng.sample(list(starter_bank(ladder.tier).values()), RUNGS - len(shown))
    ladder.questions = (*shown, *(shuffled(each, rng) for each in later))


game = Game(
    "trivia",
    seats=1,
    options=Options,
    house=House,
    stake=lambda options: options.bet,
    setup=setup,
    play=play,
    view=view,
    resign=lambda ladder, seat: settle(ladder, "resigned"),
    resample=resample,
    provider=provide,
    unmet=lambda ladder: [question.key for question in ladder.questions[ladder.rung + 1 :]],
    settings=Settings,
    title="Trivia ladder",
    blurb="Twelve questions against the clock. Climb for more, or walk away with what you have.",
    board=Path(__file__).with_name("board.html"),
    plugin=".plugin:plugin",
)
