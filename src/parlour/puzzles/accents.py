"""Which marks are accents: those that a script's readers leave out when they type.

Every other mark makes another letter and stays. That covers the vowel signs of Indic scripts,
Thai and Lao tones, Japanese voicing marks, and the marks of Cyrillic й, ї and ў.
"""

import re
import unicodedata

from parlour.puzzles.characters import for_each_character

_OPTIONAL_MARKS = re.compile(
    "["
    "\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\ufe20-\ufe2f"  # any script's diacritics and stress
    "\u0483-\u0487"  # Church Slavonic
    "\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\ufb1e"  # Hebrew points and cantillation
    "\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06dc\u06df-\u06e8\u06ea-\u06ed"  # Arabic vowels
    "\u08d3-\u08e1\u08e3-\u08ff"  # Quranic signs
    "\u0711\u0730-\u074a"  # Syriac points
    "\u0951-\u0954"  # Vedic stress
    "\u135d-\u135f"  # Ethiopic length
    "\u302a-\u302f"  # Chinese and Korean tone dots
    "]"
    # The dot of a borrowed sound is optional in Hindi and Punjabi. That of ड़ and ढ़ is not.
    "|(?<=[कखगजफ])\u093c|(?<=[ਖਗਜਫਲ])\u0a3c"
)

# Letters that Unicode does not take apart, and what is typed in their place.
_TYPED_AS = {
    "æ": "ae",
    "œ": "oe",
    "þ": "th",
    "ð": "d",
    "ı": "i",
    "ȷ": "j",
    "ŋ": "n",
    "ə": "e",
    "ǝ": "e",
    "ɛ": "e",
    "ɔ": "o",
    "ʉ": "u",
    "ɖ": "d",
    "ё": "е",
    "ѐ": "е",
    "ѝ": "и",
    "װ": "וו",
    "ױ": "וי",
    "ײ": "יי",
    **dict.fromkeys("أإآٱ", "ا"),
    **dict.fromkeys("ةۀۂ", "ه"),
    "ى": "ي",
}

_WITH_A_STROKE = re.compile(r"LATIN SMALL LETTER ([A-Z]) WITH ")


def without_accents(text: str) -> str:
    """Returns the text without its accents. It must already be composed and case-folded."""
    return _OPTIONAL_MARKS.sub("", _plain(text))


@for_each_character
def _plain(letter: str) -> str:
    if unicodedata.name(letter, "").startswith(("LATIN", "GREEK")):
        letter = unicodedata.normalize("NFD", letter)[0]
    if letter in _TYPED_AS:
        return _TYPED_AS[letter]
    stroked = _WITH_A_STROKE.match(unicodedata.name(letter, ""))
    return stroked[1].lower() if stroked else letter
