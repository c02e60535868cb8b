"""Each kind of question has its own way of checking and marking an answer."""

import unicodedata
from typing import Literal

from msgspec import Struct

from parlour import Text, require
from parlour.games.quiz.moves import Answer, AnswerSeveral, AnswerTyped, Pass, PlayerMove
from parlour.games.quiz.typed import is_right
from parlour.games.trivia import Question
from parlour.puzzles import MAX_ANSWER_LENGTH

Kind = Literal["one", "true_or_false", "several", "typed"]
Mark = Literal["right", "partly", "wrong", "none"]

_TOO_LONG = Text("An answer can have up to {n} characters.", n=MAX_ANSWER_LENGTH)


class Given(Struct, frozen=True):
    """This is one player's answer to the question in hand. For a pass, it has only `points`."""

    choice: int | None
    points: int
    """What the answer earns if it is wholly right."""
    ticked: tuple[int, ...] = ()
    typed: str = ""
    is_accepted: bool = False
    """Whether `typed` is right. It is kept because every view at the reveal counts these."""

    @property
    def picked(self) -> tuple[int, ...]:
        """The indexes of the answers that the player chose or ticked."""
        return self.ticked if self.choice is None else (self.choice,)


def kind_of(question: Question) -> Kind:
    if question.typed:
        return "typed"
    if question.also_correct:
        return "several"
    if len(question.answers) == 2 and {*map(str.lower, question.answers)} == {"true", "false"}:
        return "true_or_false"
    return "one"


def check_choice(question: Question, move: Answer) -> None:
    last = len(question.answers) - 1
    require(0 <= move.choice <= last, "bad_choice", f"The choice is a number from 0 to {last}.")


def check_text(typed: str) -> None:
    """This refuses text that is no answer at all. It does not tell a right one from a wrong one."""
    require(len(typed) <= MAX_ANSWER_LENGTH, "bad_text", _TOO_LONG)
    text = _on_one_line(typed)
    require(text, "bad_text", "Type an answer first.")
    is_whole = all(unicodedata.category(each) not in ("Cc", "Cs") for each in text)
    require(is_whole, "bad_text", "That answer holds a broken character. Type it again.")


def given_by(question: Question, move: PlayerMove, points: int) -> Given:
    match move:
        case Answer(choice):
            return Given(choice, points)
        case AnswerSeveral(choices):
            return Given(None, points, ticked=tuple(sorted(choices)))
        case AnswerTyped(text):
            typed = _on_one_line(text)
            return Given(None, points, (), typed, is_right(typed, question.answers))
        case Pass():
            return Given(None, points)


def marked(question: Question, given: Given | None) -> tuple[Mark, int]:
    """This gives an answer's mark, and the points that it earns.

    Each right tick earns an equal share of the points. One wrong tick loses them all, so ticking
    everything does not pay.
    """
    if given is None or not (given.picked or given.typed):
        return "none", 0
    if question.typed:
        return ("right", given.points) if given.is_accepted else ("wrong", 0)
    picked, right = given.picked, question.right_answers
    if picked == right:
        return "right", given.points
    if set(picked) <= set(right):
        return "partly", given.points * len(picked) // len(right)
    return "wrong", 0


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
