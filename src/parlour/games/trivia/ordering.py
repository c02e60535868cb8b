"""Answers that speak of the other answers, and so must come after them or keep their order."""

import re
from collections.abc import Sequence

_OTHERS = (
    r"( (one )?of)?( the)?( (answers|options|choices))?"
    r" (above|these|those|them|others|preceding|previous|listed|mentioned|answers|options|choices)"
    r"( (answers|options|choices|above))?"
)
_VERDICT = r"( (are|is) (correct|right|true|wrong|false|incorrect))?\W*"
_ALL = re.compile(
    rf"(all|both|any|each|either)({_OTHERS})?{_VERDICT}"
    r"|todas las anteriores|todas as anteriores|toutes ces réponses|alle genannten"
    r"|все (выше)?перечисленн\w+",
    re.IGNORECASE,
)
_NONE = re.compile(
    rf"(none|neither)({_OTHERS})?{_VERDICT}"
    r"|ninguna de las anteriores|nenhuma das anteriores|aucune de ces réponses|keine der genannten"
    r"|ничего из (выше)?перечисленного",
    re.IGNORECASE,
)
_LEAD = r"(?i:both|only|neither|either|options?|answers?|choices?) "
_ONE = r"\(?(?:[A-Fa-f]|[1-6])\)?"
_LABELS = re.compile(
    rf"(?P<lead>(?:{_LEAD})*)(?P<labels>{_ONE}(?:(?:,| and| &| n?or|, and|, or) {_ONE})+)"
    rf"(?: (?i:only|both))?{_VERDICT}"
)
_BARE = re.compile(rf"(?:{_LEAD})?\W*\w\W*(?: only)?")


def lateness(answer: str) -> int:
    """Returns 0 for a plain answer, 1 for "All of the above" and 2 for "None of the above"."""
    return 2 if _NONE.fullmatch(answer) else 1 if _ALL.fullmatch(answer) else 0


def labels_needed(answers: Sequence[str]) -> str:
    """Returns the labels that the answers must wear, if one is like "Both A and B". Otherwise ''.

    Where the other answers are single letters too, as blood groups are, they label nothing.
    """
    naming = [found for found in map(_LABELS.fullmatch, answers) if found]
    if not naming:
        return ""
    plain = [each for each in answers if not (_LABELS.fullmatch(each) or lateness(each))]
    is_spelt_out = sum(not _BARE.fullmatch(each) for each in plain) > 1
    for found in naming:
        labels = re.findall(r"\b\w\b", found["labels"])
        if labels[0].isdigit():
            if found["lead"] and is_spelt_out:  # Without "Both", "1 and 2" is likely a value.
                return "123456"
        elif len(plain) > 1 and not any(re.search(rf"\b{labels[0]}$", each) for each in plain):
            return "abcdef" if labels[0].islower() else "ABCDEF"
    return ""
