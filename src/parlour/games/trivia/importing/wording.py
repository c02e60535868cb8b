"""These messages each name a part of a question. Each is whole, so that it can be translated."""

from collections.abc import Sequence

from parlour import Text
from parlour.games.trivia.limits import LONGEST_EXPLANATION, LONGEST_TIME, SHORTEST_TIME

EMPTY = {
    "question": Text("the question is empty"),
    "right answer": Text("the right answer is empty"),
    "wrong answer": Text("the wrong answer is empty"),
}

MISSING_OR_TWICE = {
    "no question": (
        Text('It has no column for the question, such as "question".'),
        Text('it has no column for the question, such as "question"'),
    ),
    "no correct": (
        Text('It has no column for the right answer, such as "correct".'),
        Text('it has no column for the right answer, such as "correct"'),
    ),
    "no others": (
        Text('It has no column for the other answers, such as "wrong1" or "option A".'),
        Text('it has no column for the other answers, such as "wrong1" or "option A"'),
    ),
    "two correct": (
        Text("It has two columns that may hold the right answer."),
        Text("it has two columns that may hold the right answer"),
    ),
    "two question": (
        Text("It has two columns that may hold the question."),
        Text("it has two columns that may hold the question"),
    ),
    "two difficulty": (
        Text("It has two columns that may hold the difficulty."),
        Text("it has two columns that may hold the difficulty"),
    ),
    "two category": (
        Text("It has two columns that may hold the category."),
        Text("it has two columns that may hold the category"),
    ),
    "two source": (
        Text("It has two columns that may hold the source."),
        Text("it has two columns that may hold the source"),
    ),
}
"""Each fault of the columns is said of a whole file, or of one object in a JSON file."""


def too_long(part: str, **counts: int) -> Text:
    return {
        "question": Text("the question has {n:,} characters, and the most is {most}", **counts),
        "right answer": Text(
            "the right answer has {n:,} characters, and the most is {most}", **counts
        ),
        "wrong answer": Text(
            "the wrong answer has {n:,} characters, and the most is {most}", **counts
        ),
        "category": Text("the category has {n:,} characters, and the most is {most}", **counts),
        "source": Text("the source has {n:,} characters, and the most is {most}", **counts),
        "picture": Text("the picture has {n:,} characters, and the most is {most}", **counts),
        "picture description": Text(
            "the picture description has {n:,} characters, and the most is {most}", **counts
        ),
    }[part]


def left_out(part: str, places: Sequence[str]) -> Text:
    """Says from how many rows a part was dropped, and which is the first of them."""
    rows = {"n": len(places), "place": places[0]}
    return {
        "points": Text(
            "Left out, points that are not all 0, 1 or 2 (none, standard or double): {n:,}. "
            "The first is {place}.",
            **rows,
        ),
        "seconds": Text(
            "Left out, a time that is not {least} to {most} seconds: {n:,}. The first is {place}.",
            least=SHORTEST_TIME,
            most=LONGEST_TIME,
            **rows,
        ),
        "explanation": Text(
            "Left out, an explanation of over {most:,} characters: {n:,}. The first is {place}.",
            most=LONGEST_EXPLANATION,
            **rows,
        ),
    }[part]
