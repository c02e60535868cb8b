"""Phrases in other scripts: a right guess costs no life, and the keys on screen are enough."""

import pytest

from parlour import IllegalMove
from parlour.games.hangman.scripts import keys_at
from tests.games.hangman.test_rules import guessed, letter, solve, start

GREEK, HEBREW, HINDI = "Το νερό τρέχει", "שלום לכל העיר", "पानी ठंडा है"
PHRASES = [
    *(GREEK, HEBREW, HINDI, "Ёжик и чай", "Їжак і ґанок", "Љубав и ћуп", "Қазақ тілі", "Ѣсть"),
    *("أنا إلى آخر مدرسة", "گل و پروانه یک", "سنة ١٩٤٨", "שָׁלוֹם עֲלֵיכֶם", "Բարեւ և աշխարհ"),
    *("გამარჯობა", "안녕하세요 닭 꽤", "コーヒーが好きです 人々", "千里之行始于足下", "學而時習之"),
    *("น้ำขึ้นให้รีบตัก", "வணக்கம் ஔவை", "আমার সোনার বাংলা", "ሰላም ለዓለም", "Ɛyɛ ɔdɔ ẹ́", "ᾠδή"),
]


def drawn(match):
    return [[text or "_" for _, text in word] for word in match.view(0)["words"]]


@pytest.mark.parametrize("phrase", PHRASES)
def test_the_keys_on_screen_win_and_are_more_than_the_phrase_needs(phrase):
    match = start(phrase)
    keys, needed = match.view(0)["keys"], set("".join(keys_at(match.state.phrase)))
    assert len(set(keys) - needed) >= 20 and len(keys) <= 100
    view = guessed(match, [key for key in keys if key in needed]).view(0)
    assert (view["outcome"], view["lives"]) == ("filled", 6)


@pytest.mark.parametrize("phrase", PHRASES)
def test_no_letter_of_the_phrase_costs_a_life(phrase):
    for char in filter(str.isalnum, phrase):
        assert letter(start(phrase), char).view(0)["lives"] == 6, char


@pytest.mark.parametrize(
    ("phrase", "guess", "masked"),
    [
        (GREEK, "ε", "__ _ε__ __έ_ε_"),
        (HEBREW, "מ", "___ם ___ ____"),
        ("Ёж ест", "е", "Ё_ е__"),
        ("Мой мир", "и", "___ _и_"),
        ("أنا إلى آخر", "ا", "أ_ا إ__ آ__"),
        ("سنة ١٩", "9", "___ _٩"),
        (HINDI, "प", "पा__ ____ __"),
        (HINDI, "नी", "__नी ____ __"),
        ("ガラスかな", "か", "ガ__か_"),
        ("한국 한글", "한", "한_ 한_"),
    ],
)
def test_a_key_finds_every_form_of_its_letter(phrase, guess, masked):
    assert letter(start(phrase), guess).view(0)["masked"] == masked


@pytest.mark.parametrize(
    ("phrase", "text", "solves"),
    [
        (GREEK, "ΤΟ ΝΕΡΟ ΤΡΕΧΕΙ", True),
        ("שָׁלוֹם עֲלֵיכֶם", "שלום עליכם", True),
        ("إلى المَدْرَسَة", "الي المدرسه", True),
        ("Ёжик и чай", "ежик и чай", True),
        ("Ёжик и чай", "ежик и чаи", False),
        (HINDI, HINDI, True),
        (HINDI, "पीना ठंडी हो", False),
        ("ज़रा हँसो", "जरा हंसो", True),
        ("น้ำขึ้น", "น้าขึ้น", False),
        ("꽃이 피다", "곷이 피다", False),
    ],
)
def test_a_solution_needs_the_signs_that_spell_it_and_no_others(phrase, text, solves):
    assert (solve(start(phrase), text).view(0)["outcome"] == "solved") is solves


def test_a_vowel_sign_shares_its_letters_tile_and_is_no_guess():
    assert drawn(letter(start(HINDI), "न")) == [["_", "नी"], ["_", "_"], ["_"]]
    with pytest.raises(IllegalMove, match="one letter"):
        letter(start(HINDI), "ा")


def test_a_korean_syllable_shows_its_letters_as_they_are_found():
    match = guessed(start("한국 닭"), "ㄱㅏㅜ")
    assert drawn(match) == [["ㅏ", "국"], ["ㅏㄱ"]]
    imagined = [match.playout(0, seed).state for seed in range(4)]
    assert {state.masked for state in imagined} == {"_국 _"}
    assert len({state.phrase for state in imagined}) > 1


def test_numbers_and_foreign_words_run_their_own_way():
    match = solve(start("ב-1948 New York בא"), "ב1948 new york בא")
    assert match.view(0)["direction"] == "rtl"
    assert ["".join(word) for word in drawn(match)] == ["ב-8491", "kroY", "weN", "בא"]


def test_the_keys_show_the_script_and_nothing_more():
    assert start(GREEK).view(0)["keys"] == start("Καλημέρα 7").view(0)["keys"]


def test_a_house_as_the_first_release_recorded_it_keeps_its_rule():
    match = start(GREEK, rake_percent=5.0, extra_keys="")
    assert letter(match, "ε").view(0)["masked"] == "__ _ε__ ____ε_"
    assert solve(match, "ΤΟ ΝΕΡΟ ΤΡΕΧΕΙ").view(0)["lives"] == 5
    assert solve(start(HINDI, extra_keys=""), "पीना ठंडी हो").view(0)["outcome"] == "solved"


def test_a_solution_may_spell_out_umlauts_except_by_the_first_rule():
    phrase, typed = "Größe süßer Äpfel, STRAẞE", "GROESSE SUESSER AEPFEL STRASSE"
    assert solve(start(phrase), typed).view(0)["outcome"] == "solved"
    assert solve(start(phrase, extra_keys=""), typed).view(0)["lives"] == 5
