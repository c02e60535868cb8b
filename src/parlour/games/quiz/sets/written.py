"""`Written` is a question as its author has left it in the editor, whether finished or not."""

from collections.abc import Mapping
from typing import Any, Self

import msgspec
from msgspec import Struct

from parlour.games.quiz.kinds import Kind
from parlour.games.trivia import Question, limits
from parlour.games.trivia.ordering import labels_needed

LETTERS = "ABCDEF"
_TRUTHS = ("True", "False")


class Written(Struct, frozen=True, omit_defaults=True):
    """These are the fields of one part of a set's draft.

    Each kind of question has fields of its own, so a change of kind loses no word. Each answer is
    a field too, so two tabs can edit different answers without a clash.
    """

    kind: Kind
    text: str = ""
    answer_a: str = ""
    answer_b: str = ""
    answer_c: str = ""
    answer_d: str = ""
    answer_e: str = ""
    answer_f: str = ""
    right: str = ""
    """The letter of the right answer, where there is one."""
    ticked: tuple[str, ...] = ()
    """The letters of the right answers, where there are several."""
    keeps_order: bool = False
    truth: str = ""
    """Whether the statement is "True" or "False"."""
    accepted: tuple[str, ...] = ()
    picture: str = ""
    picture_description: str = ""
    explanation: str = ""
    seconds: int | None = None
    points: str = ""
    """This is "double", "none", or empty for the usual points."""
    category: str = ""
    source: str = ""

    @classmethod
    def read(cls, fields: Mapping[str, Any]) -> Self:
        return msgspec.convert({"kind": "one", **fields}, cls)

    @property
    def fields(self) -> dict[str, Any]:
        """The fields that are filled in, as plain data."""
        return msgspec.json.decode(msgspec.json.encode(self), type=dict[str, Any])

    @classmethod
    def of(cls, question: Question) -> Self:
        """Gives an imported question as the editor would have written it."""
        answers = [_on_one_line(each) for each in question.answers]
        right = [LETTERS[at] for at in question.right_answers]
        own: dict[str, Any]
        if question.typed:
            own = {"kind": "typed", "accepted": answers}
        elif question.answers == _TRUTHS and question.keeps_order and len(right) == 1:
            own = {"kind": "true_or_false", "truth": answers[question.correct]}
        else:
            own = {"kind": "several", "ticked": right} if right[1:] else {"right": right[0]}
            own |= dict(zip(map(answer_field, LETTERS), answers, strict=False))
            own["keeps_order"] = question.keeps_order
        own |= {name: _on_one_line(getattr(question, name)) for name in TEXTS}
        own |= {"picture": question.picture, "seconds": question.seconds}
        return cls.read(own | {"points": ("none", "", "double")[question.weight]})

    @property
    def choices(self) -> dict[str, str]:
        """The answers to choose among that have been filled in, by their letters."""
        return {each: text for each in LETTERS if (text := getattr(self, answer_field(each)))}

    @property
    def marked(self) -> list[str]:
        """The letters of the answers that are marked as right."""
        marks = self.ticked if self.kind == "several" else (self.right,)
        return [each for each in LETTERS if each in marks]

    @property
    def speaks_of_letters(self) -> bool:
        """Whether an answer names others, as "Both A and B" does. They then keep their order."""
        return bool(
            labels_needed([each[: limits.LONGEST_ANSWER] for each in self.choices.values()])
        )

    def as_question(self) -> Question:
        """Gives the question to play. Only call this once nothing is left to do."""
        answers, right, keeps_order = self.accepted, [0], False
        if self.kind == "true_or_false":
            answers, right, keeps_order = _TRUTHS, [_TRUTHS.index(self.truth)], True
        elif self.kind != "typed":
            answers = (*self.choices.values(),)
            right = [[*self.choices].index(each) for each in self.marked]
            keeps_order = self.keeps_order or self.speaks_of_letters
        return Question(
            self.category,
            self.text,
            answers,
            right[0],
            self.source,
            also_correct=tuple(right[1:]),
            typed=self.kind == "typed",
            keeps_order=keeps_order,
            picture=self.picture,
            picture_description=self.picture_description if self.picture else "",
            explanation=self.explanation,
            seconds=self.seconds,
            weight=2 if self.points == "double" else 0 if self.points == "none" else 1,
        )


TEXTS = ("text", "picture_description", "explanation", "category", "source")
"""These are the texts that a question of any kind may have."""


def answer_field(letter: str) -> str:
    return f"answer_{letter.lower()}"


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
