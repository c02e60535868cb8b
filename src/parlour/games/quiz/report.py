"""The host's results have every player's answer to every question.

The state is copied at each move, so it does not keep that history. The match's log does, in one
secret event for each reveal.
"""

from typing import Any

import msgspec

from parlour import Event, Text
from parlour.games.quiz.kinds import Mark, marked
from parlour.games.quiz.state import Quiz

_MARKS: dict[Mark, str] = {
    "right": Text("Right"),
    "partly": Text("Partly right"),
    "wrong": Text("Wrong"),
    "none": Text("No answer"),
}
_TRUTHS = {"True": Text("True"), "False": Text("False")}


class Marked(Event):
    """This event says what each seat answered and scored. No player or table's host is sent it."""

    number: int
    text: str
    answers: tuple[str, ...]
    seats: list[tuple[int, str | tuple[int, ...], Mark, int]]
    """A row has a seat, its typed text or the indexes that it picked, its mark and its points."""


def marks_of(quiz: Quiz) -> Marked:
    """This gives the event for the question in hand."""
    question = quiz.question
    event = Marked(quiz.number, question.text, question.answers, [])
    for seat in quiz.standings:
        given = quiz.answers.get(seat)
        answer = (given.typed or given.picked) if given else ()
        event.seats.append((seat, answer, *marked(question, given)))
    return event


def report(events: list[dict[str, Any]]) -> dict[str, dict[int, object]]:
    """This gives three columns for each question that was scored: answer, mark and points."""
    columns: dict[str, dict[int, object]] = {}
    for event in (msgspec.convert(each, Marked) for each in events if each["type"] == "marked"):
        n, seats = event.number, event.seats
        columns[Text("Q{n}: {question}", n=n, question=event.text)] = {
            seat: _answer(given, event.answers) for seat, given, _, _ in seats
        }
        columns[Text("Q{n} mark", n=n)] = {seat: _MARKS[mark] for seat, _, mark, _ in seats}
        columns[Text("Q{n} points", n=n)] = {seat: points for seat, _, _, points in seats}
    return columns


def _answer(given: str | tuple[int, ...], answers: tuple[str, ...]) -> str:
    if isinstance(given, str):
        return given
    picked = "; ".join(answers[at] for at in given)
    return _TRUTHS.get(picked, picked) if {*answers} == {*_TRUTHS} else picked
