"""Says what must still be done to a question before it can be played."""

from collections.abc import Container, Iterator

from parlour.games.quiz.sets.written import LETTERS, Written
from parlour.games.trivia.limits import (
    LONGEST_ANSWER,
    LONGEST_EXPLANATION,
    LONGEST_QUESTION,
    MOST_TYPED_ANSWERS,
)


def to_do(written: Written, pictures: Container[str]) -> list[str]:
    """Gives a sentence for each thing to do. `pictures` has the names of the set's files."""
    tasks = [] if written.text else ["Write the question."]
    if written.kind == "typed":
        tasks += _for_typing(written)
    elif written.kind != "true_or_false":
        tasks += _for_choosing(written)
    elif not written.truth:
        tasks.append("Say whether it is true or false.")
    if written.picture and written.picture not in pictures:
        tasks.append(f"Add its picture, “{written.picture[:60]}”, or remove it.")
    description = written.picture_description if written.picture else ""
    return [
        *tasks,
        *_shorten("the question", written.text, LONGEST_QUESTION),
        *_shorten("the picture's description", description, LONGEST_QUESTION),
        *_shorten("the explanation", written.explanation, LONGEST_EXPLANATION),
        *_shorten("the topic", written.category, LONGEST_ANSWER),
        *_shorten("the source", written.source, LONGEST_ANSWER),
    ]


def _for_typing(written: Written) -> Iterator[str]:
    if not written.accepted:
        yield "Give an answer to accept."
    if len(written.accepted) > MOST_TYPED_ANSWERS:
        yield f"Accept up to {MOST_TYPED_ANSWERS} answers. It has {len(written.accepted):,}."
    yield from _shorten("an answer", max(written.accepted, key=len, default=""), LONGEST_ANSWER)


def _for_choosing(written: Written) -> Iterator[str]:
    choices, marked = written.choices, written.marked
    if len(choices) < 2:
        yield "Give at least two answers."
    if not marked:
        yield "Mark the right answer." if written.kind == "one" else "Tick the right answers."
    elif written.kind == "several" and len(marked) == 1:
        yield "Tick a second right answer, or choose “One right answer”."
    for letter in marked:
        if letter not in choices:
            yield f"Answer {letter} is marked as right, but it is empty."
    letter_of: dict[str, str] = {}
    for letter, text in choices.items():
        if (first := letter_of.setdefault(text, letter)) != letter:
            yield f"Answers {first} and {letter} are the same. Change one of them."
        yield from _shorten(f"answer {letter}", text, LONGEST_ANSWER)
    # The room sees no empty answer, so the letters after it would each move up.
    if not LETTERS.startswith("".join(choices)) and written.speaks_of_letters:
        yield "An answer names others by their letters, so leave no empty answer between them."


def _shorten(what: str, text: str, longest: int) -> Iterator[str]:
    if len(text) > longest:
        yield f"Shorten {what} to {longest:,} characters. It has {len(text):,}."
