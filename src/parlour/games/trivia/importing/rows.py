"""From one row of any source to a question that is fit to play, or the reason why not."""

import re
import unicodedata
from collections.abc import Sequence

from parlour.games.trivia.bank import Question, Tier, collection
from parlour.plugin.content import Entry, Unfit, tidy

TIERS: dict[str, Tier] = {"easy": "easy", "medium": "medium", "hard": "hard"}
MOST_ANSWERS = 6
LONGEST_QUESTION, LONGEST_ANSWER = 400, 150

_ABOUT_MARKUP = re.compile(r"\b(x?html\d?|xml|entity|entities)\b", re.IGNORECASE)


def tier_named(text: str) -> Tier | None:
    return TIERS.get(unicodedata.normalize("NFKC", tidy(text)).lower().rstrip("."))


def is_about_markup(question: str) -> bool:
    """Text pasted from the web brings entities along, but a question about them means them."""
    return _ABOUT_MARKUP.search(question) is not None


def question_entry(
    tier: str, category: str, text: str, right: str, wrong: Sequence[str], source: str
) -> Entry:
    """Raises `Unfit` with a reason that names the cell."""
    tier, text = tidy(tier), _sized("question", text, LONGEST_QUESTION)
    named = tier_named(tier)
    if named is None:
        found = f"is {quoted(tier)}" if tier else "is missing"
        raise Unfit(f"the difficulty {found}; write easy, medium or hard, or pass --tier")
    answers = _answers(right, wrong)
    category = _sized("category", tidy(category) or "General knowledge", LONGEST_ANSWER)
    source = tidy(source) and _sized("source", source, LONGEST_ANSWER)
    question = Question(category, text, answers, 0, source)
    shelf = collection(named, coin_toss=len(answers) == 2)
    return Entry(shelf, question.key, question)


def _answers(right: str, wrong: Sequence[str]) -> tuple[str, ...]:
    answers = [_sized("right answer", right, LONGEST_ANSWER)]
    if not 1 <= len(wrong) < MOST_ANSWERS:
        raise Unfit(f"it has {len(wrong)} wrong answers, and needs 1 to {MOST_ANSWERS - 1}")
    answers += [_sized("wrong answer", answer, LONGEST_ANSWER) for answer in wrong]
    # Case tells symbols apart, such as Co and CO, but not words.
    compared = [answer if len(answer) <= 3 else answer.casefold() for answer in answers]
    for answer, form in zip(answers, compared, strict=True):
        if compared.count(form) > 1:
            raise Unfit(f"two answers are the same: {quoted(answer)}")
    if sorted(compared) == ["false", "true"]:  # Spreadsheets turn these into TRUE and FALSE.
        return tuple(answer.capitalize() for answer in answers)
    return tuple(answers)


def _sized(what: str, text: str, longest: int) -> str:
    text = tidy(text)
    if not text:
        raise Unfit(f"the {what} is empty")
    if len(text) > longest:
        raise Unfit(f"the {what} has {len(text):,} characters, and the most is {longest}")
    return text


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 40 else f'"{text[:39]}…"'
