"""Makes each draft into a question that is fit to play, or says why it cannot be."""

import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from parlour import Text
from parlour.games.trivia.bank import Question
from parlour.games.trivia.importing import wording
from parlour.games.trivia.importing.drafts import TRUTHS, Draft, settle_truths
from parlour.games.trivia.limits import (
    LONGEST_ANSWER,
    LONGEST_EXPLANATION,
    LONGEST_QUESTION,
    LONGEST_TIME,
    MOST_ANSWERS,
    MOST_TYPED_ANSWERS,
    SHORTEST_TIME,
)
from parlour.games.trivia.ordering import labels_needed
from parlour.plugin.content import Refusal, Unfit, Upload, column_name, tidy, words_of

Weight = Literal[0, 1, 2]

_ABOUT_MARKUP = re.compile(r"\b(x?html\d?|xml|markdown|entity|entities)\b", re.IGNORECASE)
_INLINE_PICTURE = re.compile(r"<img\s[^>]*src=\S*[./]|!\[[^\]]*\]\(\S+\)", re.IGNORECASE)
_TIME = re.compile(r"(?:(\d):(?=\d\d$))?(\d{1,3})(?:\.0+)? ?(?:s|secs?|seconds)?", re.IGNORECASE)
_NAMED_WEIGHTS: dict[str, Weight] = {"none": 0, "nopoints": 0, "standard": 1, "double": 2}
_SCALES: tuple[dict[str, Weight], ...] = ({"0": 0, "1": 1, "2": 2}, {"0": 0, "1000": 1, "2000": 2})


class Found(NamedTuple):
    """A `Found` is a question that is fit to play, with its place and difficulty."""

    place: str
    question: Question
    difficulty: str


def is_about_markup(question: str) -> bool:
    """Whether a question is about HTML or the like, so that its entities must not be decoded."""
    return _ABOUT_MARKUP.search(question) is not None


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= 40 else f'"{text[:39]}…"'


def questions_of(drafts: Sequence[Draft | Refusal], upload: Upload) -> list[Found | Refusal]:
    """Returns a question or a refusal for each draft. Questions and options keep their order."""
    details = _Details([each for each in drafts if isinstance(each, Draft)])
    found: list[Found | Refusal] = []
    for draft in settle_truths(drafts):
        if isinstance(draft, Refusal):
            found.append(draft)
            continue
        try:
            _check_whole(draft, upload)
            question = _question(draft, details)
            found.append(Found(draft.place, question, tidy(draft.details.get("difficulty", ""))))
        except Unfit as error:
            found.append(Refusal(draft.place, words_of(error)))
    upload.notes += [wording.left_out(*each) for each in details.left_out.items()]
    return found


def _check_whole(draft: Draft, upload: Upload) -> None:
    """Refuses a row that needs something which a question has no room for."""
    if draft.place in upload.pictured:
        raise Unfit(
            Text(
                "a picture lies on it in the workbook; for a quiz set, save the picture as a file, "
                'and give its name in a column "picture"'
            )
        )
    if attached := draft.details.get("attachment"):
        raise Unfit(
            Text("it needs {file}, which a question cannot show", file=quoted(tidy(attached)))
        )
    if not draft.is_verbatim:
        texts = [draft.question, *draft.keys, *draft.wrong, *draft.options]
        upload.check_text(*texts, *draft.details.values())
        has_picture = any(_INLINE_PICTURE.search(text[:LONGEST_QUESTION]) for text in texts)
        if has_picture and not is_about_markup(draft.question):
            raise Unfit(Text("its text has a picture in it, which would be shown as markup"))


class _Details:
    """This reads the parts that a question can do without, and lists those it cannot use."""

    def __init__(self, drafts: Sequence[Draft]) -> None:
        self.left_out: dict[str, list[str]] = {}
        # Among marks out of ten, a 2 is not double. So the whole column must fit one scale.
        points = {*map(self._points, drafts)} - {"", *_NAMED_WEIGHTS}
        scale: Mapping[str, Weight] = next((each for each in _SCALES if points <= {*each}), {})
        self._weights = {**_NAMED_WEIGHTS, **scale}

    def weight(self, draft: Draft) -> Weight:
        if (points := self._points(draft)) and points not in self._weights:
            self._leave_out("points", draft)
        return self._weights.get(points, 1)

    def seconds(self, draft: Draft) -> int | None:
        if not (text := tidy(draft.details.get("seconds", ""))):
            return None
        found = _TIME.fullmatch(text)
        seconds = 60 * int(found[1] or 0) + int(found[2]) if found else 0
        if SHORTEST_TIME <= seconds <= LONGEST_TIME:
            return seconds
        self._leave_out("seconds", draft)
        return None

    def explanation(self, draft: Draft) -> str:
        if len(text := _clean(draft, draft.details.get("explanation", ""))) <= LONGEST_EXPLANATION:
            return text
        self._leave_out("explanation", draft)
        return ""

    def _leave_out(self, what: str, draft: Draft) -> None:
        self.left_out.setdefault(what, []).append(draft.place)

    @staticmethod
    def _points(draft: Draft) -> str:
        return tidy(draft.details.get("points", "")).lower().replace(" ", "").removesuffix(".0")


def _question(draft: Draft, details: _Details) -> Question:
    def detail(part: str, longest: int) -> str:
        text = _clean(draft, draft.details.get(part, ""))
        return text and _sized(draft, part.replace("_", " "), text, longest)

    text = _sized(draft, "question", draft.question, LONGEST_QUESTION)
    answers, (correct, *also_correct), is_typed = _answers(draft)
    keeps_order = column_name(draft.details.get("keep_order", "")) in ("yes", "true", "1", "x")
    if not (draft.is_verbatim or is_typed):
        if is_true_or_false(answers):  # Spreadsheets turn these into TRUE and FALSE.
            is_true = answers[correct].casefold() == "true"
            answers, correct, keeps_order = ["True", "False"], 0 if is_true else 1, True
        elif labels := labels_needed(answers):
            if len(answers) != len(_up_to_the_last(draft.options)):
                raise Unfit(Text("an answer names others by their letters, and the row gives none"))
            answers = [f"{label}) {each}" for label, each in zip(labels, answers, strict=False)]
            keeps_order = True
    return Question(
        detail("category", LONGEST_ANSWER),
        text,
        tuple(answers),
        correct,
        detail("source", LONGEST_ANSWER),
        also_correct=tuple(also_correct),
        typed=is_typed,
        keeps_order=keeps_order,
        picture=detail("picture", LONGEST_QUESTION),
        picture_description=detail("picture_description", LONGEST_QUESTION),
        explanation=details.explanation(draft),
        seconds=details.seconds(draft),
        weight=details.weight(draft),
    )


def is_true_or_false(answers: Sequence[str]) -> bool:
    return sorted(map(str.casefold, answers)) == ["false", "true"]


def _up_to_the_last(options: Sequence[str]) -> Sequence[str]:
    return options[: max((at + 1 for at, each in enumerate(options) if tidy(each)), default=0)]


def _answers(draft: Draft) -> tuple[list[str], list[int], bool]:
    """Returns the answers, the indexes of the right ones, and whether they are to be typed."""
    if draft.kind == "typed":
        if draft.wrong or (draft.keys and draft.options):
            raise Unfit(Text("its answer is to be typed, but it has answers to choose among"))
        return _accepted(draft, draft.keys or [*filter(tidy, draft.options)]), [0], True
    if not draft.keys:
        raise Unfit(wording.EMPTY["right answer"])
    if draft.options:
        filled = [at for at, option in enumerate(draft.options) if tidy(option)]
        given, right = [draft.options[at] for at in filled], [*map(filled.index, draft.right)]
    elif not draft.wrong and (pair := _truth(draft)):
        given, right = pair, [0]
    elif not draft.wrong and draft.stands_alone and not draft.kind:
        return _accepted(draft, draft.keys), [0], True
    else:
        given, right = [*draft.keys, *draft.wrong], [*range(len(draft.keys))]
    if not 2 <= len(given) <= MOST_ANSWERS or not (draft.options or len(given) > len(right)):
        most = MOST_ANSWERS - len(right)
        raise Unfit(
            Text(
                "it has {n} wrong answers, and needs 1 to {most}",
                n=len(given) - len(right),
                most=most,
            )
        )
    answers = [
        _sized(draft, "right answer" if at in right else "wrong answer", answer, LONGEST_ANSWER)
        for at, answer in enumerate(given)
    ]
    # Case tells symbols apart, such as Co and CO, but not words.
    compared = [
        each if len(each) <= 3 or draft.is_verbatim else each.casefold() for each in answers
    ]
    for answer, form in zip(answers, compared, strict=True):
        if compared.count(form) > 1:
            raise Unfit(Text("two answers are the same: {answer}", answer=quoted(answer)))
    if len(right) > 1 and is_true_or_false(answers) and not draft.is_verbatim:
        raise Unfit(Text("it is marked as both true and false"))
    return answers, right, False


def _truth(draft: Draft) -> list[str]:
    """Returns both answers of a row that has only "true" or "false", with the right one first."""
    key = "|".join(map(tidy, draft.keys)).casefold()
    if draft.kind == "true or false":
        key = TRUTHS.get(key, key)
    return {"true": ["True", "False"], "false": ["False", "True"]}.get(key, [])


def _accepted(draft: Draft, answers: Sequence[str]) -> list[str]:
    if not 1 <= len(answers) <= MOST_TYPED_ANSWERS:
        raise Unfit(
            Text(
                "it accepts {n} answers, and needs 1 to {most}",
                n=len(answers),
                most=MOST_TYPED_ANSWERS,
            )
        )
    return [_sized(draft, "right answer", answer, LONGEST_ANSWER) for answer in answers]


def _clean(draft: Draft, text: str) -> str:
    """Tidies a cell. Only our own sheet keeps its line breaks: in others they are just layout."""
    return "\n".join(map(tidy, text.split("\n"))).strip() if draft.is_verbatim else tidy(text)


def _sized(draft: Draft, what: str, text: str, longest: int) -> str:
    if not (text := _clean(draft, text)):
        raise Unfit(wording.EMPTY[what])
    if len(text) > longest:
        raise Unfit(wording.too_long(what, n=len(text), most=longest))
    return text
