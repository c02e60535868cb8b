"""The commonest headings, and the words for true and false, of a German or a Spanish sheet."""

import re

_QUESTION = "frage(text)?|pregunta"
_HEADINGS = {
    "question": _QUESTION,
    "correct": "richtige?|(richtige|korrekte)antwort|(respuesta|opci[oó]n)?correcta",
    "solution": "l(ö|oe)sung|soluci[oó]n",
    "wrong": "falsch|falscheantwort|(respuesta|opci[oó]n)?incorrecta",
    "answer": "antwort|respuesta",
    "option": "antwortm(ö|oe)glichkeit|opci[oó]n",
    "category": "kategorie|thema|categor[ií]a|tema",
    "explanation": "erkl(ä|ae)rung|explicaci[oó]n",
    "picture": "bild|imagen",
}
_TRUTHS = {"wahr": "true", "falsch": "false", "verdadero": "true", "falso": "false"}


def is_a_question(name: str) -> bool:
    return re.fullmatch(_QUESTION, name) is not None


def heading_in_english(name: str) -> str:
    """Gives "answer2" for "antwort2". A heading that is not known stays as it is."""
    for english, forms in _HEADINGS.items():
        if found := re.fullmatch(rf"(?:{forms})(?P<nth>\d*|[a-h])", name):
            return english + found["nth"]
    return name


def truth_in_english(key: str) -> str:
    return _TRUTHS.get(key.strip().casefold(), key)
