"""Reads a question file for a quiz set, and writes a set as a sheet that reads back the same."""

from collections.abc import Container, Sequence

from parlour import Text
from parlour.games.trivia.bank import Question
from parlour.games.trivia.importing.columns import OWN_START
from parlour.games.trivia.importing.files import read_file
from parlour.games.trivia.importing.questions import Found, quoted
from parlour.plugin.content import Refusal, Unreadable, Upload, workbook

MOST_ROWS, MOST_CELLS = 10_000, 200_000
"""Anyone may upload a set, so its file must be much smaller than one for the bank."""

_FEWEST_OPTIONS = 4
_REFUSALS_QUOTED = 10
_POINTS = ("none", "", "double")
_DETAILS = (
    *("explanation", "seconds", "points", "picture", "picture description"),
    *("keep order", "category", "source"),
)


def read_questions(
    upload: Upload, pictures: Container[str] | None = None
) -> tuple[list[Question], list[Refusal]]:
    """Returns a file's questions in its own order, and the rows that were refused.

    A question's `picture` is the name that its row gives. If you pass the names of the `pictures`
    that came with the file, a row that needs any other is refused. Afterwards, `upload.notes` says
    what else the host should know.

    Raises `Ambiguous` if the file can be read in several ways: ask the host, and call again with
    their answer in `upload.choices`. Raises `Unreadable` if it gives no question at all.
    """
    upload.most_rows, upload.most_cells = MOST_ROWS, MOST_CELLS
    questions, refused = [], []
    for row in read_file(upload):
        if not isinstance(row, Found):
            refused.append(row)
        elif (name := row.question.picture) and pictures is not None and name not in pictures:
            reason = Text("its picture {name} did not come with it", name=quoted(name))
            refused.append(Refusal(row.place, reason))
        else:
            questions.append(row.question)
    if not questions:
        cause = Text("No row of it can be used.") if refused else Text("It has no questions.")
        first = (each.words for each in refused[:_REFUSALS_QUOTED])
        raise Unreadable(Text.joined([cause, *first, *upload.notes], "\n"))
    return questions, refused


def write_questions(questions: Sequence[Question]) -> bytes:
    """Gives an `.xlsx` workbook of text cells, from which `read_questions` gets the same again."""
    width = max([_FEWEST_OPTIONS, *(len(each.answers) for each in questions)])
    rows = [[*OWN_START, *(f"option {number + 1}" for number in range(width)), *_DETAILS]]
    for each in questions:
        right = ",".join(str(at + 1) for at in (each.correct, *each.also_correct))
        rows.append(
            [
                *(each.text, "typed" if each.typed else "choice", "" if each.typed else right),
                *(*each.answers, *[""] * (width - len(each.answers))),
                *(each.explanation, str(each.seconds or ""), _POINTS[each.weight]),
                *(each.picture, each.picture_description, "yes" if each.keeps_order else ""),
                *(each.category, each.source),
            ]
        )
    return workbook({"Questions": rows})
