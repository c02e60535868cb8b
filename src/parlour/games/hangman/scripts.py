"""What a letter is, in any script, and which key turns each one over."""

import unicodedata
from functools import lru_cache

from parlour.games.hangman import letters
from parlour.games.hangman.letters import composed

JOINERS = "\u200c\u200d"

# Unicode describes these as another letter with an accent, but their alphabets do not.
_OWN_LETTERS = "йїўѓќӣӯӧӱӥӝӟӵӹӑӗӳӂ"
# Forms of a letter that Unicode does not tie to it. The tatweel only stretches a word.
_FORMS = (
    str.maketrans("ךםןףץ", "כמנפצ")
    | str.maketrans("ٱىیےکةہەھ", "ايييكهههه")
    | str.maketrans("ぁぃぅぇぉっゃゅょゎゕゖ", "あいうえおつやゆよわかけ")
    | {ord("\N{ARABIC TATWEEL}"): None}
)
# As German and the Nordic languages write these letters on a keyboard that lacks them.
_TWO_LETTERS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_KATAKANA = {code: code - 0x60 for code in range(ord("ァ"), ord("ヶ") + 1)}
_DOUBLED_JAMO = str.maketrans("ㄲㄸㅃㅆㅉ", "ㄱㄷㅂㅅㅈ")
_JOINED_VOWELS = {
    "ㅘ": "ㅗㅏ",
    "ㅙ": "ㅗㅐ",
    "ㅚ": "ㅗㅣ",
    "ㅝ": "ㅜㅓ",
    "ㅞ": "ㅜㅔ",
    "ㅟ": "ㅜㅣ",
    "ㅢ": "ㅡㅣ",
}
# From Thaana through the scripts of India to those of South-East Asia. Elsewhere, as in Hebrew
# and Arabic, a writer may leave marks out.
_SPELLING_MARKS = (range(0x780, 0x7C0), range(0x900, 0x1AB0), range(0xA800, 0xAC00))


def is_sign(char: str) -> bool:
    """Whether this is a vowel sign, an accent or a joiner, which shares the tile before it."""
    return char in JOINERS or unicodedata.category(char).startswith("M")


def is_syllable(char: str) -> bool:
    """Whether this is a Korean block of two or more letters."""
    return "가" <= char <= "힣"


def is_letter(char: str) -> bool:
    """Whether this is one letter or digit, with any signs that it carries."""
    return bool(_plain(char[:1])) and all(map(is_sign, char[1:]))


def key_for(char: str) -> str:
    """Returns the key that a guess stands for: `ε` for `Έ`, and `מ` for `ם`."""
    first = composed(char)[:1]
    return first if is_syllable(first) else _plain(first)[:1]


@lru_cache(maxsize=256)
def keys_at(phrase: str) -> tuple[str, ...]:
    """Returns, for each character, the keys that together turn it over. Punctuation has none."""
    found: list[str] = []
    for char in phrase:
        if found and is_sign(char):
            found.append(found[-1])
        else:
            found.append(jamo_of(char) if is_syllable(char) else key_for(char))
    return tuple(found)


def fold(text: str) -> str:
    """Returns the form in which solutions are compared: letters, digits and spelling signs."""
    return "".join(_spelled(char) for char in composed(text))


def spelled_out(text: str) -> str:
    """Does as `fold` does, but writes `oe` for `ö`, and so on."""
    return fold(composed(text).lower().translate(_TWO_LETTERS))


@lru_cache(maxsize=16384)
def jamo_of(korean: str) -> str:
    """Returns the letters of a Korean syllable, with doubled and joined ones taken apart."""
    found = ""
    for part in unicodedata.normalize("NFKD", korean):
        for name in unicodedata.name(part, "").rpartition(" ")[2].split("-"):
            try:
                found += unicodedata.lookup(f"HANGUL LETTER {name}")
            except KeyError:  # An archaic letter.
                return korean
    return "".join(_JOINED_VOWELS.get(each, each) for each in found.translate(_DOUBLED_JAMO))


def _spelled(char: str) -> str:
    if not is_sign(char):
        return char if is_syllable(char) else _plain(char, spelling=True)
    counts = any(ord(char) in each for each in _SPELLING_MARKS)
    # Everyday writing drops the nukta, and puts a dot for the candrabindu.
    return char.replace("ँ", "ं") if counts and "NUKTA" not in unicodedata.name(char) else ""


@lru_cache(maxsize=4096)
def _plain(char: str, spelling: bool = False) -> str:
    if not letters.is_letter(char):
        return ""
    if char.isdigit():
        return str(unicodedata.digit(char))
    if (latin := letters.fold(char)).isascii():
        return latin
    if char.casefold() in _OWN_LETTERS:
        return char.casefold()
    if "HANGUL" in unicodedata.name(char, ""):
        return jamo_of(char)
    parts = unicodedata.normalize("NFKD", char)
    kept = (
        _spelled(part) if spelling and is_sign(part) else part * letters.is_letter(part)
        for part in parts
    )
    return "".join(kept).casefold().translate(_KATAKANA).translate(_FORMS)
