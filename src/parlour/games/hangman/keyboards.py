"""The keys on screen: whole alphabets, so that they show a phrase's script and not its letters."""

import string
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache

from parlour import Rng
from parlour.games.hangman.scripts import key_for, keys_at

MOST_IN_AN_ALPHABET = 80
LEAST_DECOYS = 20

_RUSSIAN = "абвгдежзийклмнопрстуфхцчшщъыьэюя"
_ARABIC = "ابتثجحخدذرزسشصضطظعغفقكلمنهويء"
# By the first word of their letters' Unicode names. A phrase gets the first that has all of its.
_ALPHABETS = {
    "LATIN": (string.ascii_lowercase, string.ascii_lowercase + "ǝɛɣɩɔʃʊʌʒ"),
    "GREEK": ("αβγδεζηθικλμνξοπρστυφχψω",),
    "CYRILLIC": (
        _RUSSIAN,
        "абвгґдеєжзиіїйклмнопрстуфхцчшщьюя",
        "абвгдежзійклмнопрстуўфхцчшыьэюя",
        "абвгдђѓежзѕијклљмнњопрстћќуфхцчџш",
        _RUSSIAN + "әғқңөұүһіҗ",
    ),
    "HEBREW": ("אבגדהוזחטיכלמנסעפצקרשת",),
    "ARABIC": (_ARABIC, _ARABIC + "پچژگ", _ARABIC + "پچژگٹڈڑں"),
    "ARMENIAN": ("".join(map(chr, range(ord("ա"), ord("ֆ") + 1))),),
    "GEORGIAN": ("".join(map(chr, range(ord("ა"), ord("ჰ") + 1))),),
    "DEVANAGARI": ("अआइईउऊऋएऐऑओऔकखगघङचछजझञटठडढणतथदधनपफबभमयरलळवशषसह",),
    "HANGUL": ("ㄱㄴㄷㄹㅁㅂㅅㅇㅈㅊㅋㅌㅍㅎㅏㅐㅑㅒㅓㅔㅕㅖㅗㅛㅜㅠㅡㅣ",),
    "HIRAGANA": (
        "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをんー",
    ),
}
# Each of these national standards lists the everyday Chinese characters first, in these rows.
_EVERYDAY_HAN = {
    "gb2312": range(0xB0, 0xD8),
    "euc_jp": range(0xB0, 0xD0),
    "big5": range(0xA4, 0xC6),
}
# Where the letters are that a keyboard types with one key.
_TYPED = (range(0xC0, 0x250), range(0x259, 0x25A), range(0x370, 0x700), range(0x3041, 0x3164))


def keys_for(phrase: str, rng: Rng) -> str:
    """Returns the keys to show: the alphabet of each script in the phrase, then the digits."""
    by_script: dict[str, set[str]] = {}
    for key in "".join(keys_at(phrase)):
        if key not in string.digits:
            by_script.setdefault(_script_of(key), set()).add(key)
    # Sorted, since the order in which the scripts come is a secret too.
    alphabets = [_alphabet(script, by_script[script], rng) for script in sorted(by_script)]
    return ("".join(alphabets) or string.ascii_lowercase) + string.digits


@lru_cache(maxsize=64)
def other_forms(keys: str, key_for: Callable[[str], str]) -> dict[str, str]:
    """Returns, for each key, the letters that it stands for besides its accented forms."""
    forms: dict[str, str] = {}
    for char in (chr(code) for codes in _TYPED for code in codes):
        key, bare = key_for(char), unicodedata.normalize("NFD", char)[0]
        if key and key in keys and key != bare and char == char.lower():
            forms[key] = forms.get(key, "") + char
    return forms


def _script_of(key: str) -> str:
    return "HIRAGANA" if key == "ー" else unicodedata.name(key, "").partition(" ")[0]


def _alphabet(script: str, needed: set[str], rng: Rng) -> str:
    listed = _ALPHABETS.get(script, ())
    for alphabet in listed:
        if needed.issubset(alphabet):
            return alphabet
    usual = "".join(listed[:1])
    needed = needed.difference(usual)
    if script == "CJK":
        pool = max(map(_everyday_han, _EVERYDAY_HAN), key=lambda each: len(needed & each))
    else:
        pool = frozenset(key for key in _neighbours(needed) if _script_of(key) == script)
    decoys = sorted(pool - needed - set(usual))
    if len(decoys) + len(needed) + len(usual) > MOST_IN_AN_ALPHABET:
        decoys = rng.sample(decoys, min(max(2 * len(needed), LEAST_DECOYS), len(decoys)))
    return usual + "".join(sorted([*needed, *decoys]))


def _neighbours(keys: Iterable[str]) -> set[str]:
    """Returns the keys near these in Unicode, which keeps a script mostly in runs of 128."""
    starts = {ord(key) // 128 * 128 for key in keys}
    return {key_for(chr(start + step)) for start in starts for step in range(128)} - {""}


@cache
def _everyday_han(standard: str) -> frozenset[str]:
    pairs = (bytes([row, cell]) for row in _EVERYDAY_HAN[standard] for cell in range(0x40, 0xFF))
    chars = (pair.decode(standard, "ignore") for pair in pairs)
    return frozenset(char for char in chars if "一" <= char <= "鿿")
