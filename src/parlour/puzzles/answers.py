"""Judges a guess against a puzzle's answers."""

from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Annotated

from msgspec import Meta, Struct

from parlour import Text
from parlour.puzzles.errors import Fault, InvalidAnswer, InvalidScenario
from parlour.puzzles.normalizer import Normalizer
from parlour.puzzles.shapes import KEEP_PUNCTUATION, is_unicode, path_to, quoted, shape_faults

MAX_ANSWER_LENGTH = 200
"""The most characters that a guess may have: 200."""

Answer = Annotated[str, Meta(min_length=1, max_length=MAX_ANSWER_LENGTH)]
ReplyText = Annotated[str, Meta(min_length=1, max_length=2000)]
Answers = Annotated[
    tuple[Answer, ...], Meta(max_length=10, description="Each of these solves the puzzle.")
]
Partials = Annotated[
    dict[Answer, ReplyText],
    Meta(max_length=20, description="Guesses that are nearly right, each with your reply."),
]

_DEFAULT_NORMALIZER = Normalizer()


class Outcome(StrEnum):
    """An `Outcome` is what became of a guess. Each equals its string."""

    CORRECT = "correct"
    """The guess solves the puzzle."""
    PARTIAL = "partial"
    """The guess is nearly right, and has a message."""
    WRONG = "wrong"
    """The guess is neither."""
    THROTTLED = "throttled"
    """The team has guessed too often, so this guess was not checked."""


class Judgement(Struct, frozen=True):
    """A `Judgement` says how good a guess is."""

    outcome: Outcome
    """Whether it is correct, partial or wrong."""
    message: str | None = None
    """What to tell a team whose guess is partial."""


class AnswerKey:
    """An `AnswerKey` judges guesses. Its repr shows no answer, so that none reaches a log.

    It raises `InvalidScenario` if normalising empties an entry, or makes a partial equal to any
    other entry.

    >>> key = AnswerKey(["Łódź"], {"Poland": "Which city?"})
    >>> key.check("lodz").outcome == "correct", key.check("poland").message
    (True, 'Which city?')

    Args:
        answers: The right answers.
        partials: For each guess that is nearly right, the message that it gets.
        normalizer: What counts when a guess is compared.
    """

    def __init__(
        self,
        answers: Sequence[str],
        partials: Mapping[str, str] | None = None,
        normalizer: Normalizer = _DEFAULT_NORMALIZER,
    ) -> None:
        partials = {} if partials is None else partials
        self.normalizer = normalizer
        self._known: dict[str, Judgement] = {}
        faults = [
            *shape_faults(answers, Answers, "$.answers", built=True),
            *shape_faults(partials, Partials, "$.partials", built=True),
        ] or list(self._learn(answers, partials))
        if faults:
            raise InvalidScenario(*faults)

    def check(self, text: str) -> Judgement:
        """Returns the `Judgement` of a guess, or raises `InvalidAnswer`."""
        return self._known.get(read_guess(text, self.normalizer), Judgement(Outcome.WRONG))

    def _learn(self, answers: Sequence[str], partials: Mapping[str, str]) -> Iterator[Fault]:
        if not answers:
            yield Fault("$.answers", Text("Give at least one answer."))
        entries = [
            *((f"$.answers[{index}]", text, None) for index, text in enumerate(answers)),
            *((path_to("$.partials", text), text, reply) for text, reply in partials.items()),
        ]
        spelt: dict[str, str] = {}
        for path, text, reply in entries:
            form = self.normalizer(text)
            if not form:
                yield Fault(
                    path,
                    Text(
                        "Nothing is left of {emptied} once it is normalised. To keep emoji and "
                        "symbols, give the puzzle {setting}.",
                        emptied=quoted(text),
                        setting=KEEP_PUNCTUATION,
                    ),
                )
            elif form not in self._known:
                outcome = Outcome.CORRECT if reply is None else Outcome.PARTIAL
                self._known[form] = Judgement(outcome, reply)
                spelt[form] = text
            elif reply is not None:
                yield Fault(path, _same_as(quoted(spelt[form]), self._known[form].outcome))


def _same_as(other: str, outcome: Outcome) -> Text:
    if outcome == Outcome.CORRECT:
        return Text("Once normalised, this partial is the same as the answer {other}.", other=other)
    return Text("Once normalised, this partial is the same as the partial {other}.", other=other)


def read_guess(text: str, normalizer: Normalizer) -> str:
    if len(text) > MAX_ANSWER_LENGTH:
        raise InvalidAnswer(f"A guess can have up to {MAX_ANSWER_LENGTH} characters.")
    if not is_unicode(text):
        raise InvalidAnswer(Text("That guess holds a broken character. Type it again."))
    if form := normalizer(text):
        return form
    raise InvalidAnswer(Text("A guess needs at least one letter or digit."))
