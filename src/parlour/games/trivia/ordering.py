"""Answers that speak of the other answers, and so must come after them."""

import re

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
_LETTERS = re.compile(r"((?i:both|only|neither) )?[A-D](, [A-D])*,? (and|&|n?or) [A-D]( only)?\W*")


def lateness(answer: str) -> int:
    """0 for a plain answer. "None of the above" is later than "All of the above"."""
    return 2 if _NONE.fullmatch(answer) else 1 if _ALL.fullmatch(answer) else 0


def names_letters(answer: str) -> bool:
    """As "Both A and B" does, which no order of unlettered answers makes true."""
    return _LETTERS.fullmatch(answer) is not None
