"""Says what must still be done to a question before it can be played."""

from collections.abc import Container, Iterator

from parlour import Text
from parlour.games.quiz.sets.written import LETTERS, Written
from parlour.games.trivia.limits import (
    LONGEST_ANSWER,
    LONGEST_EXPLANATION,
    LONGEST_QUESTION,
    MOST_TYPED_ANSWERS,
)


def to_do(written: Written, pictures: Container[str]) -> list[str]:
    """Gives a sentence for each thing to do. `pictures` has the names of the set's files."""
    tasks: list[str] = [] if written.text else [Text("Write the question.")]
    if written.kind == "typed":
        tasks += _for_typing(written)
    elif written.kind != "true_or_false":
        tasks += _for_choosing(written)
    elif not written.truth:
        tasks.append(Text("Say whether it is true or false."))
    if written.picture and written.picture not in pictures:
        tasks.append(Text("Add its picture, “{name}”, or remove it.", name=written.picture[:60]))
    description = written.picture_description if written.picture else ""
    return [
        *tasks,
        *_shorten("text", written.text, LONGEST_QUESTION),
        *_shorten("description", description, LONGEST_QUESTION),
        *_shorten("explanation", written.explanation, LONGEST_EXPLANATION),
        *_shorten("category", written.category, LONGEST_ANSWER),
        *_shorten("source", written.source, LONGEST_ANSWER),
    ]


def _for_typing(written: Written) -> Iterator[str]:
    if not written.accepted:
        yield Text("Give an answer to accept.")
    if len(written.accepted) > MOST_TYPED_ANSWERS:
        yield Text(
            "Accept up to {most} answers. It has {n:,}.",
            most=MOST_TYPED_ANSWERS,
            n=len(written.accepted),
        )
    yield from _shorten("accepted", max(written.accepted, key=len, default=""), LONGEST_ANSWER)


def _for_choosing(written: Written) -> Iterator[str]:
    choices, marked = written.choices, written.marked
    if len(choices) < 2:
        yield Text("Give at least two answers.")
    if not marked:
        yield (
            Text("Mark the right answer.")
            if written.kind == "one"
            else Text("Tick the right answers.")
        )
    elif written.kind == "several" and len(marked) == 1:
        yield Text("Tick a second right answer, or choose “One right answer”.")
    for letter in marked:
        if letter not in choices:
            yield Text("Answer {letter} is marked as right, but it is empty.", letter=letter)
    letter_of: dict[str, str] = {}
    for letter, text in choices.items():
        if (first := letter_of.setdefault(text, letter)) != letter:
            yield Text(
                "Answers {first} and {second} are the same. Change one of them.",
                first=first,
                second=letter,
            )
        yield from _shorten("answer", text, LONGEST_ANSWER, letter)
    # The room sees no empty answer, so the letters after it would each move up.
    if not LETTERS.startswith("".join(choices)) and written.speaks_of_letters:
        yield Text(
            "An answer names others by their letters, so leave no empty answer between them."
        )


def _shorten(part: str, text: str, most: int, letter: str = "") -> Iterator[str]:
    if len(text) > most:
        task = {
            "text": Text("Shorten the question to {n:,} characters.", n=most),
            "description": Text("Shorten the picture's description to {n:,} characters.", n=most),
            "explanation": Text("Shorten the explanation to {n:,} characters.", n=most),
            "category": Text("Shorten the topic to {n:,} characters.", n=most),
            "source": Text("Shorten the source to {n:,} characters.", n=most),
            "accepted": Text("Shorten an answer to {n:,} characters.", n=most),
            "answer": Text("Shorten answer {letter} to {n:,} characters.", n=most, letter=letter),
        }[part]
        yield Text.joined([task, Text("It has {n:,}.", n=len(text))])
