"""A question as any layout gives it, before it is known which of its options are right."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

from parlour import Text
from parlour.games.trivia.importing.columns import has_choices, is_in_another_language, is_own
from parlour.games.trivia.importing.lists import answers_in
from parlour.games.trivia.importing.other_languages import truth_in_english
from parlour.plugin.content import Layout, Refusal, Unfit, column_name, tidy, words_of

Kind = Literal["", "typed", "true or false", "several"]

TRUTHS = {
    **dict.fromkeys(("true", "t", "yes", "y"), "true"),
    **dict.fromkeys(("false", "f", "no", "n"), "false"),
}
"""What each answer means in a question that is known to be true or false."""

_KINDS: dict[Kind, str] = {
    "typed": "typed?(answer|in)?|shortanswer|fillin(the)?blanks?|freetext|textinput",
    "true or false": "bool(ean)?|true(or)?false|tf",
    "several": "several|checkbox(es)?|multi(ple)?(select|answers?|response)",
}
_UNPLAYABLE = re.compile(
    "poll|survey|openended|essay|draw|slide|slider|wordcloud|match(ing)?|(re)?order(ing)?|puzzle"
)
_NOTHING = ("", "-", "no", "none", "null", "nan", "n/a", "false", "0")
_ANSWERS = ("correct", "also", "wrong", "options")
_POSITIONS = ("index", "idx", "number", "no", "letter")
_MOST_PLACES = 100


@dataclass
class Draft:
    """A `Draft` is a question as its row gives it, before it has been checked."""

    place: str
    question: str = ""
    keys: list[str] = field(default_factory=list)
    """The right answers, or with `options` whatever names them."""
    keys_as_answers: list[str] = field(default_factory=list)
    """The right answers, if the keys prove to name no option. A heading may rule that out."""
    wrong: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    """The options, with the right answer among them. Blanks stay, since they are counted."""
    right: tuple[int, ...] = ()
    """The indexes of the right options, once they are known."""
    details: dict[str, str] = field(default_factory=dict)
    """Its other cells that are filled, such as the category, by part."""
    kind: Kind = ""
    stands_alone: bool = False
    """Whether its file has no place for any answers but the right one."""
    is_verbatim: bool = False
    """Whether it comes from a sheet that we wrote, whose text needs no interpreting."""
    ruled_out: str = ""
    """A way of naming the right option that the options' own labels contradict."""


def draft_of(
    place: str, header: Sequence[str], layout: Layout, cells: Sequence[str | list[str]]
) -> Draft | Refusal:
    """Sorts the cells of a row, or the values of an object, into their parts."""
    draft = Draft(place, stands_alone=not has_choices(layout), is_verbatim=is_own(header))
    for part, places in layout.items():
        if part not in _ANSWERS:
            values = (cells[at] for at in places if at is not None)
            texts = (each if isinstance(each, str) else ", ".join(each) for each in values)
            needs_a_file = part in ("picture", "attachment") and not draft.is_verbatim
            blanks = _NOTHING if needs_a_file else ("",)
            if text := next((each for each in texts if tidy(each).lower() not in blanks), ""):
                draft.details[part] = text
    draft.question = draft.details.pop("question", "")
    kind = column_name(draft.details.pop("type", ""))
    draft.kind = next((each for each, form in _KINDS.items() if re.fullmatch(form, kind)), "")
    if _UNPLAYABLE.fullmatch(kind):
        return Refusal(place, Text('its type is "{kind}", which cannot be played here', kind=kind))
    for at in (*layout["correct"], *layout.get("also", ())):
        if at is not None:
            draft.keys += _keys(cells[at], header[at], draft, "options" in layout)
            if not column_name(header[at]).endswith(_POSITIONS):
                draft.keys_as_answers += _keys(cells[at], header[at], draft, has_options=False)
    try:
        right = "".join(draft.keys[:1])
        draft.wrong = [*filter(tidy, _answers(header, layout.get("wrong", ()), cells, right))]
        options = _answers(header, layout.get("options", ()), cells, right)
    except Unfit as error:
        return Refusal(place, words_of(error))
    if max(len(options), len(draft.keys)) > _MOST_PLACES:
        return Refusal(place, Text("it has far too many answers"))
    draft.options = options if any(map(tidy, options)) else []
    has_only_a_key = len(draft.keys) == 1 and not (draft.options or draft.wrong)
    if has_only_a_key and draft.kind != "typed" and is_in_another_language(tuple(header)):
        draft.keys = [truth_in_english(draft.keys[0])]
    return draft


def settle_truths(drafts: Sequence[Draft | Refusal]) -> list[Draft | Refusal]:
    """Decides whether a lone answer such as "T" means true, from the file's other lone answers."""
    lone = {
        at: tidy(draft.keys[0]).casefold()
        for at, draft in enumerate(drafts)
        if isinstance(draft, Draft) and draft.stands_alone and len(draft.keys) == 1
        if not (draft.kind or draft.is_verbatim)
    }
    given = {*lone.values()}
    is_all_truths = given <= {*TRUTHS} and not given <= {"yes", "no", "y", "n"}
    has_truths = given >= {"t", "f"} or not given.isdisjoint({"true", "false"})
    settled = [*drafts]
    for at, key in lone.items():
        draft = drafts[at]
        if is_all_truths and isinstance(draft, Draft):
            settled[at] = replace(draft, kind="true or false")
        elif has_truths and key in ("t", "f"):
            settled[at] = Refusal(
                draft.place,
                Text(
                    'its answer may mean {truth}, or the letter {letter}; write "{truth}", '
                    'or write "typed" in a column "type"',
                    truth=TRUTHS[key],
                    letter=key.upper(),
                ),
            )
    return settled


def _keys(cell: str | list[str], heading: str, draft: Draft, has_options: bool) -> list[str]:
    """Splits a cell into several right answers, if its heading or the row's type says so."""
    if isinstance(cell, str):
        is_plural = column_name(heading.replace("(s)", "s")).endswith("s")
        separator = "[|;]" if is_plural or draft.kind == "several" else r"\|"
        is_list = is_plural or draft.kind in ("several", "typed")
        pieces = re.split(separator, cell) if is_list and not has_options else [cell]
        cell = pieces if all(map(tidy, pieces)) else [cell]
    return [*filter(tidy, cell)]


def _answers(
    header: Sequence[str],
    places: Sequence[int | None],
    cells: Sequence[str | list[str]],
    right: str,
) -> list[str]:
    answers: list[str] = []
    for at in places:
        cell = "" if at is None else cells[at]
        if at is not None and isinstance(cell, str) and len(places) == 1:
            cell = answers_in(cell, right, is_plural=column_name(header[at]).endswith("s"))
        answers += [cell] if isinstance(cell, str) else cell
    return answers
