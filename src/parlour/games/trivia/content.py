"""How questions are read from a host's file, shown, and known again when they are corrected."""

from collections.abc import Hashable

from parlour import Text
from parlour.games.trivia.bank import Question
from parlour.games.trivia.importing import columns
from parlour.games.trivia.importing.files import read_file
from parlour.games.trivia.importing.for_the_bank import TIERS, entries_of
from parlour.games.trivia.importing.keys import ANSWER_IS
from parlour.games.trivia.importing.questions import is_about_markup
from parlour.plugin.content import (
    Choice,
    Content,
    Entry,
    Likeness,
    Rows,
    Upload,
    is_respelling,
    unescaped,
)

BANK_IS_PUBLIC = Text(
    "Anyone here can meet these questions and see their answers, on the ladder or at a quiz night. "
    "A quiz of your own, such as a test, belongs in a private set, at /quiz/sets."
)


def read(upload: Upload) -> Rows:
    rows = entries_of(read_file(upload), upload)
    questions: list[Question] = [row.item for row in rows if isinstance(row, Entry)]
    if count := sum(len(each.answers) == 2 for each in questions):
        upload.notes.append(
            Text(
                "With only two answers, which the ladder plays only with true_or_false: {n:,}.",
                n=count,
            )
        )
    return rows


def cells(entry: Entry) -> dict[str, str]:
    question: Question = entry.item
    wrong = [each for at, each in enumerate(question.answers) if at != question.correct]
    row = {
        "difficulty": entry.collection.partition("-")[0],
        "category": question.category,
        "question": question.text,
        "correct": _right(question),
        **{f"wrong{number}": answer for number, answer in enumerate(wrong, 1)},
    }
    details = {
        "source": question.source,
        "explanation": question.explanation,
        "seconds": str(question.seconds or ""),
    }
    row |= {name: text for name, text in details.items() if text}
    if "&" in "".join(row.values()) and not is_about_markup(question.text):
        # An import would decode what only looks like an entity.
        return {k: v if unescaped(v) == v else v.replace("&", "&amp;") for k, v in row.items()}
    return row


def clues(question: Question) -> list[Hashable]:
    text, right = question.text.casefold(), _right(question).casefold()
    words = text.split() or [""]
    others = frozenset(question.answers) - {_right(question)}
    return [text, (right, words[0], ""), (right, "", words[-1]), (others, len(words))]


def likeness(new: Question, old: Question) -> Likeness:
    ours, theirs = ({*map(str.casefold, each.answers)} for each in (new, old))
    changed = max(len(ours - theirs), len(theirs - ours))
    same_right = _right(new).casefold() == _right(old).casefold()
    if new.text.casefold() == old.text.casefold():
        if new.source == old.source and changed <= (1 if same_right else 0):
            return Likeness.CERTAIN
        return Likeness.LIKELY if same_right or 2 * changed <= len(ours) else Likeness.SAME_WORDS
    # "Capital of Austria?" is not "Capital of Australia?", and their right answers say so.
    is_alike = same_right or (changed == 1 and is_respelling(_right(new), _right(old)))
    is_alike = is_alike and changed <= 1 and is_respelling(new.text, old.text)
    return Likeness.LIKELY if is_alike else Likeness.NONE


def _right(question: Question) -> str:
    return question.answers[question.correct]


content = Content(
    kind=Question,
    read=read,
    cells=cells,
    columns=columns.HEADER.split(","),
    clues=clues,
    likeness=likeness,
    choices={
        "tier": Choice(Text("Difficulty, where a row has none"), [*TIERS]),
        "answer_is": Choice(Text("How the right answer is given"), [*ANSWER_IS.meanings]),
    },
    headline="question",
    noun=Text("questions"),
    hint=Text(
        "A CSV or .xlsx sheet, as from Kahoot, Blooket or Quizizz; JSON; or Aiken text. "
        "The plainest columns are difficulty, question, correct, wrong1, wrong2 and wrong3."
    ),
    notice=BANK_IS_PUBLIC,
)
