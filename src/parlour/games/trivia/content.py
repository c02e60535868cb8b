"""How questions are read from a host's file, shown, and known again when they are corrected."""

from collections.abc import Hashable

from parlour.games.trivia.bank import Question
from parlour.games.trivia.importing import columns
from parlour.games.trivia.importing.drafts import READINGS
from parlour.games.trivia.importing.from_aiken import is_aiken, read_aiken
from parlour.games.trivia.importing.from_json import read_json
from parlour.games.trivia.importing.from_tables import read_tables
from parlour.games.trivia.importing.rows import TIERS, is_about_markup, quoted
from parlour.games.trivia.ordering import names_letters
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


def read(upload: Upload) -> Rows:
    rows = _rows(upload)
    questions: list[Question] = [row.item for row in rows if isinstance(row, Entry)]
    if count := sum(len(each.answers) == 2 for each in questions):
        upload.notes.append(
            f"With only two answers, which the ladder plays only with true_or_false: {count:,}."
        )
    if lettered := [each for each in questions if any(map(names_letters, each.answers))]:
        upload.notes.append(
            f'With an answer such as "A and B", though answers are shuffled and have no letters: '
            f"{len(lettered):,}. The first is {quoted(lettered[0].text)}."
        )
    return rows


def _rows(upload: Upload) -> Rows:
    if upload.is_json:
        return read_json(upload)
    tables = upload.tables(columns.score, columns.used)
    has_header = any(columns.score(table.header) == columns.WHOLE for table in tables)
    if not (has_header or upload.is_workbook) and is_aiken(upload.text):
        return read_aiken(upload)
    return read_tables(upload, tables)


def cells(entry: Entry) -> dict[str, str]:
    question: Question = entry.item
    wrong = [each for at, each in enumerate(question.answers) if at != question.correct]
    row = {
        "difficulty": entry.collection.partition("-")[0],
        "category": question.category,
        "question": question.text,
        "correct": _right(question),
        **{f"wrong{number}": answer for number, answer in enumerate(wrong, 1)},
        **({"source": question.source} if question.source else {}),
    }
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
        "tier": Choice("Difficulty, where a row has none", [*TIERS]),
        "answer_is": Choice("The right option is given by its", [*READINGS]),
    },
    headline="question",
    noun="questions",
    hint="A CSV or .xlsx sheet, as from Kahoot, Blooket or Quizizz; JSON; or Aiken text. "
    "The plainest columns are difficulty, question, correct, wrong1, wrong2 and wrong3.",
)
