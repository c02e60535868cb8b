"""Fits questions to the bank, whose ladder pays chips for one right answer among a few."""

import unicodedata
from collections.abc import Sequence

from msgspec.structs import replace

from parlour.games.trivia.bank import Tier, collection
from parlour.games.trivia.importing.questions import Found, is_true_or_false, quoted
from parlour.plugin.content import Entry, Refusal, Unfit, Unreadable, Upload, attempt

TIERS: dict[str, Tier] = {"easy": "easy", "medium": "medium", "hard": "hard"}


def entries_of(rows: Sequence[Found | Refusal], upload: Upload) -> list[Entry | Refusal]:
    """Refuses by name each row that the ladder cannot play whole."""
    if (tier := upload.choices.get("tier", "")) and tier not in TIERS:
        raise Unreadable(f"The choice tier must be one of: {', '.join(TIERS)}.")
    named = [row for row in rows if isinstance(row, Found) and row.difficulty]
    if tier and (odd := [row for row in named if not _tier_named(row.difficulty)]):
        example = f"{odd[0].place} has {quoted(odd[0].difficulty)}"
        upload.notes.append(f"Taken as {tier}, for an unknown difficulty: {len(odd):,}. {example}.")
    return [
        row if isinstance(row, Refusal) else attempt(row.place, _entry, row, tier) for row in rows
    ]


def _tier_named(text: str) -> Tier | None:
    return TIERS.get(unicodedata.normalize("NFKC", text).lower().rstrip("."))


def _entry(row: Found, usual_tier: str) -> Entry:
    question = row.question
    beyond_the_ladder = {
        "it has a picture": question.picture,
        "it has more than one right answer": question.also_correct,
        "it has no wrong answers, so its answer would be typed": question.typed,
        "its answers must keep their order": (
            question.keeps_order and not is_true_or_false(question.answers)
        ),
    }
    for reason, is_so in beyond_the_ladder.items():
        if is_so:
            raise Unfit(f"{reason}; the bank cannot play that, but a set at /quiz/sets can")
    if (tier := _tier_named(row.difficulty) or TIERS.get(usual_tier)) is None:
        found = f"is {quoted(row.difficulty)}" if row.difficulty else "is missing"
        raise Unfit(f"the difficulty {found}; write easy, medium or hard, or pass --tier")
    # The right answer is stored first, so that a question is the same in whatever layout it came.
    wrong = [each for at, each in enumerate(question.answers) if at != question.correct]
    question = replace(
        question,
        category=question.category or "General knowledge",
        answers=(question.answers[question.correct], *wrong),
        correct=0,
        keeps_order=False,
        picture_description="",
        weight=1,
    )
    return Entry(collection(tier, coin_toss=len(wrong) == 1), question.key, question)
